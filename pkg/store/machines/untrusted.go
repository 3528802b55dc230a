package machines

import (
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/secrets"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/txn"
)

// Bounds on the text of an event. The hook cuts a command to less.
const (
	maxID   = 200
	maxText = 10 << 10
)

// cleaner makes what a machine has sent fit to store, by the secret detectors of one project.
type cleaner struct {
	scanner *secrets.Scanner
	// masked holds the texts that have been looked at, since a batch repeats most of them.
	masked map[string]secrets.Text
}

func newCleaner(t *txn.Tx, project string) (cleaner, error) {
	scanner, err := t.Scanner(project)
	return cleaner{scanner, map[string]secrets.Text{}}, err
}

// text masks only text that still holds a secret: the machine has masked it already, knowing which names are on the map.
// It cuts to size last, so that a cut never leaves half a secret unrecognised.
func (c cleaner) text(text string, limit int) secrets.Text {
	masked, seen := c.masked[text]
	if !seen {
		masked = c.scanner.Redacted(txn.Cut(strings.ReplaceAll(text, "\x00", ""), 2*maxText))
		c.masked[text] = masked
	}
	return masked.Shortened(limit)
}

func (c cleaner) event(e *spool.Event, now time.Time) {
	// A clock that is ahead would keep an event at the top of the journal.
	if e.At.After(now) || e.At.UnixMilli() <= 0 {
		e.At = now
	}
	for _, id := range []*string{&e.Client, &e.Session, &e.Subagent, &e.ToolUseID,
		(*string)(&e.Capability), (*string)(&e.Level), (*string)(&e.Layer)} {
		*id = cleanID(*id)
	}
	for _, name := range []*string{&e.Environment, &e.AgentType, &e.Tool, &e.Rule, &e.DecidingRule, &e.DecidedIn} {
		*name = c.text(*name, maxID).String()
	}
	e.Dir = c.text(e.Dir, maxText).String()
	for _, text := range []*secrets.Text{&e.Command, &e.Route, &e.Statement} {
		*text = c.text(text.String(), maxText)
	}
	if len(e.Detail) == 0 || e.Type == spool.Gap { // only a time is ever read from a gap's
		return
	}
	detail := e.AgentDetail()
	detail.Account, detail.Reason = 0, c.text(detail.Reason.String(), maxText)
	for _, id := range []*string{&detail.Client, &detail.Claim, &detail.Call, &detail.Code} {
		*id = cleanID(*id)
	}
	detail.PullRequest, _ = access.PullRequestName(cleanID(detail.PullRequest)) // what is no pull request becomes none
	*e = e.WithDetail(e.Type, detail)
}

func cleanID(text string) string { return txn.Cut(strings.ReplaceAll(text, "\x00", ""), maxID) }

// couldBeSlug keeps out what no project is called, such as the journal's own name for all of them.
func couldBeSlug(text string) bool {
	return len(text) <= txn.MaxName && text == txn.Plain(text) && !strings.ContainsAny(text, "*\x00")
}
