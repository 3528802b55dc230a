//go:build unix

package faults_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func removeStore(s *testkit.Sandbox) {
	s.T.Helper()
	files, err := filepath.Glob(data(s, "relaybay.db*"))
	testkit.Must(s.T, err)
	for _, file := range files {
		testkit.Must(s.T, os.Remove(file))
	}
}

// refused runs a command that must fail, and gives what it said.
func refused(s *testkit.Sandbox, args ...string) string {
	s.T.Helper()
	result := s.Run("relaybay", args...)
	if result.Status == 0 {
		s.T.Errorf("relaybay %s succeeded: %s", strings.Join(args, " "), result.Stdout)
	}
	return result.Stderr
}

// blocking gives a sandbox that denies changes to the context live-N. Its file is gone, so only the store can know that.
func blocking(t *testing.T, n int) *testkit.Sandbox {
	t.Helper()
	s := testkit.New(t)
	register(s, n)
	s.SetPolicy("# Agreed in March.\nguard.mode = 'block'\n")
	return s
}

func register(s *testkit.Sandbox, n int) {
	s.T.Helper()
	s.Write("relaybay.toml", generation(n))
	s.CLI("apply", "--yes")
	testkit.Must(s.T, os.Remove(s.Path("relaybay.toml")))
}

// notOnTheMap requires that a context is not one of a registered environment's, which a policy of block would deny.
func notOnTheMap(s *testkit.Sandbox, n int) {
	s.T.Helper()
	if reply := s.Ask(deleteIn(n)); reply.Answer == "deny" || strings.Contains(reply.Reason, cannotJudge) {
		s.T.Errorf("live-%d: %+v", n, reply)
	}
}

func TestASnapshotOutlivesItsStoreUntilAPersonResets(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*testkit.Sandbox){
		"deleted": removeStore,
		"emptied": func(s *testkit.Sandbox) { removeStore(s); s.Write(data(s, "relaybay.db"), "") },
		"swapped for a new one": func(s *testkit.Sandbox) {
			other := testkit.New(s.T)
			other.CLI("project", "list")
			removeStore(s)
			s.Write(data(s, "relaybay.db"), other.Read(data(other, "relaybay.db")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := blocking(t, 1)
			judged(s, deleteIn(1), "deny")
			holds(t, refused(s, "reset", "--yes"), "in order")
			lose(s)
			holds(t, refused(s, "policy", "set", "guard.confirm_destroy", "true", "--yes"), "relaybay restore", "relaybay reset")
			_, err := s.MCP().Try("project_snapshot", nil)
			holds(t, fmt.Sprint(err), "relaybay restore")
			judged(s, deleteIn(1), "deny")

			holds(t, refused(s, "reset"), "--yes")
			judged(s, deleteIn(1), "deny")
			s.CLI("reset", "--yes")
			notOnTheMap(s, 1)
			register(s, 2)
			judged(s, deleteIn(2), "deny")
		})
	}
}

func TestASnapshotThatCannotBeReadIsNotTakenForNone(t *testing.T) {
	t.Parallel()
	s := blocking(t, 1)
	judged(s, deleteIn(1), "deny")
	removeStore(s)
	s.Write(data(s, "snapshot"), strings.ReplaceAll(s.Read(data(s, "snapshot")), "live-1", "live-X"))
	for range 2 {
		reply := s.Ask(deleteIn(1))
		holds(t, reply.Answer+reply.Reason, "ask", "relaybay restore")
	}
}

func TestAServerThatOutlivesItsStoreWorksOnTheNewOne(t *testing.T) {
	t.Parallel()
	for name, replace := range map[string]func(s *testkit.Sandbox, backup string){
		"restored": func(s *testkit.Sandbox, backup string) { s.CLI("restore", "--yes", backup) },
		"copied in by hand": func(s *testkit.Sandbox, backup string) {
			removeStore(s)
			s.Write(data(s, "relaybay.db"), s.Read(backup))
		},
		"made again": func(s *testkit.Sandbox, _ string) {
			testkit.Must(s.T, os.RemoveAll(s.Data))
			register(s, 2)
			s.SetPolicy("guard.mode = 'block'")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := blocking(t, 2)
			s.CLI("backup", "two.db")
			register(s, 1)
			s.Setenv("CLAUDE_CODE_SESSION_ID", testkit.SessionID)
			server := s.MCP()
			server.Call("project_snapshot", nil)
			replace(s, s.Path("two.db"))

			s.SetPolicy("guard.mode = 'block' # an edit, which has the server publish")
			server.Call("command_check", map[string]any{"command": "ls"})
			server.Call("environment_propose", map[string]any{"environment": "production", "change": map[string]any{"notes": "n"}, "reason": "afterwards"})
			judged(s, deleteIn(2), "deny")
			notOnTheMap(s, 1)
			holds(t, s.CLI("inbox", "list"), "afterwards")
		})
	}
}

func TestAGoodEditThatOnlyTheDashboardHasSeenOutlastsATypo(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	jar, err := cookiejar.New(nil)
	testkit.Must(t, err)
	link := s.Dashboard().Link
	s.SetPolicy("guard.mode = 'block'")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	testkit.Must(t, err)
	page, err := (&http.Client{Jar: jar}).Do(request)
	testkit.Must(t, err)
	text, err := io.ReadAll(page.Body)
	testkit.Must(t, errors.Join(err, page.Body.Close()))
	holds(t, string(text), "acme-shop", "block")

	s.SetPolicy("guard.mode = 'block")
	judged(s, changeOnLive, "deny")
}

func TestAHookThatFindsNoHomeSaysSo(t *testing.T) {
	t.Parallel()
	s := blocking(t, 1)
	s.Setenv("TMPDIR", t.TempDir())
	s.CLI("install", "--yes", "--client", "claude")
	judged(s, deleteIn(1), "deny")
	testkit.Must(t, os.RemoveAll(s.Data))
	holds(t, s.Ask("ls").SystemMessage, "no project is guarded", s.Data)
	if again := s.Ask("ls"); again.Stdout != "" {
		t.Errorf("it was said twice in one session: %s", again.Stdout)
	}
	holds(t, s.Send(s.Event("SessionStart")).SystemMessage, "no project is guarded")
}
