package hook

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
)

// bind holds a judgement to the agent's roles and approvals, before it is answered and journalled.
func (r *request) bind(judgement *guard.Judgement) {
	journalled := func(f guard.Finding) bool { return f.Journalled() }
	if why := judgement.HoldToRole(r.agent); why != "" && !slices.ContainsFunc(judgement.Findings, journalled) {
		event := r.report(spool.LiveAction, spool.AgentDetail{})
		event.Tool, event.Command = r.Tool, guard.Masked(r.snap, event.Project, judgement.Subject)
		event.Effect, event.Verdict, event.Route, event.Rule = policy.Write, policy.Deny, why, "github.role"
	}
	if judgement.Verdict == policy.Ask && r.unattended() && r.snap.Err() == nil {
		r.askThroughInbox(judgement)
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
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(r.ToolInput, &arguments) // the guard has just read it
	if !strings.HasPrefix(r.Tool, "mcp__") {
		// A model words these anew each time, and they do not change what the call does.
		for _, name := range []string{"description", "prompt", "timeout", "timeout_ms", "run_in_background"} {
			delete(arguments, name)
		}
	}
	fmt.Fprintf(h, "%q %q %q", r.Tool, r.Dir, arguments) // fmt sorts the keys
	for _, finding := range judgement.Findings {
		fmt.Fprintf(h, " %q %q %d", finding.Project, finding.Environment, finding.Effect)
	}
	return hex.EncodeToString(h.Sum(nil))
}
