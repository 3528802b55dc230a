package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
	"relaybay/pkg/store/postgres"
	"relaybay/pkg/store/sqldb"
)

// server is nil while the suite runs on SQLite.
var server *pgserver.Server

// TestMain runs the whole suite twice: on SQLite, and then on PostgreSQL.
func TestMain(m *testing.M) { os.Exit(runOnBoth(m)) }

func runOnBoth(m *testing.M) int {
	if status := m.Run(); status != 0 {
		return status
	}
	var err error
	if server, err = pgserver.Start("fsync=off", "max_connections=300"); err != nil {
		fmt.Println("not run on PostgreSQL:", err)
		return one(!errors.Is(err, pgserver.ErrNotInstalled) || os.Getenv("CI") != "")
	}
	defer server.Close()
	fmt.Println("on PostgreSQL:")
	return m.Run()
}

// newDatabase makes an empty database of the kind that the suite is running on. Each call of open connects to it anew.
func newDatabase(t testing.TB) (open func() *sqldb.DB) {
	t.Helper()
	if server == nil {
		return newSQLite(t)
	}
	url := server.Database(t)
	return func() *sqldb.DB {
		db, err := postgres.Open(url)
		testkit.Must(t, err)
		return db
	}
}

func newSQLite(t testing.TB) (open func() *sqldb.DB) {
	path := filepath.Join(t.TempDir(), "relaybay.db")
	testkit.Must(t, os.WriteFile(path, nil, 0o600))
	return func() *sqldb.DB {
		db, err := sqldb.OpenSQLite(path, time.Minute)
		testkit.Must(t, err)
		return db
	}
}

// openNode opens a home with a new store, until the test ends.
func openNode(t testing.TB, dir home.Dir) *node.Node {
	t.Helper()
	testkit.Must(t, os.MkdirAll(string(dir), 0o700))
	opened, err := node.OpenOn(t.Context(), dir, newDatabase(t)(), time.Minute)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, opened.Close()) })
	return opened
}

// openServer opens a store as a team server does, until the test ends.
func openServer(t testing.TB, db *sqldb.DB) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), db, store.NoMachine{})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, opened.Close()) })
	return opened
}
