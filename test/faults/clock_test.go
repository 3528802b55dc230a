//go:build unix

package faults_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"relaybay/internal/testkit"
)

// No test may set the machine's clock, so these move what was written by it the other way.

func unlocked(t *testing.T) *testkit.Sandbox {
	t.Helper()
	s := testkit.World(t)
	holds(t, refused(s, "unlock", "production", "--for", "30m"), "--yes")
	judged(s, changeOnLive, "ask")
	s.CLI("unlock", "production", "--for", "30m", "--yes")
	judged(s, changeOnLive, "silent")
	return s
}

// republish has the next call rebuild the snapshot after a statement.
func republish(s *testkit.Sandbox, statement string) {
	s.T.Helper()
	_, err := database(s).Exec(statement)
	testkit.Must(s.T, errors.Join(err, os.Remove(data(s, "snapshot"))))
}

func TestAnUnlockEndsWhenTheClockIsSetBackToBeforeIt(t *testing.T) {
	t.Parallel()
	s := unlocked(t)
	republish(s, "UPDATE unlocks SET ends_at = ends_at + 3600000")
	judged(s, changeOnLive, "ask")
	s.CLI("lock", "production")
	republish(s, "UPDATE unlocks SET ends_at = ends_at - 3600000")
	judged(s, changeOnLive, "ask")
}

func TestAnUnlockEndsForGoodWhenTheClockIsSetBackWithinIt(t *testing.T) {
	t.Parallel()
	s := unlocked(t)
	later := time.Now().Add(20 * time.Minute)
	testkit.Must(t, os.Chtimes(data(s, "ended-unlocks"), later, later))
	for range 2 {
		judged(s, changeOnLive, "ask")
		holds(t, s.CLI("check", changeOnLive), "ask")
	}
	s.CLI("unlock", "production", "--for", "30m", "--yes")
	judged(s, changeOnLive, "silent")
}
