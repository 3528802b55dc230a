package hook

import (
	"os"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/access"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

// maxContextBytes keeps follow-ups under the size past which a client may show the model only a file path.
const maxContextBytes = 9000

// directed is what the snapshot holds for the calling session. It is zero for most.
type directed struct {
	holder access.Holder
	agent  *snapshot.Agent
	orders snapshot.Orders
	// self is the session, or the subagent that makes the call.
	self snapshot.Subagent
}

// direct runs first on every event. It reports whether it has settled the reply, so that the call is not judged.
func (r *request) direct() bool {
	r.findAgent()
	if !r.snap.Empty {
		if r.holder.Agent != 0 && r.agent == nil {
			return r.refusePurged()
		}
		r.register()
	}
	if r.Kind != client.BeforeCall || r.self.Halt == "" {
		return false
	}
	// Deny alone lets the turn go on, and ending the turn alone lets the call run.
	text := "relaybay: agent " + r.self.Slug + " has been stopped. Do nothing further."
	next := "A new session can go on."
	if r.self.Halt == snapshot.Asleep {
		text = "relaybay: agent " + r.self.Slug + " has been put to sleep. Do nothing until it is woken."
		next = "`relaybay agent wake " + r.self.Slug + "` wakes it."
	}
	r.reply = client.Reply{Verdict: policy.Deny, Reason: text, EndTurn: text}
	if r.audience() != client.Nobody && r.Subagent == "" && !r.agent.Spawned {
		r.reply.EndTurn += " " + next // only the person sees this
	}
	return true
}

// refusePurged keeps a client that has outlived its agent from going on with no role to bind it.
func (r *request) refusePurged() bool {
	const text = "relaybay: the agent whose credential is in " + access.TokenVariable + " has been purged. Do nothing further."
	if r.Kind == client.BeforeCall {
		r.reply = client.Reply{Verdict: policy.Deny, Reason: text, EndTurn: text}
	}
	return true
}

// findAgent is the one look-up that an ordinary call pays for.
func (r *request) findAgent() {
	r.directed = directed{holder: access.HolderOf(os.Getenv(access.TokenVariable))}
	r.snap.Holder = r.holder
	key := snapshot.SessionKey(r.Session)
	if r.holder.Agent != 0 {
		key = snapshot.AgentKey(r.holder.Agent) // a credential outlasts its session, and binds a client that the agent starts
	}
	r.agent = r.snap.Agent(key)
	if r.agent == nil {
		return
	}
	r.orders = r.agent.Orders()
	r.self = snapshot.Subagent{Slug: r.agent.Slug, Halt: r.agent.Halt}
	for _, sub := range r.orders.Subagents {
		if sub.ID == r.Subagent {
			r.self = sub
		}
	}
}

// register tells the store of sessions and subagents as they come and go, and of the pull requests that they open.
func (r *request) register() {
	switch r.Kind {
	case client.SessionStart, client.SubagentStart:
		r.report(spool.Started, spool.AgentDetail{Client: r.Process, Cleared: r.Cleared})
	case client.SessionEnd:
		r.report(spool.Ended, spool.AgentDetail{})
	case client.AfterCall:
		if !strings.Contains(r.Action.Script, "gh pr create") {
			return
		}
		for line := range strings.Lines(r.Output) {
			if name, err := access.PullRequestName(line); err == nil && strings.HasPrefix(line, "https://") {
				r.report(spool.PullRequestOpened, spool.AgentDetail{PullRequest: name})
			}
		}
	default:
	}
}

// holdToRole holds a judgement to the agent's roles, before it is answered and journalled.
func (r *request) holdToRole(judgement *guard.Judgement) {
	journalled := func(f guard.Finding) bool { return f.Journalled() }
	if why := judgement.HoldToRole(r.agent); why != "" && !slices.ContainsFunc(judgement.Findings, journalled) {
		event := r.report(spool.LiveAction, spool.AgentDetail{})
		event.Tool, event.Command = r.Action.Tool, guard.Masked(r.snap, event.Project, judgement.Subject)
		event.Effect, event.Verdict, event.Route, event.Rule = policy.Write, policy.Deny, guard.Scanner(r.snap, event.Project).Text(why), "github.role"
	}
}

// deliver hands over waiting follow-ups. It runs once the reply is settled, since a claim cannot be taken back.
func (r *request) deliver() {
	stopping := r.Kind == client.TurnEnd || r.Kind == client.SubagentEnd
	atCall := r.TakesContext && (r.Kind == client.BeforeCall || r.Kind == client.AfterCall)
	var texts []string
	if (stopping && !r.Final || atCall) && r.self.Halt == "" {
		room := maxContextBytes - len(r.reply.ToAgent)
		for _, followUp := range r.orders.FollowUps {
			if followUp.Subagent != r.Subagent || spool.IsClaimed(r.home, followUp.Claim) {
				continue
			}
			room -= len(followUp.Text)
			if room < 0 && (len(texts) > 0 || !stopping) {
				break // the rest keep their order, and go with a later call
			}
			if r.claim(followUp.Claim) {
				texts = append(texts, followUp.Text)
			}
		}
	}
	if !stopping {
		r.tellAgent(strings.Join(texts, "\n\n"))
		return
	}
	r.reply.KeepGoing = strings.Join(texts, "\n\n")
	if r.Kind == client.SubagentEnd && len(texts) == 0 && !r.snap.Empty {
		r.report(spool.Ended, spool.AgentDetail{})
	}
}

func (r *request) claim(key string) bool {
	if r.Session == ProbeSession {
		return false
	}
	won, _ := spool.Claim(r.home, key) // what cannot be claimed now is offered again at the next call
	if won {
		r.report(spool.Claimed, spool.AgentDetail{Claim: key})
	}
	return won
}

// report adds an event about the agent, and gives it for the caller to fill in further.
func (r *request) report(kind spool.Type, detail spool.AgentDetail) *spool.Event {
	detail.Account, detail.Agent = r.holder.Account, r.holder.Agent
	event := r.event(kind).WithDetail(kind, detail)
	event.Dir = r.Dir
	if project := r.snap.ProjectAt(r.Dir); project != nil {
		event.Project = project.Slug
	}
	r.events = append(r.events, event)
	return &r.events[len(r.events)-1]
}

// attribute says in an event whose token the session has.
func (r *request) attribute(event *spool.Event) {
	if r.holder != (access.Holder{}) {
		*event = event.WithDetail(event.Type, spool.AgentDetail{Account: r.holder.Account, Agent: r.holder.Agent})
	}
}
