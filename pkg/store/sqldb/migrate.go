package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

//go:embed migrations/*.sql
var migrations embed.FS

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
