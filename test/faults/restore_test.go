//go:build unix

package faults_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
)

// everything gives what the commands show of a store, but for the event of a restore.
func everything(s *testkit.Sandbox) string {
	s.T.Helper()
	var text string
	for _, command := range []string{
		"export -p acme-shop", "env list -p acme-shop --json", "account list --json", "grant list --json", "group list --json", "inbox list --json",
		"agent list --json", "journal --json --type live.action", "journal --json --type map.change", "journal --json --search ns",
	} {
		text += s.CLI(strings.Fields(command)...)
	}
	return text
}

func TestABackupMovesWholeToPostgreSQLAndBack(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	s.SetPolicy("# Agreed in March.\nguard.mode = 'block'\n")
	judged(s, deleteOnLive, "deny")
	s.MCP().Call("environment_propose", map[string]any{"environment": "local", "change": map[string]any{"notes": "n"}, "reason": "r"})
	for _, command := range []string{"account add ana", "group add ops ana", "grant add relaybay-viewer --group ops", "account add gone", "account rm gone --yes"} {
		s.CLI(strings.Fields(command)...)
	}
	want := everything(s)
	s.CLI("backup", "one.db")
	backup := s.Read("one.db")

	team := testkit.New(t)
	url := pgserver.ForTest(t).Database(t)
	team.CLI("restore", s.Path("one.db"), "--database", url)
	team.Setenv("RELAYBAY_DATABASE_URL", url)
	holds(t, refused(team, "restore", "--yes", s.Path("one.db")), "empty database")
	holds(t, team.CLI("policy", "show"), "block")
	if got := everything(team); got != want {
		t.Errorf("on PostgreSQL:\n%s\nwant:\n%s", got, want)
	}
	team.CLI("backup", "two.db")
	if team.Exists(team.Data) || s.Read("one.db") != backup {
		t.Error("working on a database made a home, or restoring changed the backup")
	}

	fresh := testkit.New(t)
	fresh.CLI("restore", team.Path("two.db"))
	if got := everything(fresh); got != want {
		t.Errorf("back on SQLite:\n%s\nwant:\n%s", got, want)
	}
	judged(fresh, deleteOnLive, "deny")
	for _, restored := range []*testkit.Sandbox{team, fresh} {
		restored.CLI("account", "add", "new")
		holds(t, restored.CLI("account", "list", "--json"), `"id": 4`) // not that of the removed account
	}
}

func TestRestoreMendsALostOrDamagedStore(t *testing.T) {
	t.Parallel()
	s := blocking(t, 1)
	policy := s.Read(data(s, "policy.toml"))
	s.CLI("backup", "one.db")
	for _, spoil := range []func(){
		func() { removeStore(s) },
		func() { testkit.Must(t, os.RemoveAll(s.Data)) },
		func() { s.Write(data(s, "relaybay.db"), strings.Repeat("not a database ", 500)) },
		func() {
			register(s, 2)
			s.SetPolicy("guard.mode = 'warn'")
			holds(t, refused(s, "restore", "one.db"), "--yes")
		},
	} {
		spoil()
		s.CLI("restore", "--yes", "one.db")
		judged(s, deleteIn(1), "deny")
		if got := s.Read(data(s, "policy.toml")); got != policy {
			t.Errorf("the policy came back as %q", got)
		}
	}
	// The store that was replaced last is a backup in its turn.
	kept, err := filepath.Glob(data(s, "replaced-*.db"))
	testkit.Must(t, err)
	s.CLI("restore", "--yes", kept[len(kept)-1])
	holds(t, judged(s, deleteIn(2), "ask").Reason, "acme-shop production")
}

func TestWhatIsNoBackupRestoresNothing(t *testing.T) {
	t.Parallel()
	s := blocking(t, 1)
	s.CLI("backup", "whole.db")
	whole := s.Read("whole.db")
	for _, text := range []string{"", "project.slug = 'shop'", whole[:len(whole)/2], whole[:8192] + strings.Repeat("x", len(whole)-8192)} {
		s.Write("odd.db", text)
		holds(t, refused(s, "restore", "--yes", "odd.db"), "not a backup")
	}
	holds(t, refused(s, "restore", "--yes", "missing.db"), "cannot read the backup")
	judged(s, deleteIn(1), "deny")
}

func TestAStoreThatIsNotInWALModeTakesAWriteBesideAReader(t *testing.T) {
	t.Parallel()
	s := blocking(t, 1)
	db := database(s)
	_, err := db.Exec("PRAGMA journal_mode = DELETE") // as the first release wrote its backups
	testkit.Must(t, err)
	s.CLI("project", "list")
	_, err = db.Exec("BEGIN; SELECT count(*) FROM projects")
	testkit.Must(t, err)
	register(s, 2)
}
