// Package store keeps projects, proposals and the journal in SQLite. It is the one place where a change
// is authorised, checked, stamped, journalled and published to the hook.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"relaybay/internal/home"
	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
)

//go:embed migrations/*.sql
var migrations embed.FS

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

func migrationFiles() []string {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is well formed
	return files
}

const schemaQuery = "PRAGMA user_version"

// schema reads how many migrations the database has had, and refuses one that has had more than this release knows.
func (s *Store) schema(row *sql.Row) (version int, err error) {
	if err = row.Scan(&version); err == nil && version > len(migrationFiles()) {
		err = fmt.Errorf("%s was %w (schema %d; this one knows %d) and was left untouched; upgrade relaybay and start it again",
			s.home.Database(), ErrNewer, version, len(migrationFiles()))
	}
	return version, err
}

func (s *Store) migrate(ctx context.Context) error {
	files := migrationFiles()
	var version int
	current := func() (done bool, err error) {
		version, err = s.schema(s.db.QueryRowContext(ctx, schemaQuery))
		return version == len(files), err
	}
	if done, err := current(); done || err != nil {
		return err
	}
	// SQLite does not wait for its lock when it changes journal mode, so first starts take turns here.
	lock, err := s.lockSnapshot(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if done, err := current(); done || err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	t, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = t.Rollback() }()
	for _, file := range files[version:] {
		script, _ := migrations.ReadFile(file) // Glob has just found it
		if _, err := t.ExecContext(ctx, string(script)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	if _, err := t.ExecContext(ctx, "UPDATE accounts SET login = ? WHERE login = ''", osLogin()); err != nil {
		return err
	}
	if _, err := t.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", len(files))); err != nil {
		return err
	}
	return t.Commit()
}

// Backup writes a consistent copy of the database, with everything spooled so far, to a new file.
func (s *Session) Backup(ctx context.Context, path string) error {
	if err := s.read(ctx, func(t *tx) error { return t.require(access.TenantAdminister, "") }); err != nil {
		return err
	}
	_ = s.store.Sync(ctx) // a store that cannot be written is the one most in need of a copy
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return fmt.Errorf("cannot write the backup: %w; name a new file", err)
	}
	absolute, _ := filepath.Abs(path) // the file has just been made there
	if _, err := s.store.db.ExecContext(ctx, "VACUUM INTO ?", absolute); err != nil {
		return errors.Join(fmt.Errorf("cannot write the backup: %w", err), os.Remove(path))
	}
	return nil
}
