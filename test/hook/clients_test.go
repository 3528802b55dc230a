package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"relaybay/internal/testkit"
)

const liveRead = "kubectl --context acme-prod get pods"

var everyClient = append([]string{"claude"}, testkit.OtherClients...)

const unattended = "CLAUDE_CODE_SESSION_ATTENDED=0"

func inEachClient(t *testing.T, test func(t *testing.T, w *testkit.Sandbox, client string)) {
	t.Parallel()
	for _, client := range everyClient {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			test(t, testkit.World(t), client)
		})
	}
}

func journalOf(w *testkit.Sandbox, args ...string) (rows []string) {
	w.T.Helper()
	var events []struct{ Client, Verdict, Outcome string }
	testkit.Must(w.T, json.Unmarshal([]byte(w.CLI(append([]string{"journal", "--json", "--type", "live.action"}, args...)...)), &events))
	for _, e := range slices.Backward(events) {
		rows = append(rows, e.Client+" "+e.Verdict+" "+e.Outcome)
	}
	return rows
}

func wantJournal(w *testkit.Sandbox, want ...string) {
	w.T.Helper()
	if got := journalOf(w); !slices.Equal(got, want) {
		w.T.Errorf("the journal holds %q, and not %q", got, want)
	}
}

// approve runs the command that a reply gives.
func approve(w *testkit.Sandbox, reply testkit.Reply) {
	w.T.Helper()
	command := regexp.MustCompile(`inbox accept \w+$`).FindString(reply.Reason)
	if command == "" {
		w.T.Fatalf("no command in %+v", reply)
	}
	w.CLI(strings.Fields(command)...)
}

// `make test` takes every file case and a sample of the shell cases, and `make test-client` takes them all.
func TestEveryCaseGetsOneVerdictThroughEveryAdapter(t *testing.T) {
	t.Parallel()
	w, compared := testkit.World(t), 0
	for i, c := range testkit.ReadCases(t, "*.jsonl") {
		if c.Edge != "" || c.Tool == "" && i%40 != 0 && os.Getenv("RELAYBAY_TEST_ALL_CASES") == "" {
			continue
		}
		var env []string
		for name, value := range c.Env {
			env = append(env, name+"="+strings.ReplaceAll(value, "$HOME", w.Home))
		}
		restore := w.PlaceFiles(c)
		want := sync.OnceValue(func() string { return w.SendAs("claude", w.ToolCall(c), env...).Verdict() })
		for _, client := range testkit.OtherClients {
			if event := w.CallIn(client, c); event != nil {
				if got := w.SendAs(client, event, env...); got.Verdict() != want() {
					t.Errorf("%s: %s in Claude Code, and %s in %s: %s", c.ID, want(), got.Verdict(), client, got.Stdout)
				}
				compared++
			}
		}
		restore()
	}
	t.Logf("%d replies compared", compared)
}

func TestARefusedCallIsApprovedByItsCommandAndPassesOnce(t *testing.T) {
	inEachClient(t, func(t *testing.T, w *testkit.Sandbox, client string) {
		call := func() (testkit.Event, testkit.Reply) {
			event := w.CallIn(client, testkit.Case{Command: liveDelete})
			return event, w.SendAs(client, event, unattended)
		}
		_, refused := call()
		approve(w, refused)
		other := w.CallIn(client, testkit.Case{Command: liveDelete}).With("session_id", "other").With("conversation_id", "other")
		if got := w.SendAs(client, other, unattended); got.Verdict() != "ask" {
			t.Errorf("another session got %+v", got)
		}
		event, approved := call()
		if want := map[bool]string{true: "allow", false: "silent"}[client == "claude"]; approved.Answer != want {
			t.Errorf("the approved call got %+v", approved)
		}
		if _, again := call(); again.Verdict() != "ask" {
			t.Errorf("its repeat got %+v", again)
		}
		w.SendAs(client, event.After())
		if rows := journalOf(w, "--client", client); len(rows) != 4 || strings.Count(fmt.Sprint(rows), "ask ran") != 1 {
			t.Errorf("the journal holds %q", rows)
		}
	})
}

