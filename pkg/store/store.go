// Package store keeps projects, proposals and the journal in SQLite. It is the one place where a change
// is authorised, checked, stamped, journalled and published to the hook.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
)

// Store is an open relaybay.db. It is safe for concurrent use, and beside other processes.
type Store struct {
	// Now is the clock. Tests replace it.
	Now func() time.Time

	db       *sql.DB
	home     home.Dir
	patience time.Duration
}

const (
	usualPatience = 10 * time.Second
	// snapshotPatience is the least wait for the snapshot's lock, which nobody holds while waiting for the database.
	snapshotPatience = 3 * time.Second
)

// Open opens the store in a folder, creating or migrating it as needed.
func Open(ctx context.Context, dir home.Dir) (*Store, error) {
	return OpenWithin(ctx, dir, usualPatience)
}

// OpenWithin is Open for a caller that cannot wait long: patience bounds each wait for the database.
func OpenWithin(ctx context.Context, dir home.Dir, patience time.Duration) (*Store, error) {
	if err := create(dir); err != nil {
		return nil, fmt.Errorf("cannot create the store: %w; set RELAYBAY_HOME to a folder that you can write to", err)
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir.Database()), "/")}
	source.RawQuery = fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=foreign_keys(1)", patience.Milliseconds())
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	s := &Store{Now: time.Now, db: db, home: dir, patience: patience}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(s.explain(err), db.Close())
	}
	return s, nil
}

// create makes the file itself, because SQLite would make it readable by everyone.
func create(dir home.Dir) error {
	if _, err := os.Stat(dir.Database()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	return createPrivate(dir.Database(), 0)
}

func createPrivate(path string, flags int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Home gives the store's folder.
func (s *Store) Home() home.Dir { return s.home }

// LastHookCall says when Claude Code last called the hook. It is zero if it never has.
func (s *Store) LastHookCall() time.Time {
	info, err := os.Stat(s.home.Heartbeat())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (s *Store) lockSnapshot(ctx context.Context) (*snapshot.Writer, error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.patience, snapshotPatience))
	defer cancel()
	return snapshot.Lock(ctx, s.home)
}
