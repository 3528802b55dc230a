// Package team tests a team server and the machines that join it, through the real programs.
package team

import (
	"encoding/json"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/store"
)

const (
	restart = "kubectl --context acme-prod rollout restart deployment/web"
	look    = "kubectl --context acme-prod get pods"
)

// onBoth runs a test with a server on each kind of database.
func onBoth(t *testing.T, test func(*testing.T, *testkit.Team)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, testkit.NewTeam(t, ""))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, testkit.NewTeam(t, pgserver.ForTest(t).Database(t)))
	})
}

func onSQLite(t *testing.T) *testkit.Team {
	t.Parallel()
	return testkit.NewTeam(t, "")
}

func join(team *testkit.Team, login, role string) *testkit.Laptop {
	team.T.Helper()
	return testkit.Join(team.T, team.URL, login+"-laptop", team.AddPerson(login, role))
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// refused runs a command that must fail, and checks what it says.
func refused(s *testkit.Sandbox, saying string, args ...string) {
	s.T.Helper()
	if result := s.Run("relaybay", args...); result.Status != 1 || !strings.Contains(result.Stderr, saying) {
		s.T.Errorf("%v should be refused with %q: %+v", args, saying, result)
	}
}

func answers(l *testkit.Laptop, command, want string) testkit.Reply {
	l.T.Helper()
	reply := l.Ask(command)
	if reply.Answer != want {
		l.T.Fatalf("%s got %s, not %s: %+v", command, reply.Answer, want, reply)
	}
	return reply
}

// comesToAnswer waits until a change has reached a machine's hook.
func comesToAnswer(l *testkit.Laptop, what, command, want string) {
	l.T.Helper()
	took := testkit.Eventually(l.T, what+" has reached the machine", func() bool { return l.Ask(command).Answer == want })
	l.T.Logf("%s reached the machine in %v", what, took)
}

func decoded[T any](s *testkit.Sandbox, args ...string) (value T) {
	s.T.Helper()
	testkit.Must(s.T, json.Unmarshal([]byte(s.CLI(append(args, "--json")...)), &value))
	return value
}

func journal(s *testkit.Sandbox, flags ...string) []store.Event {
	s.T.Helper()
	return decoded[[]store.Event](s, append([]string{"journal", "--limit", "0"}, flags...)...)
}

// timesJournalled counts the events of each command.
func timesJournalled(s *testkit.Sandbox, flags ...string) map[string]int {
	s.T.Helper()
	times := map[string]int{}
	for _, event := range journal(s, flags...) {
		if event.Type == store.LiveAction {
			times[event.Command]++
		}
	}
	return times
}
