package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"relaybay/pkg/store"
	"relaybay/pkg/store/sqldb"
)

// WriteBackup writes a consistent copy of a store, with its policy, to a new SQLite file.
func WriteBackup(ctx context.Context, from *store.Store, path string) error {
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return fmt.Errorf("cannot write the backup: %w; name a new file", err)
	}
	absolute, _ := filepath.Abs(path) // the file has just been made there
	into, err := sqldb.OpenSQLite(absolute, usualPatience)
	if err == nil {
		err = from.BackUp(ctx, into)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write the backup: %w", err), os.Remove(path))
	}
	return nil
}

// Backup is a backup that has been opened. It is a migrated copy, so the file itself never changes.
type Backup struct {
	*store.Store
	folder string
}

// OpenBackup opens a file that `relaybay backup` wrote, in this release or an earlier one.
func OpenBackup(ctx context.Context, path string) (*Backup, error) {
	folder, err := os.MkdirTemp("", "relaybay-restore-")
	if err != nil {
		return nil, err
	}
	opened, err := openCopy(ctx, path, filepath.Join(folder, filepath.Base(path)))
	switch {
	case errors.Is(err, store.ErrDamaged):
		err = fmt.Errorf("%s is damaged, or is not a backup of relaybay's; nothing was restored", path)
	case errors.Is(err, store.ErrNewer):
		err = fmt.Errorf("%s was %w; upgrade relaybay to restore it", path, store.ErrNewer)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return &Backup{opened, folder}, nil
}

func openCopy(ctx context.Context, path, copied string) (*store.Store, error) {
	err := copyFile(path, copied)
	if _, absent := os.Stat(path + "-wal"); err == nil && absent == nil {
		err = copyFile(path+"-wal", copied+"-wal") // a plain copy of a store has its newest changes there
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the backup: %w", err)
	}
	db, err := sqldb.OpenSQLite(copied, usualPatience)
	if err != nil {
		return nil, err
	}
	if err := store.CheckFile(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return store.Open(ctx, db, store.NoMachine{})
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// Close removes the copy.
func (b *Backup) Close() error { return errors.Join(b.Store.Close(), os.RemoveAll(b.folder)) }
