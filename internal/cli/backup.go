package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

func (a *app) backupCommands() []*cobra.Command {
	return []*cobra.Command{
		a.withDatabase(&cobra.Command{
			Use: "backup FILE", Short: "Copy the store and the policy to a new file, even while they are in use",
			Example: "  relaybay backup ~/backups/relaybay.db", Args: takes(1, 1),
			RunE: func(command *cobra.Command, args []string) error { return a.backUp(command.Context(), args[0]) },
		}),
		a.withYes(a.withDatabase(&cobra.Command{
			Use: "restore FILE", Short: "Load a backup into this machine's store, or into an empty PostgreSQL database",
			Long: "Loads a backup, with its policy. On this machine it asks before it replaces a store that holds something,\n" +
				"and keeps a copy of that. A team's database must be empty.",
			Example: "  relaybay restore ~/backups/relaybay.db\n  relaybay restore relaybay.db --database postgres://relaybay@db.example.com/relaybay",
			Args:    takes(1, 1),
			RunE:    func(command *cobra.Command, args []string) error { return a.restore(command.Context(), args[0]) },
		})),
		a.withYes(&cobra.Command{
			Use: "reset", Short: "Give up a store that is lost or damaged, and start with none", Args: takes(0, 0),
			Long: "When relaybay.db is lost or damaged, its last snapshot goes on guarding. With no backup to restore,\n" +
				"this drops that snapshot, so that you can apply your projects again. policy.toml stays.",
			Example: "  relaybay reset\n  relaybay apply relaybay.toml",
			RunE:    func(command *cobra.Command, _ []string) error { return a.reset(command.Context()) },
		}),
	}
}

func (a *app) backUp(ctx context.Context, path string) error {
	from, err := a.wholeStore(ctx)
	if err != nil {
		return err
	}
	if err := from.As(node.ProcessIdentity(store.DoorCLI)).Require(ctx, access.TenantAdminister, ""); err != nil {
		return err
	}
	if a.node != nil {
		if team, _ := a.node.Team(); team != nil {
			a.warnf("this holds only what is registered on this machine; back up the team's store on its server, %s", team.Server)
		}
	}
	return a.done(node.WriteBackup(ctx, from, path), "Wrote %s.", path)
}

// wholeStore gives the store in the named database, or else this machine's with everything spooled so far.
func (a *app) wholeStore(ctx context.Context) (*store.Store, error) {
	if a.namedDatabase() != "" {
		return a.openDatabase(ctx)
	}
	if _, err := a.openHome(ctx); err != nil {
		return nil, err
	}
	_ = a.node.Sync(ctx) // a store that cannot be written is the one most in need of a copy
	return a.node.Store, nil
}

func (a *app) restore(ctx context.Context, path string) error {
	backup, err := node.OpenBackup(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = backup.Close() }()
	projects, err := backup.As(store.Identity{Door: store.DoorCLI}).Projects(ctx, "", 0)
	if err != nil {
		return err
	}
	load := a.restoreHere
	if a.namedDatabase() != "" {
		load = a.restoreIntoDatabase
	}
	return a.done(load(ctx, backup), "Restored %s and the policy from %s. Apply again any map that has changed since that backup.",
		count(len(projects), "project"), path)
}

func (a *app) restoreIntoDatabase(ctx context.Context, backup *node.Backup) error {
	database, err := a.openDatabase(ctx)
	if err != nil {
		return err
	}
	return database.Restore(ctx, backup.Store, false)
}

func (a *app) restoreHere(ctx context.Context, backup *node.Backup) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	before := mapsInForce(ctx, dir)
	kept, err := node.Restore(ctx, dir, backup, node.ProcessIdentity(store.DoorCLI), func() error {
		a.printf("The store in %s is not empty. Restoring replaces its maps, policy, journal and accounts.\n", dir)
		return a.confirm("Replace it?")
	})
	a.printKept(kept)
	if err == nil {
		a.printNoLongerGuarded(before, mapsInForce(ctx, dir))
	}
	return err
}

// mapsInForce gives each project by its slug. Where the snapshot cannot be read, no map is in force.
func mapsInForce(ctx context.Context, dir home.Dir) map[string]*policy.Project {
	projects := map[string]*policy.Project{}
	if snap, err := node.ReadSnapshot(ctx, dir); err == nil {
		defer snap.Close()
		for _, slug := range snap.Slugs() {
			projects[slug] = snap.Map(slug)
		}
	}
	return projects
}

// printNoLongerGuarded names what has been added to live since a backup, which restoring it has taken away.
func (a *app) printNoLongerGuarded(before, after map[string]*policy.Project) {
	for _, slug := range slices.Sorted(maps.Keys(before)) {
		for _, loosens := range config.CompareProjects(before[slug], after[slug], policy.Policy{}, nil).Loosens {
			a.printf("%v %s %s\n", red.on("!"), slug, loosens)
		}
	}
}

func (a *app) reset(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	kept, err := node.Reset(ctx, dir, func() error {
		return a.confirm("Stop guarding the lost store's projects until they are applied again?")
	})
	a.printKept(kept)
	return a.done(err, "Started afresh. No project is registered: run `relaybay apply relaybay.toml` in each.")
}

func (a *app) printKept(files []string) {
	if len(files) > 0 {
		a.printf("What was there is kept in %s.\n", strings.Join(files, " and "))
	}
}