func TestTwoEntriesJournalACallOnceAndShareItsApproval(t *testing.T) {
	inEachClient(t, func(t *testing.T, w *testkit.Sandbox, client string) {
		through := func(event testkit.Event) (replies [2]testkit.Reply) {
			var entries sync.WaitGroup
			for i, args := range [][]string{{"--client", client}, {"--client", client, "--scope", "project"}} {
				entries.Go(func() { replies[i] = w.SendFrom(client, event, args, unattended) })
			}
			entries.Wait()
			if replies[0].Verdict() != replies[1].Verdict() {
				t.Errorf("the entries disagree: %+v", replies)
			}
			return replies
		}
		run := func(command string) testkit.Reply {
			event := w.CallIn(client, testkit.Case{Command: command})
			reply := through(event)[0]
			if reply.Verdict() != "ask" {
				through(event.After())
			}
			return reply
		}
		run(liveRead)
		run(liveRead)
		approve(w, run(liveDelete))
		run(liveDelete)
		run(liveDelete)
		wantJournal(w, client+" pass ran", client+" pass ran", client+" ask not run", client+" ask ran", client+" ask not run")
	})
}

func TestClaudeCodesEntryAnswersEachClientInItsOwnWords(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	for _, client := range []string{"codex", "gemini", "copilot", "cursor"} {
		event := w.CallIn(client, testkit.Case{Command: liveDelete})
		if foreign, native := w.SendFrom(client, event, nil), w.SendAs(client, event); foreign.Verdict() != "ask" || foreign.Stdout != native.Stdout {
			t.Errorf("%s got\n%sand from its own entry\n%s", client, foreign.Stdout, native.Stdout)
		}
	}
	wantJournal(w, "codex ask not run", "gemini ask not run", "copilot ask not run", "cursor ask not run")
}

func TestWhatCannotBeReadStopsTheCallInEveryClient(t *testing.T) {
	inEachClient(t, func(t *testing.T, w *testkit.Sandbox, client string) {
		call := w.CallIn(client, testkit.Case{Command: liveDelete})
		for _, event := range []testkit.Event{
			call.With("tool_input", map[string]int{"command": 7}), call.With("tool_input", map[string]string{"renamed": liveDelete}),
			{"cannot be sent": make(chan int)},
		} {
			if got := w.SendAs(client, event); got.Answer != "ask" && got.Answer != "deny" {
				t.Errorf("%v got %+v", event, got)
			}
		}
	})
}

func TestAWarningReachesTheModelOnceInEveryClient(t *testing.T) {
	inEachClient(t, func(t *testing.T, w *testkit.Sandbox, client string) {
		w.SetPolicy("guard.mode = 'warn'")
		call := w.CallIn(client, testkit.Case{Command: "kubectl --context acme-prod apply -f k8s"})
		before, after := w.SendAs(client, call), w.SendAs(client, call.After())
		if strings.Count(before.Context+after.Context, "relaybay: ") != 1 || before.Answer == "deny" || before.Answer == "ask" {
			t.Errorf("got %s and then %s", before.Stdout, after.Stdout)
		}
	})
}

func TestARequestIsWithdrawnOnceAPersonHasAnsweredCopilotsPrompt(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	call := w.CallIn("copilot", testkit.Case{Command: liveDelete})
	if got := w.SendAs("copilot", call); got.Answer != "ask" || !strings.Contains(w.CLI("inbox", "list"), liveDelete) {
		t.Errorf("got %+v", got)
	}
	w.SendAs("copilot", call.After())
	if inbox := w.CLI("inbox", "list"); strings.Contains(inbox, liveDelete) {
		t.Error(inbox)
	}
}

