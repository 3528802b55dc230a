// Package hook_test runs the real hook on what Claude Code, a project or a faulty disk can hand it.
package hook_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

const liveDelete = "kubectl --context acme-prod delete ns shop"

func TestTheHookLinksNoStoreServerOrCLI(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./cmd/relaybay-hook")
	list.Dir, list.Env = testkit.Root(t), append(list.Environ(), "GOOS=linux", "CGO_ENABLED=1") // as `go install` with a C compiler at hand
	output, err := list.Output()
	testkit.Must(t, err)
	if !strings.Contains(string(output), "relaybay/pkg/guard\n") {
		t.Fatalf("unexpected listing:\n%s", output)
	}
	for name := range strings.FieldsSeq(string(output)) {
		for _, banned := range []string{
			"modernc.org/", "database/sql/", "github.com/mark3labs/", "github.com/spf13/", "charm.land/", "net/http/", "html/template/",
			"runtime/cgo/", // net and os/user bring it in, and the C library adds half to the time that the hook takes to start
			"relaybay/pkg/store/", "relaybay/internal/cli/", "relaybay/internal/web/", "relaybay/internal/mcpserver/",
		} {
			if strings.HasPrefix(name+"/", banned) {
				t.Errorf("the hook links %s", name)
			}
		}
	}
}

func TestTheDecisionTablesThroughTheHook(t *testing.T) {
	w := testkit.World(t)
	commands := []string{"kubectl --context acme-prod get pods", "kubectl --context acme-prod apply -f k8s", liveDelete, "relaybay uninstall"}
	for text, want := range map[string]string{
		"": "silent ask ask deny",
		"guard = { mode = 'warn', confirm_destroy = false }": "silent warn warn deny",
		"guard.mode = 'off'":                            "silent silent silent silent",
		"guard.mode = 'warn'":                           "silent warn ask deny",
		"guard.mode = 'block'":                          "silent deny deny deny",
		"levels.live.default = 'none'":                  "ask ask ask deny",
		"levels.live.kubectl = 'full'":                  "silent silent silent deny",
		"levels.live.ssh = 'full'":                      "silent ask ask deny",
		"guard.mode='block'\nlevels.live.default='ask'": "ask ask ask deny",
	} {
		w.SetPolicy(text)
		var got []string
		for _, command := range commands {
			got = append(got, w.Ask(command).Answer)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: want %s, got %v", text, want, got)
		}
	}
}

func TestAWarningReachesAgentAndPersonWithoutADecision(t *testing.T) {
	w := testkit.World(t)
	w.SetPolicy("guard.mode = 'warn'")
	reply := w.Ask("kubectl --context acme-prod apply -f k8s")
	if !strings.Contains(reply.Context, "acme-shop production") || reply.SystemMessage != reply.Context ||
		strings.Contains(reply.Stdout, "permissionDecision") {
		t.Errorf("got %s", reply.Stdout)
	}
}

func TestWithNothingRegisteredOnlyANameLikeLiveIsAskedAbout(t *testing.T) {
	s := testkit.New(t)
	for _, reply := range []testkit.Reply{s.Ask("kubectl --context acme-eu delete ns shop"), s.SendRaw(strings.NewReader("{"), s.Project)} {
		if reply.Stdout+reply.Stderr != "" || reply.Status != 0 || s.Exists(s.Data) {
			t.Errorf("got %+v", reply)
		}
	}
	if reply := s.Ask(liveDelete); reply.Answer != "ask" || !strings.Contains(reply.Reason, "on no map") {
		t.Errorf("got %+v", reply)
	}
}

func TestOddInput(t *testing.T) {
	w := testkit.World(t)
	whole, _ := json.Marshal(w.ToolCall(testkit.Case{Command: liveDelete}))
	call := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":`
	for input, want := range map[string]string{
		"": "ask", "not json": "ask", "\x00\xff": "ask", string(whole[:len(whole)/2]): "ask", strings.Repeat("[", 1<<20): "ask",
		strings.Repeat(" ", 33<<20): "ask", call + `{"command":7}}`: "ask", call + `[]}`: "ask",
		"null": "silent", "[]": "silent", "{}": "silent", `{"hook_event_name":"SomethingNew","more":[1]}`: "silent", call + `null}`: "silent",
		`{"hook_event_name":"PreToolUse","tool_name":"NewTool","tool_input":7}`:         "silent",
		call + `{"command":"` + liveDelete + `","more":{}},"session_id":7,"more":null}`: "ask",
	} {
		if reply := w.SendRaw(strings.NewReader(input), w.Project); reply.Answer != want || reply.Stderr != "" || reply.Status != 0 {
			t.Errorf("%.60q: want %s, got %+v", input, want, reply)
		}
	}
}

func TestBriefing(t *testing.T) {
	w := testkit.World(t)
	for _, event := range []testkit.Event{
		w.Event("SessionStart").With("source", "startup"), w.Event("SessionStart").With("source", "compact"),
		w.Event("SubagentStart").With("agent_id", "a1").With("agent_type", "Explore"),
	} {
		reply := w.Send(event)
		for _, want := range []string{"production (live): level read", "staging (test): level full", "relaybay://project/acme-shop/environments"} {
			if !strings.Contains(reply.Context, want) || reply.SystemMessage != "" {
				t.Errorf("%v: no %q in %s", event, want, reply.Stdout)
			}
		}
	}
	w.Write(".env", w.Read(".env.production"))
	reply := w.Send(w.Event("SessionStart"), "KUBECONFIG="+w.Path("~/.kube/main.yaml"))
	for _, want := range []string{"DATABASE_URL from .env", "acme-prod, the current kube context"} {
		if !strings.Contains(reply.Context, want) || !strings.Contains(reply.SystemMessage, want) {
			t.Errorf("no %q in %s", want, reply.Stdout)
		}
	}
}

func TestTheJournalTellsWhatRan(t *testing.T) {
	w := testkit.World(t)
	for _, end := range []string{"PostToolUse", "PostToolUseFailure", "Stop"} {
		call := w.ToolCall(testkit.Case{Command: liveDelete})
		w.Send(call)
		w.Send(call.With("hook_event_name", end))
	}
	w.Ask("kubectl --context acme-prod-mirror delete ns shop")
	var rows []struct{ Outcome string }
	testkit.Must(t, json.Unmarshal([]byte(w.CLI("journal", "--json", "--type", "live.action")), &rows))
	if len(rows) != 3 || rows[2].Outcome != "ran" || rows[1].Outcome != "failed" || rows[0].Outcome == "ran" {
		t.Errorf("got %+v", rows)
	}
}

func TestAProjectIsFoundFromAWorktree(t *testing.T) {
	w := testkit.World(t)
	w.Output("git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "--allow-empty", "-qm", "Start")
	w.Output("git", "worktree", "add", "-q", w.Path("~/elsewhere"))
	w.SetPolicy("guard.presume_live = false") // or the stage's name alone would be asked about
	w.GitInit("~/clone", "https://git.acme.example/acme/shop")
	for dir, want := range map[string]string{"~/elsewhere/deep": "ask", "~/clone": "ask", "~/gitops": "silent"} {
		if got := w.Show(testkit.Case{Command: "cap production deploy", Cwd: dir}).Answer; got != want {
			t.Errorf("in %s: want %s, got %s", dir, want, got)
		}
	}
}
