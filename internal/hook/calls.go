package hook

import (
	"relaybay/internal/client/protocols"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// guardCall judges a tool call, answers by the verdict and journals what reaches live.
func (r *request) guardCall() {
	var judgement guard.Judgement
	if r.Undecoded != nil {
		judgement = guard.JudgeUndecoded(r.snap, r.Dir, r.Undecoded)
		judgement.Subject = r.Action.Tool + " " + r.Arguments.Raw // for whoever is asked to approve it
	} else {
		judgement = guard.Judge(r.snap, r.Action, protocols.Host(), r.now)
	}
	r.holdToRole(&judgement)
	r.reply.Verdict = judgement.Verdict
	switch reason := "relaybay: " + judgement.Reason.String(); judgement.Verdict {
	case policy.Pass:
	case policy.Warn:
		r.warn(reason)
	case policy.Ask:
		r.reply.Reason = reason
		r.ask(&judgement)
	case policy.Deny:
		r.reply.Reason = reason
	}
	r.tellOfBrokenPolicy()
	r.journal(judgement)
}

func (r *request) warn(text string) {
	r.tellPerson(text)
	if r.TakesContext {
		r.tellAgent(text)
	} else {
		r.pending.Warning = text
	}
}

// guardSettings keeps a running client from taking up settings that would switch the guard off.
func (r *request) guardSettings() {
	project := r.snap.ProjectAt(r.Dir)
	if r.Unguards == "" || r.snap.Layers(project).Mode().Value == policy.ModeOff {
		return
	}
	r.reply.Verdict = policy.Deny
	r.reply.Reason = "relaybay: a change to " + r.File + " " + r.Unguards + ". This session keeps its earlier settings, " +
		"but the next one would be unguarded: undo the change, or run `relaybay install`."
	r.tellPerson(r.reply.Reason)
	event := r.report(spool.LiveAction, spool.AgentDetail{})
	event.Tool, event.Command = r.Name, guard.Masked(r.snap, event.Project, r.Name+" "+r.File)
	event.Effect, event.Verdict, event.Rule = policy.Tamper, policy.Deny, "tamper.hook"
	event.Route = guard.Scanner(r.snap, event.Project).Text("the change " + r.Unguards)
}

func (r *request) tellOfBrokenPolicy() {
	if r.snap.PolicyProblem != "" {
		r.tellPerson("relaybay: policy.toml is broken, so the last good policy stays in force. " + r.snap.PolicyProblem)
	}
}

func (r *request) noteOutcome() {
	pending, found := spool.ClaimOutcome(r.home, r.Session, r.callKey())
	if !found {
		return
	}
	kind := spool.Ran
	if r.Failed {
		kind = spool.Failed
	}
	outcome := r.event(kind)
	if pending.ID != "" {
		outcome.ToolUseID = pending.ID
	}
	if pending.Request != "" {
		outcome = outcome.WithDetail(kind, spool.AgentDetail{Account: r.holder.Account, Agent: r.holder.Agent, Call: pending.Request})
	}
	r.events = append(r.events, outcome)
	r.tellAgent(pending.Warning)
}
