// Package node is this machine: the files of relaybay's home, and the store that lies among them.
// It publishes the snapshot, takes in the spool, reads and saves policy.toml, and keeps the claims and locks of spawned agents.
// On a machine that has joined a team, it also merges the team's feed into the snapshot and sends the team its events.
package node

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
	"relaybay/pkg/store/sqldb"
)

// usualPatience bounds each wait for the database.
const usualPatience = 10 * time.Second

// Node is an open home. It is the Machine of its store, and safe for concurrent use and beside other processes.
type Node struct {
	*store.Store
	// RunOperations are the store's own, or with runsFor those of that team's server.
	store.RunOperations
	runsFor *Team
	// team is the last that Team found.
	team *atomic.Pointer[Team]

	home     home.Dir
	db       *sqldb.DB
	patience time.Duration
	file     *databaseFile
}

// Open opens a home, creating or migrating its store as needed.
func Open(ctx context.Context, dir home.Dir) (*Node, error) {
	return OpenWithin(ctx, dir, usualPatience)
}

// OpenWithin is Open for a caller that cannot wait long: patience bounds each wait for the database.
func OpenWithin(ctx context.Context, dir home.Dir, patience time.Duration) (*Node, error) {
	if snapshot.StoreLost(dir) {
		return nil, snapshot.ErrStoreLost
	}
	n, err := openAnyway(ctx, dir, patience)
	if err != nil {
		return nil, err
	}
	if err := n.matchSnapshot(ctx); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

// openAnyway opens the home's store, whatever the snapshot says of it.
func openAnyway(ctx context.Context, dir home.Dir, patience time.Duration) (*Node, error) {
	if err := createDatabase(dir); err != nil {
		return nil, err
	}
	db, err := sqldb.OpenSQLite(dir.Database(), patience)
	if err != nil {
		return nil, err
	}
	n, err := OpenOn(ctx, dir, db, patience)
	if err == nil {
		n.file.known, _ = os.Stat(dir.Database()) // without it, the file is not watched
	}
	return n, err
}

// OpenOn is OpenWithin for a folder that exists, and a store that is in a database of the caller's choice.
func OpenOn(ctx context.Context, dir home.Dir, db *sqldb.DB, patience time.Duration) (_ *Node, err error) {
	n := &Node{home: dir, db: db, patience: patience, file: &databaseFile{}, team: &atomic.Pointer[Team]{}}
	if n.Store, err = store.Open(ctx, db, n); err != nil {
		return nil, err
	}
	n.RunOperations, n.OnNotice = n.Store, n.startNotifier
	_ = n.FinishUpgrade(ctx) // a store that cannot be written now can still be read, and the next command tries again
	return n, nil
}

// Home gives the node's folder.
func (n *Node) Home() home.Dir { return n.home }

// LastHookCall says when a client last called the hook. It is zero if none ever has.
func (n *Node) LastHookCall() time.Time { return n.home.LastCall("") }

// HasFolder reports whether a project's folder is still there.
func (n *Node) HasFolder(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Sync records an edited policy.toml as the last good one, and takes in the spool.
func (n *Node) Sync(ctx context.Context) error {
	if err := n.RecordHandEdit(ctx); err != nil {
		return err
	}
	return n.TakeInSpool(ctx)
}
