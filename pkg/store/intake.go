package store

import (
	"context"

	"relaybay/pkg/spool"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/txn"
)

// TakeIn takes in a batch of the hook's events, unless it has taken in a batch of that id before.
func (s *Store) TakeIn(ctx context.Context, batch string, events []spool.Event) error {
	return s.writeEvents(ctx, func(t *txn.Tx) error {
		fresh, err := t.Change("INSERT INTO spool_batches (id, taken_at) VALUES (?, ?) ON CONFLICT DO NOTHING", batch, t.Now.UnixMilli())
		if err != nil || fresh == 0 {
			return err
		}
		events, err := maskOldEvents(t, events)
		if err != nil {
			return err
		}
		if err := agents.TakeIn(t, events); err != nil {
			return err
		}
		if err := agents.ForgetDelivered(t); err != nil {
			return err
		}
		// A batch's id matters only until its file is gone, which is the next intake at the latest.
		return t.Exec("DELETE FROM spool_batches WHERE taken_at < ?", t.Now.AddDate(0, -1, 0).UnixMilli())
	})
}

// writeEvents is write for a batch of events. Batches queue here and not at the database,
// so that a person's change waits behind two of them at most, however many machines are sending.
func (s *Store) writeEvents(ctx context.Context, work func(*txn.Tx) error) error {
	select {
	case s.intakes <- struct{}{}:
		defer func() { <-s.intakes }()
		return s.write(ctx, work)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// SpentClaims gives those of a machine's claims that no hook can still be offered.
func (s *Store) SpentClaims(ctx context.Context, claims []string) (spent []string, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		spent, err = agents.SpentClaims(t, claims)
		return err
	})
	return spent, err
}
