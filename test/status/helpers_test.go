// Package status tests, through the real programs, that live is guarded or the person is told, and the audit of past calls.
package status

import (
	"encoding/json"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

const (
	origin = "git@git.acme.example:acme/till.git"

	// No name here holds a word such as prod, so only a map can make it live.
	tillMap = `[project]
slug = "till"

[[environment]]
name = "rehearsal"
kind = "test"
stages = ["green"]
database = [{ host = "rehearsal.acme.example" }]

[[environment]]
name = "customers"
kind = "live"
stages = ["blue"]
paths = ["infra/main"]
hosts = ["till.acme.example"]
`
	// tillMap ends in the live environment, so a key can be added to it.
	ledgerEntry = `database = [{ type = "postgres", host = "ledger.acme.example", name = "ledger" }]` + "\n"

	dropLedger  = "psql -h ledger.acme.example ledger -c 'DROP TABLE entries'"
	removeStage = "serverless remove --stage blue"
	destroyPath = "cd infra/main && terraform destroy -auto-approve"
)

// newTill makes a repository with tillMap committed and not applied.
func newTill(t testing.TB) *testkit.Sandbox {
	t.Helper()
	s := testkit.New(t)
	s.Write("~/.gitconfig", "[user]\nname = t\nemail = t@example.org\n")
	s.GitInit(".", origin)
	s.Write("relaybay.toml", tillMap)
	s.Write("infra/main/main.tf", "")
	commit(s, ".")
	return s
}

// guardedTill is newTill with the map applied and the hook installed.
func guardedTill(t testing.TB) *testkit.Sandbox {
	t.Helper()
	s := newTill(t)
	s.CLI("apply", "--yes")
	s.CLI("install", "--client", "claude")
	return s
}

func git(s *testkit.Sandbox, folder string, args ...string) {
	s.T.Helper()
	s.Output("git", append([]string{"-C", s.Path(folder)}, args...)...)
}

func commit(s *testkit.Sandbox, folder string) {
	s.T.Helper()
	git(s, folder, "add", "-A")
	git(s, folder, "commit", "-qm", "Change")
}

func cliIn(s *testkit.Sandbox, folder string, args ...string) testkit.Result {
	command := s.Command("relaybay", args...)
	command.Dir = s.Path(folder)
	return testkit.Finish(command)
}

func mustIn(s *testkit.Sandbox, folder string, args ...string) string {
	s.T.Helper()
	result := cliIn(s, folder, args...)
	if result.Status != 0 {
		s.T.Fatalf("in %s, relaybay %s: status %d\n%s%s", folder, strings.Join(args, " "), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func wantAnswer(s *testkit.Sandbox, folder, command, want string) testkit.Reply {
	s.T.Helper()
	reply := s.Show(testkit.Case{Command: command, Cwd: folder})
	if reply.Answer != want {
		s.T.Errorf("in %s, %s: want %s, got %s %s", folder, command, want, reply.Answer, reply.Stdout)
	}
	return reply
}

// startSession gives what the hook says when a session starts in a folder.
func startSession(s *testkit.Sandbox, folder string) testkit.Reply {
	return s.Send(s.Event("SessionStart").With("source", "startup").With("cwd", s.Path(folder)))
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}