func TestEachClientsOwnFormsOfCall(t *testing.T) {
	t.Parallel()
	w := testkit.World(t)
	w.Write("~/.gemini/settings.json", "{\n  \"hooksConfig\": {\n    \"enabled\": true\n  }\n}\n")
	const drop, look = `{"sql": "DROP TABLE orders"}`, `{"sql": "SELECT 1"}`
	const cursor, stamp = `"conversation_id": "c", "cursor_version": "1", "workspace_roots": ["PROJECT"], `, `"timestamp": 1, `
	patch := func(lines ...string) string {
		text, _ := json.Marshal("*** Begin Patch\n*** Add File: notes.md\n+" + liveDelete + "\n" + strings.Join(lines, "\n") + "\n*** End Patch")
		return string(text)
	}
	tool := func(event, name, input string) string {
		return fmt.Sprintf(`"hook_event_name": %q, "tool_name": %q, "tool_input": %s`, event, name, input)
	}
	for _, c := range []struct{ client, want, fields string }{
		{"codex", "ask", tool("PreToolUse", "mcp__live_db__query", drop)},
		{"codex", "silent", tool("PreToolUse", "apply_patch", `{"command": `+patch()+`}`)},
		{"codex", "deny", tool("PreToolUse", "apply_patch", `{"command": `+patch("*** Delete File: ../.relaybay/snapshot")+`}`)},
		{"codex", "deny", tool("PreToolUse", "apply_patch", `{"command": `+patch("*** Update File: Makefile", "*** Move to: ../.relaybay/policy.toml")+`}`)},
		{"gemini", "ask", tool("BeforeTool", "mcp_live-db_query", drop)},
		{"gemini", "ask", tool("BeforeTool", "mcp_shortened", drop) + `, "mcp_context": {"server_name": "live-db", "tool_name": "query"}`},
		{"gemini", "silent", tool("BeforeTool", "web_fetch", `{"prompt": "Compare https://example.org and (https://shop.acme.example/cart)."}`)},
		{"copilot", "ask", tool("PreToolUse", "live-db-query", drop)},
		{"copilot", "silent", tool("PreToolUse", "live-db-query", look)},
		{"copilot", "silent", tool("PreToolUse", "scratch-db-query", drop)},
		{"copilot", "ask", tool("PreToolUse", "orders-prod-query", drop)},
		{"copilot", "silent", tool("PreToolUse", "relaybay-command_check", `{"command": "`+liveDelete+`"}`)},
		{"copilot", "deny", tool("PreToolUse", "Edit",
			patch("*** Update File: ../.gemini/settings.json", "@@", ` "hooksConfig": {`, `-"enabled": true`, `+"enabled": false`))},
		{"copilot", "ask", stamp + `"sessionId": "s", "toolName": "bash", "toolArgs": {"command": "` + liveDelete + `"}`},
		{"copilot", "ask", stamp + `"sessionId": "s", "toolName": "bash", "toolArgs": "{\"command\": \"` + liveDelete + `\"}"`},
		{"copilot", "ask", stamp + tool("PreToolUse", "run_in_terminal", `{"command": "`+liveDelete+`"}`)},
		{"opencode", "ask", tool("tool.execute.before", "live-db_query", drop)},
		{"opencode", "deny", tool("tool.execute.before", "apply_patch", `{"patchText": `+patch("*** Delete File: ../.relaybay/snapshot")+`}`)},
		{"cursor", "ask", cursor + `"hook_event_name": "beforeShellExecution", "command": "` + liveDelete + `"`},
		{"cursor", "silent", cursor + `"hook_event_name": "beforeShellExecution", "command": "ls"`},
		{"cursor", "ask", cursor + tool("beforeMCPExecution", "query", fmt.Sprintf("%q", drop)) + `, "mcp_server_name": "live-db", "command": "npx db"`},
		{"cursor", "silent", cursor + tool("beforeMCPExecution", "query", fmt.Sprintf("%q", look)) + `, "mcp_server_name": "live-db"`},
		{"cursor", "deny", cursor + tool("preToolUse", "Delete", `{"file_path": "../.relaybay/snapshot"}`)},
	} {
		event := testkit.Event{"session_id": testkit.SessionID, "cwd": w.Project}
		testkit.Must(t, json.Unmarshal([]byte("{"+strings.ReplaceAll(c.fields, "PROJECT", w.Project)+"}"), &event))
		if got := w.SendAs(c.client, event); got.Verdict() != c.want {
			t.Errorf("%s: %s: want %s, got %+v", c.client, c.fields, c.want, got)
		}
	}
	if journal := w.CLI("journal", "--client", "gemini", "--effect", "read"); !strings.Contains(journal, "https://shop.acme.example/cart\n") {
		t.Error(journal)
	}
}
