package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

// maxContextBytes keeps follow-ups under the size past which Claude Code shows the model only a file path.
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
	if r.Event != preToolUse || r.self.Halt == "" {
		return false
	}
	// Deny alone lets the turn go on, and ending the turn alone lets the call run.
	text := "relaybay: agent " + r.self.Slug + " has been stopped. Do nothing further."
	next := "/clear starts a new session."
	if r.self.Halt == snapshot.Asleep {
		text = "relaybay: agent " + r.self.Slug + " has been put to sleep. Do nothing until it is woken."
		next = "`relaybay agent wake " + r.self.Slug + "` wakes it."
	}
	r.reply = reply{verdict: policy.Deny, reason: text, endTurn: text}
	if !r.unattended() && r.Subagent == "" && !r.agent.Spawned {
		r.reply.endTurn += " " + next // only the person sees this
	}
	return true
}

// refusePurged keeps a client that has outlived its agent from going on with no role to bind it.
func (r *request) refusePurged() bool {
	const text = "relaybay: the agent whose credential is in " + access.TokenVariable + " has been purged. Do nothing further."
	if r.Event == preToolUse {
		r.reply = reply{verdict: policy.Deny, reason: text, endTurn: text}
	}
	return true
}

// findAgent is the one look-up that an ordinary call pays for.
func (r *request) findAgent() {
	r.directed = directed{holder: access.HolderOf(os.Getenv(access.TokenVariable))}
	key := snapshot.SessionKey(r.Session)
	if r.holder.Agent != 0 {
		key = snapshot.AgentKey(r.holder.Agent) // a credential outlasts /clear, and binds a client that the agent starts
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
	switch r.Event {
	case sessionStart, subagentStart:
		r.report(spool.Started, spool.AgentDetail{Client: os.Getenv("CLAUDE_PID"), Cleared: r.Source == "clear"})
	case sessionEnd:
		r.report(spool.Ended, spool.AgentDetail{})
	case postToolUse:
		if !bytes.Contains(r.ToolInput, []byte("gh pr create")) {
			return
		}
		var response struct{ Stdout string }
		_ = json.Unmarshal(r.ToolResponse, &response) // with no output there is nothing to tie
		for line := range strings.Lines(response.Stdout) {
			if name, err := access.PullRequestName(line); err == nil && strings.HasPrefix(line, "https://") {
				r.report(spool.PullRequestOpened, spool.AgentDetail{PullRequest: name})
			}
		}
	}
}

// deliver hands over waiting follow-ups. It runs once the reply is settled, since a claim cannot be taken back.
func (r *request) deliver() {
	stopping := r.Event == stop || r.Event == subagentStop
	var texts []string
	if (stopping || r.Event == preToolUse) && r.self.Halt == "" {
		room := maxContextBytes - len(strings.Join(r.reply.toAgent, ""))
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
		r.reply.toAgent = append(r.reply.toAgent, texts...)
		return
	}
	r.reply.keepGoing = strings.Join(texts, "\n\n")
	if r.Event == subagentStop && len(texts) == 0 && !r.snap.Empty {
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
