//go:build unix

package faults_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/home"
	"relaybay/pkg/spool"
)

// killer sends SIGKILL at seeded random moments. Its window follows how long the command takes on this machine,
// so that most runs die part of the way through and some finish.
type killer struct {
	s      *testkit.Sandbox
	random *rand.Rand
	window time.Duration
	kills  int
}

func newKiller(s *testkit.Sandbox) *killer {
	k := &killer{s: s, random: rand.New(rand.NewPCG(7, 9)), window: 15 * time.Millisecond}
	s.T.Cleanup(func() {
		if k.kills == 0 {
			s.T.Error("no run was killed")
		}
	})
	return k
}

// run reports whether the command finished, and so was acknowledged.
func (k *killer) run(args ...string) bool {
	cmd := k.s.Command("relaybay", args...)
	var said strings.Builder
	cmd.Stderr = &said
	testkit.Must(k.s.T, cmd.Start())
	timer := time.AfterFunc(k.window/4+time.Duration(k.random.Int64N(int64(k.window))), func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	if err := cmd.Wait(); err == nil {
		k.window = k.window * 8 / 10
		return true
	}
	if cmd.ProcessState.Exited() {
		k.s.T.Fatalf("%v failed after an earlier kill: %s", args, &said)
	}
	k.kills, k.window = k.kills+1, k.window*11/10
	return false
}

func TestKillDuringApplyAndPublishing(t *testing.T) {
	s := testkit.New(t)
	s.Write("relaybay.toml", generation(0))
	s.CLI("apply")
	s.CLI("policy", "set", "guard.mode", "block") // what is stored is denied, and what only the file says is asked about
	k, stored, applies := newKiller(s), 0, 1
	for n := 1; n <= 60; n++ {
		s.Write("relaybay.toml", generation(n))
		acknowledged := k.run("apply", "--yes")
		if n%3 == 0 {
			k.run("sync") // the repair can die too
		}
		// The hook goes first, so that no other command mends anything for it.
		next, last := s.Ask(deleteIn(n)), s.Ask(deleteIn(stored))
		applied := strings.Contains(s.CLI("export"), fmt.Sprintf(`"live-%d"`, n))
		if acknowledged && !applied || (next.Answer == "deny") != applied || (last.Answer == "deny") == applied ||
			strings.Contains(next.Reason+last.Reason, cannotJudge) {
			t.Fatalf("round %d: acknowledged %v, stored %v; the new context got %+v, the old one %+v", n, acknowledged, applied, next, last)
		}
		if applied {
			stored, applies = n, applies+1
		}
	}
	if got := strings.Count(s.CLI("journal", "--json", "--limit", "0"), `"map.change"`); got != applies {
		t.Errorf("%d applies were stored and %d journalled", applies, got)
	}
}

func TestKillDuringPolicySet(t *testing.T) {
	s := testkit.World(t)
	s.SetPolicy("# mine\n[guard]\nmode = \"ask\"\n")
	k, verdicts := newKiller(s), map[string]string{"ask": "ask", "block": "deny"}
	for n := range 40 {
		mode := []string{"block", "ask"}[n%2]
		acknowledged := k.run("policy", "set", "guard.mode", mode, "--yes")
		text := s.Read(data(s, "policy.toml"))
		written := strings.TrimSuffix(strings.TrimPrefix(text, "# mine\n[guard]\nmode = \""), "\"\n")
		if verdicts[written] == "" || acknowledged && written != mode {
			t.Fatalf("acknowledged %v, and policy.toml holds %q", acknowledged, text)
		}
		judged(s, changeOnLive, verdicts[written])
	}
}

func TestKillDuringMigration(t *testing.T) {
	s := testkit.New(t)
	s.Write("relaybay.toml", generation(0))
	k := newKiller(s)
	for range 30 {
		testkit.Must(t, os.RemoveAll(s.Data))
		k.run("project", "list")
		judged(s, "ls", "silent")
		s.CLI("apply")
		judged(s, deleteIn(0), "ask")
	}
}

func TestKillDuringIntake(t *testing.T) {
	const rounds, each = 50, 20
	s := testkit.World(t)
	k := newKiller(s)
	for round := range rounds {
		for i := range each {
			_, err := spool.Append(home.Dir(s.Data), spool.Event{Type: spool.LiveAction, At: time.Now(), Command: spooled.Text(fmt.Sprint(round, " ", i))})
			testkit.Must(t, err)
		}
		k.run("sync", "--spool")
	}
	eachOnce(s, rounds*each)
}

func TestABatchThatOutlivesItsIntakeIsNotDoubled(t *testing.T) {
	s := testkit.World(t)
	s.Ask(deleteOnLive)
	batch := s.Read(data(s, "spool"))
	testkit.Must(t, os.Remove(data(s, "spool")))
	for range 2 {
		s.Write(data(s, "spool.batch-1"), batch)
		eachOnce(s, 1)
	}
}
