package agents

import (
	"io/fs"
	"path/filepath"
	"strconv"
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

func TestASpawnedAgentIsResumedForAFollowUp(t *testing.T) {
	w := alone(t)
	w.CLI("spawn", "job", "--", "--dangerously-skip-permissions $(touch owned)")
	session := w.admin.agent("job").Session
	has(t, w.runs("job"), "--session-id "+session+"\n--dangerously-skip-permissions $(touch owned)\n")
	w.CLI("agent", "send", "job", "one more thing")
	has(t, w.runs("job"), "--resume "+session+"\nrelaybay: follow-up from ", "one more thing")
	equal(t, "the hook's call after the resume", w.credential("job").ask("ls").Stdout, "")

	w.CLI("agent", "sleep", "job")
	w.CLI("agent", "send", "job", "later")
	w.CLI("agent", "wake", "job")
	equal(t, "deliveries", strings.Count(w.runs("job"), "later"), 1)
	w.CLI("agent", "attach", "job")
	has(t, w.runs("job"), "\n--resume "+session+"\n")
}

func TestStopEndsTheProcessesOfTheWholeTreeAndNoOther(t *testing.T) {
	w := alone(t)
	alive := func(name string) bool {
		w.eventually(name+" has started", func() bool { return w.Exists(name) && strings.HasSuffix(w.Read(name), "\n") })
		state := w.Run("ps", "-o", "stat=", "-p", strings.TrimSpace(w.Read(name))).Stdout
		return state != "" && !strings.Contains(state, "Z")
	}
	w.CLI("spawn", "top", `sh: (trap '' TERM; exec sleep 120 >/dev/null 2>&1) & echo $! >stubborn; echo $$ >top; wait`)
	w.CLI("spawn", "below", "--under", "top", `sh: echo $$ >below; exec sleep 120`)
	w.CLI("spawn", "other", `sh: echo $$ >other; exec sleep 120`)
	credential := w.credential("below")
	for _, name := range []string{"top", "stubborn", "below", "other"} {
		equal(t, name+" runs", alive(name), true)
	}
	w.admin.mayNot("is running", "agent", "attach", "top")
	has(t, w.CLI("agent", "stop", "top"), "2 agents")
	w.eventually("the tree's processes have ended", func() bool { return !alive("top") && !alive("stubborn") && !alive("below") })
	equal(t, "the other runs", alive("other"), true)
	equal(t, "its state", w.admin.agent("other").State, store.Working)
	credential.mayNot("revoked", "agent", "list")
	has(t, credential.ask("ls").Stdout, `"permissionDecision":"deny"`, endsTurn)
}

func TestHistoryIsMaskedAndBoundedAndNoFileHoldsASecret(t *testing.T) {
	w := alone(t)
	key, shapeless := "ghp_"+strings.Repeat("aB3dE6", 6), "correct-"+"horse-staple"
	w.Write("~/key", key)
	w.Write("~/bot-secret", shapeless+"\r\n")
	w.CLI("service-profile", "add", "bot", "--secret", "BOT_WORD=file:"+w.Path("~/bot-secret"))
	w.CLI("spawn", "job", "--service-profile", "bot", `sh: echo "word $BOT_WORD"; cat ~/key >&2; echo; echo "$RELAYBAY_TOKEN"; exit 3`)
	w.runs("job")
	has(t, w.CLI("agent", "history", "job"), "word [masked]", "exit status 3")
	w.admin.mayNot("looks like a secret", "agent", "send", "job", "use "+key)
	w.admin.mayNot("where a secret lives", "service-profile", "add", "leaky", "--secret", "GH_TOKEN="+key)
	token := w.credential("job").token
	testkit.Must(t, filepath.WalkDir(w.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && w.Exists(path) {
			for _, secret := range []string{key, shapeless, token} {
				equal(t, path+" holds a secret", strings.Contains(w.Read(path), secret), false)
			}
		}
		return err
	}))

	const say = `{"type":"assistant","message":{"content":[{"type":"text","text":"line '$i'"}]}}`
	w.CLI("spawn", "chatty", `sh: i=0; while [ $i -lt `+strconv.Itoa(store.MaxHistory+50)+` ]; do i=$((i+1)); echo '`+say+`'; done`)
	w.runs("chatty")
	history := read[[]store.HistoryEntry](w.admin, "agent", "history", "chatty", "--limit", "0")
	equal(t, "entries", len(history), store.MaxHistory)
	equal(t, "the last words", history[len(history)-2].Text, "line "+strconv.Itoa(store.MaxHistory+50))
}

func TestAnAgentThatCannotStartSaysWhy(t *testing.T) {
	w := alone(t)
	w.CLI("service-profile", "add", "bot", "--secret", "GH_TOKEN=env:BOT_TOKEN")
	w.admin.mayNot("GH_TOKEN=env:BOT_TOKEN is empty", "spawn", "job", "--service-profile", "bot", "The first prompt.")
	w.Setenv("BOT_TOKEN", "set-now")
	w.CLI("agent", "send", "job", "Try now.")
	has(t, w.runs("job"), "The first prompt.", "Try now.")

	w.Output("rm", filepath.Join(w.Tools, "claude"))
	w.admin.mayNot("not on the PATH", "spawn", "other", "Begin.")
	equal(t, "agents", len(w.admin.agents()), 1)
}
