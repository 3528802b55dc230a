package hook

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// event starts an event about this request.
func (r *request) event(kind spool.Type) spool.Event {
	event := spool.Event{
		Type: kind, At: r.now.UTC(), Session: r.Session, Subagent: r.Subagent, AgentType: r.AgentType, ToolUseID: r.ToolUseID,
	}
	r.attribute(&event)
	return event
}

// journal notes a call once for each environment in which it is worth a record, by its strictest finding there.
func (r *request) journal(judgement guard.Judgement) {
	var noted []guard.Finding
	for _, finding := range judgement.Findings {
		again := func(f guard.Finding) bool {
			return f.Project == finding.Project && f.Environment == finding.Environment
		}
		if !finding.Journalled() || slices.ContainsFunc(noted, again) {
			continue
		}
		noted = append(noted, finding)
		event := r.event(spool.LiveAction)
		event.Tool, event.Dir = r.Tool, r.Dir
		event.Command = guard.Masked(r.snap, finding.Project, judgement.Subject)
		event.Project, event.Environment, event.Capability = finding.Project, finding.Environment, finding.Capability
		event.Effect, event.Verdict, event.Route, event.Rule = finding.Effect, judgement.Verdict, finding.Route, finding.Rule
		event.Level, event.Layer = finding.Level.Value, finding.Level.Layer
		r.events = append(r.events, event)
	}
}

// record writes what the request leaves behind. It comes after the reply, which no failure here may change.
func (r *request) record() {
	if r.snap == nil || r.Session == ProbeSession {
		return
	}
	if r.Event != "" && errors.Is(os.Chtimes(r.home.Heartbeat(), r.now, r.now), fs.ErrNotExist) {
		_ = os.WriteFile(r.home.Heartbeat(), nil, 0o600)
	}
	if len(r.events) == 0 {
		return
	}
	journalled := slices.ContainsFunc(r.events, func(event spool.Event) bool { return event.Type == spool.LiveAction })
	if journalled && r.reply.verdict != policy.Deny && !r.reply.inInbox && r.ToolUseID != "" {
		_ = spool.ExpectOutcome(r.home, r.Session, r.ToolUseID)
	}
	if full, _ := spool.Append(r.home, r.events...); full {
		startIntake()
	}
}
