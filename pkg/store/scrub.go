package store

import (
	"context"
	"fmt"

	"relaybay/pkg/store/txn"
)

// FinishUpgrade clears a machine's files of what a migration has masked, if that is still to do: it takes in the
// earlier release's spool, replaces its snapshot, and scrubs the database. It also finishes a prune that was cut short.
func (s *Store) FinishUpgrade(ctx context.Context) error {
	pending := false
	err := s.read(ctx, func(t *txn.Tx) error { return t.Row("SELECT holds_old_bytes FROM store_state").Scan(&pending) })
	if err != nil || !pending {
		return err
	}
	if err := s.machine.TakeInSpool(ctx); err != nil {
		return err
	}
	return s.write(ctx, func(t *txn.Tx) error {
		t.Publish, t.Scrub = true, true
		return nil
	})
}

// scrub leaves no byte of what has been deleted in the database's files. The mark that it is due stays until it is done.
func (s *Store) scrub(ctx context.Context) error {
	if err := s.db.Compact(ctx, "journal_search"); err != nil {
		return fmt.Errorf("what was deleted is still in the database's free space, and the next command tries again to clear it: %w", err)
	}
	return s.write(ctx, func(t *txn.Tx) error { return t.Exec("UPDATE store_state SET holds_old_bytes = FALSE") })
}
