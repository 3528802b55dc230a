package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"relaybay/internal/node"
	"relaybay/internal/testkit"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
)

func TestAStoreFromBeforeAccountsMigratesWithNothingLost(t *testing.T) {
	current, ctx := openShop(t), t.Context()
	current.must(current.Propose(ctx, "acme-shop", "staging", map[string]any{"notes": "reset nightly"}, "so that agents know"))
	contents := func(s *node.Session) string {
		project, err := s.Project(ctx, "acme-shop")
		testkit.Must(t, err)
		proposals, err := s.Proposals(ctx, store.ProposalFilter{})
		testkit.Must(t, err)
		journal, err := s.Journal(ctx, store.Filter{})
		testkit.Must(t, err)
		return toText(project, proposals, journal)
	}
	want := contents(current.Session)

	// The same data, in a database that has only ever had the first migration.
	dir := home.Dir(t.TempDir())
	script, err := os.ReadFile("migrations/0001_core.sql")
	testkit.Must(t, err)
	search, err := os.ReadFile("migrations/0001_core.sqlite.sql")
	testkit.Must(t, err)
	old, err := sql.Open("sqlite", dir.Database())
	testkit.Must(t, err)
	copying := fmt.Sprintf("%s%s; PRAGMA user_version = 1;  ATTACH '%s' AS source;", script, search, current.dir.Database())
	old.SetMaxOpenConns(1) // an attached database belongs to one connection
	current.must(old.ExecContext(ctx, copying))
	for table := range strings.FieldsSeq("projects environments entries proposals journal_streams journal") {
		var columns string
		testkit.Must(t, old.QueryRowContext(ctx, "SELECT group_concat(name) FROM pragma_table_info(?, 'main')", table).Scan(&columns))
		current.must(old.ExecContext(ctx, fmt.Sprintf("INSERT INTO main.%[1]s SELECT %[2]s FROM source.%[1]s", table, columns)))
	}
	testkit.Must(t, old.Close())

	migrated, err := node.Open(ctx, dir)
	testkit.Must(t, err)
	defer migrated.Close()
	s := migrated.As(store.Identity{Door: store.DoorCLI})
	if got := contents(s); got != want || !strings.Contains(got, "reset nightly") {
		t.Errorf("after the migration:\n%s\nwant:\n%s", got, want)
	}
	if me, err := s.Me(ctx); err != nil || me.Name == "" || !me.TenantAdmin {
		t.Errorf("the OS user is %+v, %v; want a named tenant admin", me, err)
	}
}
