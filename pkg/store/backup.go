package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Restored is the loading of a backup, as the journal has it.
const Restored EventType = "store.restore"

// ErrNotEmpty refuses to restore over a store that holds something.
var ErrNotEmpty = errors.New("it already holds a store, which was left untouched; restore into an empty database")

// searchTables are rebuilt by a copy, since each kind of database has its own.
var searchTables = []string{"journal_search", "journal_pieces"}

// BackUp writes the whole store, with the policy in force, into an empty SQLite database, and closes that.
func (s *Store) BackUp(ctx context.Context, into *sqldb.DB) (err error) {
	var global *GlobalPolicy
	err = s.read(ctx, func(t *txn.Tx) error {
		global, err = t.Global()
		return err
	})
	if err == nil && s.db.Kind() == sqldb.SQLite {
		err = s.db.CopyTo(ctx, into.Name())
	}
	if err != nil {
		return errors.Join(err, into.Close())
	}
	backup, err := Open(ctx, into, NoMachine{})
	if err != nil {
		return err
	}
	err = backup.write(ctx, func(t *txn.Tx) error {
		if s.db.Kind() != sqldb.SQLite {
			return s.copyInto(ctx, t)
		}
		if _, inDatabase := s.machine.(NoMachine); inDatabase || global.Problem != "" {
			global.Text = ""
		}
		return t.Exec("UPDATE store_state SET last_good_policy = ?, policy_text = ?", sqldb.ToJSON(global.Policy), global.Text)
	})
	return errors.Join(err, backup.Close())
}

func (s *Store) copyInto(ctx context.Context, to *txn.Tx) error {
	if err := s.read(ctx, func(from *txn.Tx) error { return sqldb.Copy(from.Tx, to.Tx, searchTables...) }); err != nil {
		return err
	}
	if err := journal.Reindex(to); err != nil || to.Kind() == sqldb.SQLite {
		return err
	}
	return to.Exec("ANALYZE") // until it has counted the new rows, PostgreSQL plans for empty tables
}

// Empty reports whether nobody has put anything into the store.
func (s *Store) Empty(ctx context.Context) (empty bool, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		empty, err = isEmpty(t)
		return err
	})
	return empty, err
}

func isEmpty(t *txn.Tx) (bool, error) {
	used, err := t.Exists("SELECT 1 FROM projects UNION ALL SELECT 1 FROM journal UNION ALL SELECT 1 FROM tokens")
	return !used, err
}

// Restore loads a backup into an empty store, all or nothing. With replace, the store need not be empty.
func (s *Store) Restore(ctx context.Context, backup *Store, replace bool) error {
	return s.write(ctx, func(t *txn.Tx) error {
		if empty, err := isEmpty(t); err != nil || !empty && !replace {
			return cmp.Or(err, fmt.Errorf("cannot restore into %s: %w", s.db.Name(), ErrNotEmpty))
		}
		var revision, version int64
		if err := t.Row("SELECT revision, last_version FROM store_state").Scan(&revision, &version); err != nil {
			return err
		}
		if err := backup.copyInto(ctx, t); err != nil {
			return err
		}
		// Neither number may come round again: a machine or a form would take an old map for the one that it has.
		if err := t.Exec("UPDATE store_state SET revision = revision + ?, last_version = last_version + ?", revision, version); err != nil {
			return err
		}
		if err := restorePolicy(t); err != nil {
			return err
		}
		return journal.Record(t, &Event{Type: Restored, Summary: "restored a backup"})
	})
}

// restorePolicy puts the backup's policy in force, in place of whatever policy.toml says.
func restorePolicy(t *txn.Tx) error {
	global, err := t.Global()
	if err != nil {
		return err
	}
	global.Policy, global.Problem, global.Unsaved, t.Publish = global.Recorded, "", true, true
	if err := t.Row("SELECT policy_text FROM store_state").Scan(&global.Text); err != nil {
		return err
	}
	return t.Exec("UPDATE store_state SET policy_text = ''")
}

// CheckFile reads the whole of a SQLite database, and gives ErrDamaged unless it is a sound store.
func CheckFile(ctx context.Context, db *sqldb.DB) error {
	return db.Read(ctx, func(t *sqldb.Tx) error {
		sound, err := t.Exists("SELECT 1 FROM pragma_quick_check CROSS JOIN sqlite_master WHERE quick_check = 'ok' AND name = 'store_state'")
		if err == nil && !sound {
			return ErrDamaged
		}
		return err
	})
}
