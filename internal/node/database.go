package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// createDatabase makes the file itself, because SQLite would make it readable by everyone.
func createDatabase(dir home.Dir) error {
	_, err := os.Stat(dir.Database())
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(string(dir), 0o700); err == nil {
			err = createPrivate(dir.Database(), 0)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot create the store: %w; set RELAYBAY_HOME to a folder that you can write to", err)
	}
	return nil
}

func createPrivate(path string, flags int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// matchSnapshot holds a store that has just been opened against the snapshot. A store that a person has put in place
// is published. An unused one must not replace maps that are in force.
func (n *Node) matchSnapshot(ctx context.Context) error {
	published, err := snapshot.PublishedSource(n.home)
	if err != nil {
		return nil //nolint:nilerr // whoever needs the snapshot has it rebuilt
	}
	stored, err := n.Source(ctx)
	switch {
	case err != nil || stored == published:
		return err
	case stored.Unused() && published.HasMaps():
		return snapshot.ErrStoreLost
	}
	_ = n.Republish(ctx) // in a home that cannot be written, the store can still be read
	return nil
}

// databaseFile is relaybay.db as it was when the node last connected to it.
type databaseFile struct {
	mutex sync.Mutex
	// known is nil for a store that is not in that file.
	known fs.FileInfo
}

// CheckDatabase keeps a server that has outlived its store from working on the old one, and from publishing its maps.
// It cannot tell a copy made over the file from SQLite's own writing to it, and reconnects after either.
func (n *Node) CheckDatabase(ctx context.Context) error {
	n.file.mutex.Lock()
	defer n.file.mutex.Unlock()
	known := n.file.known
	if known == nil {
		return nil
	}
	if now, err := os.Stat(n.home.Database()); err == nil && os.SameFile(now, known) && now.ModTime().Equal(known.ModTime()) {
		return nil
	}
	n.db.Reconnect()
	if snapshot.StoreLost(n.home) {
		return snapshot.ErrStoreLost
	}
	if err := createDatabase(n.home); err != nil {
		return err
	}
	now, err := os.Stat(n.home.Database())
	if err != nil {
		return err
	}
	if err := store.Migrate(ctx, n.db); err != nil {
		return err
	}
	n.file.known = now
	return nil
}
