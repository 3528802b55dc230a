package agents

import (
	"strings"
	"sync"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
)

const endsTurn = `"continue":false`

func TestOnePersonNoticesNothing(t *testing.T) {
	w := alone(t)
	slug := w.open(testkit.SessionID)
	equal(t, "an ordinary call", w.Ask("git status").Stdout, "")
	equal(t, "a delete on live", w.Ask(liveDelete).Answer, "ask")
	equal(t, "the Inbox", w.CLI("inbox", "list", "--json"), "[]\n")
	equal(t, "the journal's agent", read[[]store.Event](w.admin, "journal")[0].Agent, slug)
	lacks(t, w.Read("~/.relaybay/snapshot"), testkit.SessionID)

	// Tomorrow's session learns what became of today's proposal.
	today := w.MCP("CLAUDE_CODE_SESSION_ID=" + testkit.SessionID)
	today.Call("environment_propose", args{"environment": "staging", "change": args{"notes": "x"}, "reason": "why not"})
	w.CLI("inbox", "reject", "1", "--note", "use the replica")
	tomorrow := w.MCP("CLAUDE_CODE_SESSION_ID=tomorrow").Call("project_snapshot", nil)
	has(t, tomorrow, "use the replica")
	lacks(t, tomorrow, slug)
}

func TestASessionOpenedByHandHasTheDefaultRoleNotItsOwnersRights(t *testing.T) {
	w := alone(t)
	w.admin.spawn("shared")
	w.admin.spawn("secret", "--access", "me")
	slug := w.open(testkit.SessionID, "CLAUDE_PID=77")
	session := tools{w.MCP("CLAUDE_CODE_SESSION_ID=" + testkit.SessionID), t}
	for _, server := range []tools{session, {w.MCP(), t}} {
		lacks(t, server.Call("agent_list", nil), "secret")
		server.mayNot(`"agent.delete" denied`, "agent_stop", args{"agent": "shared"})
		server.mayNot(`"agent.create" denied`, "agent_start", args{"agent": "x", "prompt": "x", "top_level": true})
	}
	has(t, session.Call("agent_start", args{"agent": "helper", "prompt": "x"}), `"under":"`+slug, `"access":"private"`)

	// The server outlives /clear with the old session's id.
	w.Send(w.Event("SessionEnd"))
	w.Send(w.Event("SessionStart").With("session_id", "bbbbbbbb-2").With("source", "clear"), "CLAUDE_PID=77")
	has(t, session.Call("agent_list", nil), `"you":"session-bbbbbbbb"`)
}

func TestSessionsAndSubagentsFormATree(t *testing.T) {
	w := alone(t)
	slug := w.open(testkit.SessionID)
	inSubagent := func(e testkit.Event) testkit.Reply {
		return w.Send(e.With("agent_id", "a1b2c3d4e5").With("agent_type", "Explore"))
	}
	call := w.ToolCall(testkit.Case{Command: "ls"})
	inSubagent(w.Event("SubagentStart"))
	sub := slug + "/explore-a1b2c3d4"
	has(t, w.CLI("agent", "tree"), "└ "+sub)

	w.CLI("agent", "send", sub, "look in src")
	equal(t, "the session's call", w.Send(call).Stdout, "")
	has(t, inSubagent(w.Event("SubagentStop")).Stdout, `"decision":"block"`, "look in src")
	w.CLI("agent", "stop", sub)
	equal(t, "the stopped subagent's call", inSubagent(call).Answer, "deny")
	equal(t, "the session's call", w.Send(call).Stdout, "")
	inSubagent(w.Event("SubagentStop"))
	w.CLI("agent", "task", slug, "add", "anything that publishes")
	equal(t, "the stopped subagent's call when it is continued", inSubagent(call).Answer, "deny")

	w.Send(w.Event("SessionEnd"))
	equal(t, "state", w.admin.agent(slug).State, store.Ended)
}

func TestAStoppedOrSleepingAgentDoesNothing(t *testing.T) {
	w := alone(t)
	slug := w.open(testkit.SessionID)
	reading := w.ToolCall(testkit.Case{Tool: "Read", Input: []byte(`{"file_path":"README.md"}`)})
	w.CLI("agent", "sleep", slug)
	has(t, w.CLI("agent", "send", slug, "good morning"), "when it is woken")
	has(t, w.Send(reading).Stdout, `"permissionDecision":"deny"`, endsTurn, "sleep")
	equal(t, "a sleeper's stop", w.Send(w.Event("Stop")).Stdout, "")
	w.CLI("agent", "wake", slug)
	has(t, w.Send(reading).Context, "good morning")

	w.admin.mayNot("only a stopped tree", "agent", "purge", slug)
	w.Ask(liveDelete)
	w.CLI("agent", "stop", slug)
	has(t, w.Ask("ls").Stdout, `"permissionDecision":"deny"`, endsTurn)
	has(t, w.Send(reading.With("agent_id", "never-seen")).Stdout, `"permissionDecision":"deny"`, endsTurn)
	w.admin.mayNot("is stopped", "agent", "send", slug, "hello")

	w.CLI("agent", "purge", slug)
	w.admin.mayNot("there is no agent", "agent", "history", slug)
	has(t, w.CLI("journal"), "delete ns shop", "purged agent "+slug)
}

func TestAFollowUpArrivesOnceAmongParallelCalls(t *testing.T) {
	w := team(t)
	slug := w.open(testkit.SessionID, w.ana.env())
	w.ana.may("agent", "send", slug, "use the replica")
	replies := make([]string, 12)
	var calls sync.WaitGroup
	for i := range replies {
		event := w.ToolCall(testkit.Case{Command: "ls"})
		if i%3 == 0 {
			event = w.Event("Stop")
		}
		calls.Go(func() { replies[i] = w.Send(event).Stdout })
	}
	calls.Wait()
	equal(t, "deliveries", strings.Count(strings.Join(replies, ""), `follow-up from ana:\nuse the replica`), 1)
	equal(t, "waiting", w.ana.agent(slug).FollowUps, 0)
	equal(t, "a later call", w.Ask("ls").Stdout, "")
}

func TestJournalRowsNameTheTaskInProgress(t *testing.T) {
	w := alone(t)
	session := w.MCP("CLAUDE_CODE_SESSION_ID=" + testkit.SessionID)
	session.Call("agent_tasks", args{"tasks": []args{{"title": "Read logs", "status": "done"},
		{"title": "Fix pods", "status": "in_progress"}}})
	w.Ask(liveDelete)
	equal(t, "task", read[[]store.Event](w.admin, "journal")[0].Task, "Fix pods")
	w.CLI("agent", "task", "session-"+testkit.SessionID[:8], "start", "Write up")
	has(t, session.Call("agent_tasks", nil), `"Fix pods","status":"pending"`, `"Write up","status":"in_progress"`)
}
