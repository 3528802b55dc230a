package store

import (
	"context"
	"database/sql"
	"time"
)

// tx is one transaction on behalf of one caller. Small functions share it; a Session method owns it.
type tx struct {
	ctx   context.Context
	sql   *sql.Tx
	store *Store
	now   time.Time
	// who is nil while the store does its own housekeeping.
	who *caller
	// publish says that the snapshot must be compiled again when this transaction commits.
	publish bool
	// writes is false in a transaction that only reads.
	writes bool

	policy     *GlobalPolicy
	statements map[string]*sql.Stmt
	streams    map[streamKey]int64
	counts     map[dayKey]int
	agents     map[agentKey]source
}

// read runs work on a consistent view of the store, as the session's caller.
func (s *Session) read(ctx context.Context, work func(*tx) error) error {
	return s.store.read(ctx, s.identified(work))
}

// write runs work in a write transaction, as the session's caller. An error undoes all of it.
func (s *Session) write(ctx context.Context, work func(*tx) error) error {
	// Earlier calls enter the journal before this change does.
	if err := s.store.TakeInSpool(ctx); err != nil {
		return err
	}
	return s.store.write(ctx, s.identified(work))
}

func (s *Session) identified(work func(*tx) error) func(*tx) error {
	return func(t *tx) (err error) {
		if t.who, err = t.identify(s.identity); err != nil {
			return err
		}
		return work(t)
	}
}

func (s *Store) read(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

func (s *Store) write(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, nil, func(t *tx) error {
		// A server can outlive an upgrade.
		if _, err := s.schema(t.row(schemaQuery)); err != nil {
			return err
		}
		if err := work(t); err != nil {
			return err
		}
		if err := t.saveCounts(); err != nil {
			return err
		}
		if t.publish {
			return t.commitAndPublish()
		}
		return t.sql.Commit()
	})
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*tx) error) error {
	begun, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = begun.Rollback() }()
	return s.explain(work(&tx{
		ctx: ctx, sql: begun, store: s, now: s.Now().Truncate(time.Millisecond),
		statements: map[string]*sql.Stmt{}, streams: map[streamKey]int64{}, counts: map[dayKey]int{},
		agents: map[agentKey]source{}, writes: options == nil,
	}))
}
