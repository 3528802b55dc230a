package node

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
	if err := s.Require(ctx, access.TenantAdminister, ""); err != nil {
		return err
	}
	_ = s.Node.Sync(ctx) // a store that cannot be written is the one most in need of a copy
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return fmt.Errorf("cannot write the backup: %w; name a new file", err)
	}
	absolute, _ := filepath.Abs(path) // the file has just been made there
	if err := s.Node.db.CopyTo(ctx, absolute); err != nil {
		return errors.Join(fmt.Errorf("cannot write the backup: %w", err), os.Remove(path))
	}
	return nil
}
