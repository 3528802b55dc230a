package sqldb

import (
	"context"
	"fmt"
	"io/fs"
)

// Migration is one step of the schema.
type Migration struct {
	// Name is that of its file, without .sql.
	Name string
	// Then runs after the step's scripts, for what SQL alone cannot do. It may be nil.
	Then func(*Tx) error
}

// Migrate applies the steps that the database has not had, all or nothing. A step runs NAME.sql from scripts,
// and then NAME.sqlite.sql or NAME.postgres.sql if there is one.
func (db *DB) Migrate(ctx context.Context, scripts fs.FS, steps []Migration) error {
	db.schema.Store(int64(len(steps)))
	if err := db.SetUp(ctx, db.pool); err != nil {
		return db.Explain(err)
	}
	var version int
	err := db.Read(ctx, func(t *Tx) (err error) {
		version, err = db.knownSchema(t)
		return err
	})
	if err != nil || version == len(steps) {
		return err
	}
	return db.write(ctx, func(t *Tx) error {
		version, err := db.knownSchema(t) // another process may have got here first
		if err != nil {
			return err
		}
		for _, step := range steps[version:] {
			if err := step.apply(t, scripts); err != nil {
				return fmt.Errorf("migration %s: %w", step.Name, err)
			}
		}
		if err := db.SetSchema(t, len(steps)); err != nil {
			return err
		}
		return t.Commit()
	})
}

func (m Migration) apply(t *Tx, scripts fs.FS) error {
	shared, err := fs.ReadFile(scripts, m.Name+".sql")
	if err != nil {
		return err
	}
	own, _ := fs.ReadFile(scripts, m.Name+"."+string(t.Kind())+".sql") // most steps have none
	if _, err := t.sql.ExecContext(t.ctx, t.dialect.Migration(string(shared))+"\n"+string(own)); err != nil || m.Then == nil {
		return err
	}
	return m.Then(t)
}

// knownSchema refuses a database that has had more migrations than this release knows.
func (db *DB) knownSchema(t *Tx) (int, error) {
	version, err := db.Schema(t)
	if known := db.schema.Load(); err == nil && int64(version) > known {
		err = fmt.Errorf("%s was %w (schema %d; this one knows %d) and was left untouched; upgrade relaybay and start it again",
			db.Name(), ErrNewer, version, known)
	}
	return version, err
}
