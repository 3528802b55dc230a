// Package agents tests agents and Access through the real programs, with a stand-in for `claude`.
package agents

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
)

// standIn keeps what it was started with under its session's id, then runs any line of its prompt that starts with "sh: ".
const standIn = `for session; do :; done
run="$HOME/runs/$session"
prompt=$(cat)
printf '%s\n' "$*" "$prompt" >>"$run.log"
printf '%s' "$RELAYBAY_TOKEN" >"$run.next" && mv "$run.next" "$run.token"
eval "$(printf '%s\n' "$prompt" | sed -n 's/^sh: //p')"`

// tenant is the sample project with people: ana and bo are members, and wes administers the workspace.
type tenant struct {
	*testkit.Sandbox
	admin, ana, bo, wes caller
}

// caller is a person or an agent, acting through the CLI.
type caller struct {
	*testkit.Sandbox
	token string
}

// alone is one person on one machine.
func alone(t *testing.T) *tenant {
	t.Helper()
	t.Parallel()
	s := testkit.World(t)
	s.StandIn("claude", standIn)
	s.Write("~/runs/.keep", "")
	w := &tenant{Sandbox: s, admin: caller{s, ""}}
	t.Cleanup(func() {
		for _, agent := range w.admin.agents() {
			if agent.Depth == 0 {
				w.admin.may("agent", "stop", agent.Slug)
			}
		}
	})
	return w
}

func team(t *testing.T) *tenant {
	t.Helper()
	w := alone(t)
	w.ana, w.bo = w.person("ana", "relaybay-member"), w.person("bo", "relaybay-member")
	w.wes = w.person("wes", "relaybay-admin")
	return w
}

// person adds an account with a role on the workspace, or with none for "".
func (w *tenant) person(login, role string) caller {
	w.T.Helper()
	w.CLI("account", "add", login)
	if role != "" {
		w.CLI("grant", "add", role, "--user", login, "--workspace", "acme-shop")
	}
	return caller{w.Sandbox, strings.TrimSuffix(w.CLI("account", "token", login), "\n")}
}

// credential gives the caller that an agent's own token makes.
func (w *tenant) credential(slug string) caller {
	w.T.Helper()
	file := "~/runs/" + w.admin.agent(slug).Session + ".token"
	w.eventually(slug+" has started", func() bool { return w.Exists(file) })
	return caller{w.Sandbox, w.Read(file)}
}

// runs gives the arguments and prompts that an agent's client has been started with, once it is idle.
func (w *tenant) runs(slug string) string {
	w.T.Helper()
	w.eventually(slug+" is idle", func() bool { return w.admin.agent(slug).State == store.Idle })
	return w.Read("~/runs/" + w.admin.agent(slug).Session + ".log")
}

// open starts a session as a person does by hand, and gives its agent's slug.
func (w *tenant) open(session string, env ...string) string {
	w.Send(w.Event("SessionStart").With("session_id", session).With("source", "startup"), env...)
	return "session-" + session[:8]
}

func (w *tenant) eventually(what string, holds func() bool) {
	w.T.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.T.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (c caller) env() string { return "RELAYBAY_TOKEN=" + c.token }

func (c caller) try(args ...string) testkit.Result {
	cmd := c.Command("relaybay", args...)
	cmd.Env = append(cmd.Env, c.env())
	return testkit.Finish(cmd)
}

func (c caller) may(args ...string) string {
	c.T.Helper()
	result := c.try(args...)
	if result.Status != 0 {
		c.T.Fatalf("relaybay %s: status %d\n%s%s", strings.Join(args, " "), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// mayNot runs a command that must be refused with a message.
func (c caller) mayNot(message string, args ...string) {
	c.T.Helper()
	if result := c.try(args...); result.Status != 1 || !strings.Contains(result.Stdout+result.Stderr, message) {
		c.T.Errorf("relaybay %s: want a refusal with %q, got status %d\n%s%s",
			strings.Join(args, " "), message, result.Status, result.Stdout, result.Stderr)
	}
}

func read[T any](c caller, args ...string) (value T) {
	c.T.Helper()
	testkit.Must(c.T, json.Unmarshal([]byte(c.may(append(args, "--json")...)), &value))
	return value
}

func (c caller) agent(slug string) store.Agent { return read[store.Agent](c, "agent", "show", slug) }
func (c caller) agents() []store.Agent         { return read[[]store.Agent](c, "agent", "list") }

func (c caller) spawn(slug string, flags ...string) store.Agent {
	c.T.Helper()
	return read[store.Agent](c, append([]string{"spawn", slug, "Begin."}, flags...)...)
}

// ask shows the hook a command of this agent's.
func (c caller) ask(command string, env ...string) testkit.Reply {
	return c.Send(c.ToolCall(testkit.Case{Command: command}), append(env, c.env())...)
}

// mcp gives this caller's MCP server.
func (c caller) mcp() tools { return tools{c.MCP(c.env()), c.T} }

type tools struct {
	*testkit.MCP
	t testing.TB
}

type args = map[string]any

func (m tools) mayNot(message, tool string, given args) {
	m.t.Helper()
	if result, err := m.Try(tool, given); err == nil || !strings.Contains(err.Error(), message) {
		m.t.Errorf("%s %v: want a refusal with %q, got %s %v", tool, given, message, result, err)
	}
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const (
	noUse      = `permission "agent.use" denied`
	liveDelete = "kubectl --context acme-prod delete ns shop"
)
