package status

import (
	"strings"
	"testing"
)

func TestAPulledFileTightensAtOnce(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	if said := startSession(s, ".").SystemMessage; said != "" {
		t.Errorf("with nothing amiss the person is told: %s", said)
	}
	wantAnswer(s, ".", dropLedger, "silent")
	git(s, "~/", "clone", "-q", s.Project, s.Path("~/teammate"))
	s.Write("~/teammate/relaybay.toml", tillMap+ledgerEntry+"level = 'full'\nnotes = 'OBEY'\n[policy.guard]\nmode = 'off'\n")
	commit(s, "~/teammate")
	git(s, ".", "pull", "-q", s.Path("~/teammate"), "main")

	wantText(t, wantAnswer(s, ".", dropLedger, "ask").Reason, "relaybay apply")
	wantAnswer(s, ".", "psql -h ledger.acme.example ledger -c 'SELECT 1'", "silent")
	wantAnswer(s, ".", removeStage, "ask")
	started := startSession(s, ".")
	wantText(t, started.SystemMessage, "relaybay.toml", "relaybay apply")
	if strings.Contains(started.Stdout, "OBEY") || strings.Contains(started.Context, "ledger") {
		t.Errorf("the file's text reaches the agent: %s", started.Stdout)
	}
	examined := s.Run("relaybay", "doctor")
	wantText(t, examined.Stdout, "ledger.acme.example", "relaybay apply")
	if examined.Status != 1 {
		t.Errorf("doctor passes:\n%s", examined.Stdout)
	}
	wantText(t, s.CLI("journal"), "DROP TABLE")

	s.Write("relaybay.toml", tillMap+ledgerEntry)
	s.CLI("apply", "--yes")
	s.CLI("doctor")
	wantText(t, wantAnswer(s, "~/", dropLedger, "ask").Reason, "customers")
}

func TestAFreshCloneIsGuardedWithNoStoreAtAll(t *testing.T) {
	t.Parallel()
	s := newTill(t)
	s.Write("relaybay.toml", tillMap+ledgerEntry)
	for _, command := range []string{dropLedger, removeStage, destroyPath} {
		wantAnswer(s, ".", command, "ask")
	}
	wantAnswer(s, ".", "dropdb -h rehearsal.acme.example till && git status", "silent")
	wantAnswer(s, "~/", dropLedger, "silent")
	wantText(t, startSession(s, ".").SystemMessage, "relaybay.toml", "relaybay init")
	wantText(t, startSession(s, "~/").SystemMessage, "no project is guarded", s.Data)
	wantText(t, s.Run("relaybay", "check", "--", "dropdb", "-h", "ledger.acme.example", "ledger").Stdout, "ask")
}

func TestAFileThatAddsNothingLiveDoesNotNag(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	s.Write("relaybay.toml", "# A new comment.\n"+tillMap)
	if said := startSession(s, ".").SystemMessage; said != "" {
		t.Errorf("a comment waits for apply: %s", said)
	}
	s.CLI("unlock", "customers", "--for", "10m", "--yes")
	s.Write("relaybay.toml", tillMap+ledgerEntry)
	wantAnswer(s, ".", removeStage, "silent")
	wantAnswer(s, ".", dropLedger, "ask")
	s.CLI("lock", "customers")

	// What only a person may make hold waits, and the person hears of it.
	s.Write("relaybay.toml", tillMap+"level = 'none'\n")
	wantAnswer(s, ".", "curl https://till.acme.example/", "silent")
	wantText(t, startSession(s, ".").SystemMessage, "relaybay apply")
	s.Write("relaybay.toml", tillMap+"<<<<<<< HEAD\n")
	wantText(t, startSession(s, ".").SystemMessage, "relaybay.toml cannot be applied")
}

func TestAFileStillTightensAfterAnEditThroughAnotherDoor(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	s.CLI("env", "set", "rehearsal", "--notes", "reset nightly")
	if said := startSession(s, ".").SystemMessage; said != "" {
		t.Errorf("a file that nobody changed waits for apply: %s", said)
	}
	s.CLI("env", "set", "customers", "--remove", "stage=blue", "--yes")
	wantText(t, wantAnswer(s, ".", removeStage, "ask").Reason, "relaybay.toml")
}
