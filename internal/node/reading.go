package node

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
)

// ReadSnapshot gives the snapshot that the hook would judge by, for a caller that only looks. It opens the store only
// to rebuild a snapshot that is out of date, and creates nothing: a home with no store has an empty snapshot.
func ReadSnapshot(ctx context.Context, dir home.Dir) (*snapshot.Snapshot, error) {
	snap, err := snapshot.Open(dir)
	if err == nil {
		return snap, nil
	}
	if _, absent := os.Stat(dir.Database()); errors.Is(err, snapshot.ErrMissing) && errors.Is(absent, fs.ErrNotExist) {
		return snapshot.InMemory(dir, snapshot.Contents{})
	}
	n, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = n.Close() }() // only the snapshot was written
	if err := n.WithSnapshot(ctx, func(*snapshot.Snapshot) {}); err != nil {
		return nil, err
	}
	return snapshot.Open(dir)
}
