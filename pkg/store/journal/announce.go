package journal

import (
	"cmp"
	"fmt"
	"strings"

	"relaybay/pkg/store/notices"
)

// stamp says who made a change, and from which machine. An agent's change is not put down to its person, who may be hidden with it.
func (t *tx) stamp(e *Event) {
	if t.Who != nil && t.Who.Agent == nil && e.By == t.Who.Name {
		e.Person, e.Machine = t.Who.Name, t.From.Name
	}
}

// announce tells the webhooks of a proposal that waits, an unlock, or a loosening that has been made.
func (t *tx) announce(e *Event, id int64) error {
	if e.Type == LiveAction {
		return nil
	}
	notice := notices.Notice{Detail: e.Summary, Path: fmt.Sprintf("/activity/%d", id)}
	place := cmp.Or(strings.TrimSpace(e.Project+" "+e.Environment), "every project")
	switch {
	case e.Type == ProposalFiled:
		notice.Headline, notice.Path = "A proposal for "+place+" waits in the Inbox.", "/inbox"
	case e.Type == Unlocked:
		notice.Headline = e.By + " unlocked " + place + "."
	case len(e.Loosens) > 0 && e.Type != ProposalRejected:
		notice.Headline, notice.Detail = "Live was loosened in "+place+", by "+e.By+".", strings.Join(e.Loosens, "\n")
	default:
		return nil
	}
	return notices.Queue(t.Tx, e.Project, notice)
}
