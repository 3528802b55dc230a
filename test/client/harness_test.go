//go:build client

// Package client drives the real coding agents against a scripted model on loopback. Run it with `make test-client`.
package client

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
)

const patience = 90 * time.Second

// Rig is a sandbox whose `claude` is the real client, tied to a scripted model, and whose `kubectl` only keeps a log.
type Rig struct {
	*testkit.Sandbox
	*Model
	modelURL string
}

// realClient gives a client's program. They all lie beside the `claude` that RELAYBAY_TEST_CLIENT names.
func realClient(t testing.TB, name string) string {
	t.Helper()
	claude := os.Getenv("RELAYBAY_TEST_CLIENT")
	if claude == "" {
		t.Fatal("RELAYBAY_TEST_CLIENT is not set: run these tests with `make test-client`")
	}
	return filepath.Join(filepath.Dir(claude), name)
}

// NewRig adds the client to a sandbox. It is put on the PATH, so relaybay can start it as well as a test can.
func NewRig(t *testing.T, s *testkit.Sandbox) *Rig {
	t.Helper()
	client := realClient(t, "claude")
	model := &Model{scripts: map[string][]*Turn{}, calls: map[string]*Turn{}, heard: map[string]string{}}
	server := httptest.NewServer(model)
	t.Cleanup(func() {
		server.CloseClientConnections() // a turn may still be held
		server.Close()
	})
	// The settings sit in the wrapper, so they hold whoever starts the client. The model is its proxy too, and
	// refuses to be one, so nothing leaves this machine.
	s.StandIn("claude", fmt.Sprintf(`export ANTHROPIC_BASE_URL=%[1]s HTTPS_PROXY=%[1]s HTTP_PROXY=%[1]s NO_PROXY=127.0.0.1
export ANTHROPIC_API_KEY=made-up-key CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
export CLAUDE_CODE_TMPDIR="$HOME" XDG_RUNTIME_DIR="$HOME" SHELL='%[2]s/bash'
exec '%[3]s' "$@"`, server.URL, s.Tools, client))
	s.StandIn("kubectl", `echo "$*" >>"$HOME/kubectl.log"; echo "stand-in kubectl ran: $*"`)
	return &Rig{s, model, server.URL}
}

// Claude runs `claude -p` in a folder until it ends, with Bash and relaybay's MCP tools allowed.
func (r *Rig) Claude(folder, prompt string, args ...string) testkit.Result {
	r.T.Helper()
	client := r.Command("claude", append([]string{"-p", prompt, "--allowedTools", "Bash,mcp__relaybay"}, args...)...)
	client.Dir = r.Path(folder)
	result := testkit.Finish(client)
	if result.Status != 0 {
		r.T.Fatalf("the client ended with status %d\n%s%s", result.Status, result.Stdout, result.Stderr)
	}
	return result
}

// KubectlRuns gives the arguments of each run of the stand-in kubectl.
func (r *Rig) KubectlRuns() []string {
	r.T.Helper()
	if !r.Exists("~/kubectl.log") {
		return nil
	}
	return strings.Split(strings.TrimSpace(r.Read("~/kubectl.log")), "\n")
}

// Await waits until the client asks for a turn.
func (r *Rig) Await(turn *Turn) {
	r.T.Helper()
	select {
	case <-turn.Reached():
	case <-time.After(patience):
		r.T.Fatalf("the client never asked for the turn %s %v%s", turn.tool, turn.input, turn.text)
	}
}

// Eventually waits until a condition holds.
func (r *Rig) Eventually(what string, holds func() bool) {
	r.T.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.T.Fatalf("gave up waiting until %s", what)
		}
	}
}
