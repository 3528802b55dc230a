package store_test

import (
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
	"relaybay/pkg/store/migrations"
	"relaybay/pkg/store/sqldb"
)

func TestAStoreFromBeforeAccountsMigratesWithNothingLost(t *testing.T) {
	open, ctx := newDatabase(t), t.Context()
	old := open()
	testkit.Must(t, old.Migrate(ctx, migrations.Scripts, migrations.Steps()[:1]))
	testkit.Must(t, old.Write(ctx, func(tx *sqldb.Tx) error {
		for _, statement := range []string{
			`INSERT INTO projects VALUES (7, 'shop', 'The shop', '/src/shop', '', '{}', 1, 1000, 'ana')`,
			`INSERT INTO environments VALUES (3, 7, 0, 'production', 'live', '', 'reset never', '', 'null', 1, 1000, 'ana')`,
			`INSERT INTO entries VALUES (3, 0, 'hosts', '"db.example"', 1000, 'ana')`,
			`INSERT INTO journal_streams VALUES (1, 'shop', 'production', 'live.action', 'deny', 'destroy')`,
			`INSERT INTO journal VALUES (5, 1, 2000, 'shop', 0, '', 's', '', 't', 'blocked', '{"command":"dropdb shop"}')`,
		} {
			if err := tx.Exec(statement); err != nil {
				return err
			}
		}
		return tx.Commit()
	}))
	testkit.Must(t, old.Close())

	s := openServer(t, open()).As(store.Identity{Door: store.DoorCLI})
	testkit.Must(t, s.AddAccount(ctx, "bo", 0))
	project, err := s.Project(ctx, "shop")
	testkit.Must(t, err)
	if env := project.Environments[0]; project.Name != "The shop" || env.Notes != "reset never" || env.Hosts[0] != "db.example" {
		t.Errorf("after the migration: %s", toText(project))
	}
	page, err := s.Journal(ctx, store.Filter{})
	if err != nil || len(page.Events) != 2 || page.Events[0].ID != 6 || page.Events[1].Command != "dropdb shop" {
		t.Errorf("the journal holds %s, %v", toText(page), err)
	}
	if me, err := s.Me(ctx); err != nil || me.Name == "" || !me.TenantAdmin {
		t.Errorf("the OS user is %+v, %v; want a named tenant admin", me, err)
	}
}
