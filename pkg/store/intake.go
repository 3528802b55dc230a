package store

import (
	"context"

	"relaybay/pkg/spool"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/txn"
)

// TakeIn takes in a batch of the hook's events, unless it has taken in a batch of that id before.
func (s *Store) TakeIn(ctx context.Context, batch string, events []spool.Event) error {
	return s.write(ctx, func(t *txn.Tx) error {
		fresh, err := t.Change("INSERT INTO spool_batches (id, taken_at) VALUES (?, ?) ON CONFLICT DO NOTHING", batch, t.Now.UnixMilli())
		if err != nil || fresh == 0 {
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

// SpentClaims gives those of a machine's claims that no hook can still be offered.
func (s *Store) SpentClaims(ctx context.Context, claims []string) (spent []string, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		spent, err = agents.SpentClaims(t, claims)
		return err
	})
	return spent, err
}
