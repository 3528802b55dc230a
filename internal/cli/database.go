package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/pkg/store"
	"relaybay/pkg/store/postgres"
)

// databaseVariable names a team's PostgreSQL. Whoever can connect to it is its owner, as the OS user is of a home's store.
const databaseVariable = "RELAYBAY_DATABASE_URL"

func (a *app) withDatabase(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&a.databaseURL, "database", "", "the `URL` of a team's PostgreSQL (default: $"+databaseVariable+
		", or else this machine's store)")
	return command
}

// namedDatabase gives the URL of the database to work on, or "" for this machine's store.
func (a *app) namedDatabase() string {
	return strings.TrimSpace(cmp.Or(a.databaseURL, os.Getenv(databaseVariable)))
}

// openDatabase opens the store in the named database, which belongs to no machine.
func (a *app) openDatabase(ctx context.Context) (*store.Store, error) {
	if a.database != nil {
		return a.database, nil
	}
	db, err := postgres.Open(a.namedDatabase())
	if err == nil {
		a.database, err = store.Open(ctx, db, store.NoMachine{})
	}
	return a.database, err
}

// aboutThisMachine reports whether a command needs this machine's home, and so has no use for a named database.
func aboutThisMachine(command *cobra.Command) bool {
	return slices.Contains([]string{"init", "doctor", "audit", "install", "uninstall", "check", "ui", "join", "leave", "spawn", "attach", "supervise"},
		command.Name())
}
