package doctor

import (
	"os"

	"relaybay/internal/node/membership"
	"relaybay/internal/notify"
)

// checkTeam says whether a joined machine still hears from its server. One that does not is guarded by its last map.
func (e *exam) checkTeam() {
	joined, err := membership.Read(e.Home)
	if err != nil {
		e.add("team", Failed, "do as the message says", "%v", err)
	}
	if joined == nil {
		return
	}
	switch contact := membership.ReadContact(e.Home); {
	case contact.Refused:
		e.add("team", Failed, "do as the message says, or run `relaybay leave`", "%s", contact.Warning())
	case contact.Problem != "":
		check := e.add("team", Warning, "check the way to "+joined.Server+", then run `relaybay sync`", "%s", contact.Warning())
		if contact.Lasting(e.At) {
			check.notice = check.Detail
		}
	default:
		e.add("team", OK, "", "this is the machine %s of %s, and last heard from %s at %s",
			joined.Machine, joined.Person, joined.Server, contact.HeardAt.Local().Format(timeLayout))
	}
	if aside, _ := os.ReadDir(membership.Path(e.Home, membership.RefusedFolder)); len(aside) > 0 {
		e.add("team", Warning, "look at the files in "+membership.Path(e.Home, membership.RefusedFolder)+", then delete them",
			"%d batches of events are missing from the team's journal, since they were damaged or refused", len(aside))
	}
}

func (e *exam) hasJoined() bool {
	joined, _ := membership.Read(e.Home) // checkTeam reports the fault
	return joined != nil
}

// checkWebhook looks for the URL of this machine's own webhook. A team's is the server's to find.
func (e *exam) checkWebhook() {
	if e.hasJoined() {
		return
	}
	for _, webhook := range e.snap.Layers(e.snap.ProjectAt(e.Dir)).Webhooks() {
		if _, err := notify.URL(webhook); err != nil {
			e.add("webhook", Warning, "put the URL there, or clear it with `relaybay policy set notify.webhook ''`", "%v", err)
		}
	}
}
