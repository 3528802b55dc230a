package store

import (
	"context"
	"sync"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Revision gives a number that grows with every change that machines must hear of.
func (s *Store) Revision(ctx context.Context) (revision int64, err error) {
	err = s.read(ctx, func(t *txn.Tx) error { return t.Row("SELECT revision FROM store_state").Scan(&revision) })
	return revision, err
}

// WaitForChange gives the revision as soon as it is not the given one, whichever process or replica has changed it.
func (s *Store) WaitForChange(ctx context.Context, after int64) (int64, error) {
	for {
		woken := s.changes.next(s.db)
		if revision, err := s.Revision(ctx); err != nil || revision != after {
			return revision, err
		}
		select {
		case <-ctx.Done():
			return after, ctx.Err()
		case <-woken:
		}
	}
}

// changes shares one listener on the database among all who wait.
type changes struct {
	mutex  sync.Mutex
	woken  chan struct{}
	cancel context.CancelFunc
}

// next gives a channel that is closed when something may have changed. The first call starts the listener.
func (c *changes) next(db *sqldb.DB) <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.woken == nil {
		var ctx context.Context
		ctx, c.cancel = context.WithCancel(context.Background())
		c.woken = make(chan struct{})
		go db.Listen(ctx, c.wake)
	}
	return c.woken
}

func (c *changes) wake() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	close(c.woken)
	c.woken = make(chan struct{})
}

func (c *changes) stop() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cancel != nil {
		c.cancel()
	}
}
