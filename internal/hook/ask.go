package hook

import (
	"slices"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

// audience says who would answer a prompt. A spawned agent has someone only while attached.
func (r *request) audience() client.Audience {
	switch {
	case r.Audience != client.PersonUnlessSpawned:
		return r.Audience
	case r.agent != nil && r.agent.Spawned:
		return client.Nobody
	}
	return client.Person
}

// ask leaves a question to the client's own prompt where that will do. Otherwise it lets an approved call through,
// or files a request in the Inbox. It never waits.
func (r *request) ask(judgement *guard.Judgement) {
	secondPerson := slices.ContainsFunc(judgement.Findings, func(f guard.Finding) bool { return f.SecondPerson })
	audience := r.audience()
	if audience == client.Person && !secondPerson || r.Session == ProbeSession || r.snap.Err() != nil {
		return
	}
	call := r.fingerprint(judgement)
	if r.useApproval(call, secondPerson) {
		// The journal keeps "ask", so the row reads as asked and then ran.
		r.reply.Verdict, r.reply.Approved, r.reply.Reason = policy.Pass, true, "relaybay: a person approved this call, once."
		return
	}
	r.beforeFiling = new(r.reply)
	approve := "relaybay inbox accept " + r.fileRequest(judgement, call)
	const goOn = "You will be told if it is approved; until then, go on with other work or end your turn. "
	switch {
	case secondPerson:
		r.reply.Verdict = policy.Deny
		r.reply.Reason += " A second person must approve it, so the call did not run and a request is in the Inbox. " + goOn +
			"They approve it with: " + approve
	case audience == client.PersonOrNobody:
		r.pending.Request = call
		r.reply.Reason += " If nobody is here to answer, the call does not run and a request waits in the Inbox. " +
			"A person approves it with: " + approve
	default:
		r.reply.Verdict = policy.Deny
		r.reply.Reason += " Nobody can be asked here, so the call did not run and a request is in the Inbox. " + goOn +
			"Tell the person that they approve it in their own terminal with: " + approve
	}
	r.tellPerson("relaybay: a call waits for approval. To let it through once: " + approve)
}

// useApproval lets one call have an approval, through however many entries the client shows it to.
func (r *request) useApproval(call string, secondPerson bool) bool {
	approvals := r.orders.Approvals
	if ended := r.snap.Agent(snapshot.EndedKey); ended != nil {
		approvals = slices.Concat(approvals, ended.Orders().Approvals)
	}
	claimed := false
	again := r.sighting("approved "+call).Repeats(r.home, r.now, func() bool {
		claimed = slices.ContainsFunc(approvals, func(approval snapshot.Approval) bool {
			own := secondPerson && approval.By == r.snap.Person() // a server refuses these, but knows nothing of this machine's policy.toml
			if approval.Call != call || own || !r.now.Before(approval.Until) || !r.claim(approval.Claim) {
				return false
			}
			r.claim(approval.Claim + snapshot.NoticeSuffix) // heard now, it would have the agent make the call yet again
			return true
		})
		return claimed
	})
	return again || claimed
}

// fileRequest asks for approval, and gives the code by which a person can name the request before the store has numbered it.
func (r *request) fileRequest(judgement *guard.Judgement, call string) (code string) {
	var strictest guard.Finding
	if len(judgement.Findings) > 0 {
		strictest = judgement.Findings[0]
	}
	code = spool.RequestCodePrefix + digest(r.Session, r.Subagent, call)[:10]
	event := r.report(spool.ApprovalAsked, spool.AgentDetail{Call: call, Code: code,
		Reason: judgement.Reason})
	event.Project, event.Environment = strictest.Project, strictest.Environment
	event.Tool, event.Command, event.Effect = r.Action.Tool, guard.Masked(r.snap, event.Project, judgement.Subject), judgement.Effect
	return code
}
