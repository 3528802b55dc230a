package hook

import (
	"relaybay/internal/client/claude"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// guardCall judges a tool call, answers by the verdict and journals what reaches live.
func (r *request) guardCall() error {
	action, err := claude.Action(r.Tool, r.ToolInput, r.Dir)
	var judgement guard.Judgement
	if err != nil {
		judgement = guard.JudgeUndecoded(r.snap, r.Dir, err)
	} else {
		judgement = guard.Judge(r.snap, action, guard.ThisMachine(claude.Protected{}), r.now)
	}
	r.bind(&judgement)
	r.reply.verdict = judgement.Verdict
	switch judgement.Verdict {
	case policy.Pass:
	case policy.Warn:
		r.reply.toAgent = append(r.reply.toAgent, "relaybay: "+judgement.Reason)
		r.reply.toUser = append(r.reply.toUser, "relaybay: "+judgement.Reason)
	case policy.Ask, policy.Deny:
		r.reply.reason = "relaybay: " + judgement.Reason
	}
	r.tellOfBrokenPolicy()
	r.journal(judgement)
	return nil
}

func (r *request) isJudged() bool {
	action, _ := claude.Action(r.Tool, r.ToolInput, r.Dir)
	return action.Kind != guard.Unjudged
}

func (r *request) tellOfBrokenPolicy() {
	if r.snap.PolicyProblem != "" {
		r.reply.toUser = append(r.reply.toUser,
			"relaybay: policy.toml is broken, so the last good policy stays in force. "+r.snap.PolicyProblem)
	}
}

func (r *request) noteOutcome() {
	if spool.ClaimOutcome(r.home, r.Session, r.ToolUseID) {
		outcome := r.event(spool.Ran)
		if r.Event == postToolUseFailure {
			outcome.Type = spool.Failed
		}
		r.events = append(r.events, outcome)
	}
}
