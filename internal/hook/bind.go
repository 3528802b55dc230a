package hook

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"os"
	"slices"

	"relaybay/pkg/access"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// bind holds a judgement to the agent's roles and approvals, before it is answered and journalled.
func (r *request) bind(judgement *guard.Judgement) {
	if r.agent != nil && len(judgement.GitHub) > 0 {
		r.bindToGitHubRole(judgement)
	}
	if judgement.Verdict == policy.Ask && r.unattended() && r.snap.Err() == nil {
		r.askThroughInbox(judgement)
	}
}

func (r *request) bindToGitHubRole(judgement *guard.Judgement) {
	limits := r.agent.GitHub()
	for _, action := range judgement.GitHub {
		why := limits.Refusal(access.Permission("github."+action.Kind), action.Repository)
		if why == "" {
			continue
		}
		judgement.Verdict = policy.Deny
		judgement.Reason = fmt.Sprintf("`%s` is refused: %s. Leave that step to a person, and say that it is needed.",
			action.Action, why)
		if !slices.ContainsFunc(judgement.Findings, func(f guard.Finding) bool { return f.Journalled() }) {
			event := r.report(spool.LiveAction, spool.AgentDetail{})
			event.Tool, event.Command = r.Tool, guard.Masked(r.snap, event.Project, judgement.Subject)
			event.Effect, event.Verdict, event.Route, event.Rule = policy.Write, policy.Deny, why, "github.role"
		}
		return
	}
}

// unattended reports whether nobody is there to answer a prompt. A spawned agent has someone only while attached.
func (r *request) unattended() bool {
	attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED")
	return r.Session != ProbeSession && (attended == "0" || attended == "" && r.agent != nil && r.agent.Spawned)
}

// askThroughInbox lets an approved call through, or refuses it and asks for approval. It never waits.
func (r *request) askThroughInbox(judgement *guard.Judgement) {
	call := r.fingerprint(judgement)
	for _, approval := range r.orders.Approvals {
		if approval.Call == call && r.now.Before(approval.Until) && r.claim(approval.Claim) {
			// The journal keeps "ask", so the row reads as asked and then ran.
			r.reply.approvedBy = approval.By
			return
		}
	}
	var strictest guard.Finding
	if len(judgement.Findings) > 0 {
		strictest = judgement.Findings[0]
	}
	event := r.report(spool.ApprovalAsked, spool.AgentDetail{Call: call,
		Reason: guard.Masked(r.snap, strictest.Project, judgement.Reason)})
	event.Project, event.Environment = strictest.Project, strictest.Environment
	event.Tool, event.Command, event.Effect = r.Tool, guard.Masked(r.snap, event.Project, judgement.Subject), judgement.Effect
	r.reply.inInbox = true
}

// fingerprint tells one exact call from any other: the same text that has come to mean another target is another call.
func (r *request) fingerprint(judgement *guard.Judgement) string {
	h := fnv.New128a()
	fmt.Fprintf(h, "%q %q %q", r.Tool, r.Dir, judgement.Subject)
	for _, finding := range judgement.Findings {
		fmt.Fprintf(h, " %q %q %d", finding.Project, finding.Environment, finding.Effect)
	}
	return hex.EncodeToString(h.Sum(nil))
}
