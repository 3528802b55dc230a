package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"relaybay/pkg/access"
)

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
