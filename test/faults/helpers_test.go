//go:build unix

// Package faults_test breaks the store in the ways that real machines do, and watches the real programs.
package faults_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	_ "modernc.org/sqlite"

	"relaybay/internal/testkit"
)

const (
	deleteOnLive = "kubectl --context acme-prod delete ns shop"
	changeOnLive = "kubectl --context acme-prod apply -f k8s/"
	cannotJudge  = "cannot judge"
)

// judged requires a real verdict, and not the ask of a hook that could not judge.
func judged(s *testkit.Sandbox, command, want string) testkit.Reply {
	s.T.Helper()
	reply := s.Ask(command)
	if reply.Answer != want || strings.Contains(reply.Reason, cannotJudge) {
		s.T.Errorf("%s: want %s, got %s: %s%s", command, want, reply.Answer, reply.Stdout, reply.Stderr)
	}
	return reply
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("expected %q in: %s", part, text)
		}
	}
}

// journalled counts the journal's live actions by command.
func journalled(s *testkit.Sandbox) map[string]int {
	s.T.Helper()
	var events []struct{ Command string }
	testkit.Must(s.T, json.Unmarshal([]byte(s.CLI("journal", "--json", "--limit", "0", "--type", "live.action")), &events))
	counts := map[string]int{}
	for _, event := range events {
		counts[event.Command]++
	}
	return counts
}

func eachOnce(s *testkit.Sandbox, want int) {
	s.T.Helper()
	counts := journalled(s)
	for command, count := range counts {
		if count != 1 {
			s.T.Fatalf("%s is in the journal %d times", command, count)
		}
	}
	if len(counts) != want {
		s.T.Errorf("the journal holds %d of %d calls", len(counts), want)
	}
}

// generation is a project file whose one live context bears a number.
func generation(n int) string {
	return fmt.Sprintf("project.slug = 'acme-shop'\nenvironment = [{ name = 'production', kind = 'live', kubectl = [{ context = 'live-%d' }] }]\n", n)
}

func deleteIn(n int) string { return fmt.Sprintf("kubectl --context live-%d delete ns shop", n) }

func data(s *testkit.Sandbox, name string) string { return filepath.Join(s.Data, name) }

// database opens the store as another program would.
func database(s *testkit.Sandbox) *sql.DB {
	s.T.Helper()
	db, err := sql.Open("sqlite", data(s, "relaybay.db"))
	testkit.Must(s.T, err)
	db.SetMaxOpenConns(1)
	s.T.Cleanup(func() { _ = db.Close() })
	return db
}

// inParallel calls work for 0 to count-1, so many at a time.
func inParallel(count, atOnce int, work func(i int)) {
	var running sync.WaitGroup
	for first := range atOnce {
		running.Go(func() {
			for i := first; i < count; i += atOnce {
				work(i)
			}
		})
	}
	running.Wait()
}
