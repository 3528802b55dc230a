package hook

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// event starts an event about this request.
func (r *request) event(kind spool.Type) spool.Event {
	event := spool.Event{
		Type: kind, At: r.now.UTC(), Client: r.protocol.Name(),
		Session: r.Session, Subagent: r.Subagent, AgentType: r.AgentType, ToolUseID: r.CallID,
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
		event.Tool, event.Dir = r.Action.Tool, r.Action.Dir
		event.Command = guard.Masked(r.snap, finding.Project, judgement.Subject)
		event.Project, event.Environment, event.Capability = finding.Project, finding.Environment, finding.Capability
		event.Effect, event.Verdict, event.Route, event.Rule = finding.Effect, judgement.Verdict, finding.Route, finding.Rule
		event.Level, event.Layer = finding.Level.Value, finding.Level.Layer
		event.Disabled = finding.Disabled
		for _, here := range judgement.Findings {
			if again(here) {
				event.Reveals, event.Statement = event.Reveals || here.Reveals, event.Statement.And(here.Statement)
			}
		}
		if strictest := judgement.Findings[0]; finding.Verdict < strictest.Verdict {
			event.DecidingRule = strictest.Rule
			if strictest.Project == finding.Project { // whoever reads this row may not see another project
				event.DecidedIn = strictest.Environment
			}
		}
		r.events = append(r.events, event)
	}
}

// record writes what the request leaves behind. A failure here is told, and never changes the verdict.
func (r *request) record() {
	if r.snap == nil || r.Session == ProbeSession {
		return
	}
	heartbeat := r.home.HeartbeatOf(r.protocol.Name())
	if r.Name != "" && errors.Is(os.Chtimes(heartbeat, r.now, r.now), fs.ErrNotExist) {
		_ = os.WriteFile(heartbeat, nil, 0o600)
	}
	if slices.ContainsFunc(r.events, isLiveAction) {
		r.noteCall()
	}
	if len(r.events) == 0 {
		return
	}
	if full, err := spool.Append(r.home, r.events...); err != nil {
		r.tellOfLostEvents(err)
	} else if full || r.someoneMustHear() {
		r.startIntake()
	}
}

func isLiveAction(event spool.Event) bool { return event.Type == spool.LiveAction }

// noteCall leaves the journal to another entry that has seen this call first, or else waits for the call's outcome.
func (r *request) noteCall() {
	sighting := r.sighting(r.reply.Verdict.String() + r.actionDigest() + r.File + r.Unguards)
	sighting.Stamp = r.CallID + r.Stamp
	if sighting.Repeats(r.home, r.now, func() bool { return true }) {
		r.events = slices.DeleteFunc(r.events, isLiveAction)
		return
	}
	if r.reply.Verdict == policy.Deny {
		return
	}
	if r.CallID == "" {
		r.pending.ID = "call_" + digest(strconv.FormatInt(r.now.UnixNano(), 10), strconv.Itoa(os.Getpid()))[:16]
		for i := range r.events {
			r.events[i].ToolUseID = r.pending.ID
		}
	}
	_ = spool.ExpectOutcome(r.home, r.Session, r.callKey(), r.pending)
}
