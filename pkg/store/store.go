// Package store is the one place where a change is authorised, checked, stamped and journalled. It holds SQL and rules,
// and touches no file: what a store needs of the computer that it serves, it asks of a Machine.
//
// The subjects are told apart in the packages projects, journal, agents, accounts, machines and notices.
// This one joins them for the doors.
package store

import (
	"context"
	"errors"
	"time"

	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/machines"
	"relaybay/pkg/store/migrations"
	"relaybay/pkg/store/notices"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Store is an open store. It is safe for concurrent use, and beside other processes.
type Store struct {
	// Now is the clock. Tests replace it.
	Now func() time.Time
	agents.Runs
	agents.Steerer
	machines.Gateway
	notices.Outbox
	// OnNotice, if set, is called once a change that has queued a notice is committed.
	OnNotice func()

	db      *sqldb.DB
	machine Machine
	changes changes
	// intakes holds a place for each batch of events that is being written, or is next.
	intakes chan struct{}
}

// Open migrates a database as needed and gives its store, which closes it. A team server passes NoMachine.
func Open(ctx context.Context, db *sqldb.DB, machine Machine) (*Store, error) {
	if err := Migrate(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &Store{Now: time.Now, db: db, machine: machine, intakes: make(chan struct{}, 2)}
	s.Runs, s.Steerer = agents.NewRuns(housekeeping{s}), agents.NewSteerer(housekeeping{s})
	s.Gateway, s.Outbox = machines.NewGateway(housekeeping{s}, intakeRunner{housekeeping{s}}), notices.NewOutbox(housekeeping{s})
	return s, nil
}

// Migrate brings a database up to this release's schema.
func Migrate(ctx context.Context, db *sqldb.DB) error {
	return db.Migrate(ctx, migrations.Scripts, migrations.Steps())
}

// Close closes the database.
func (s *Store) Close() error {
	s.changes.stop()
	return s.db.Close()
}

func (s *Store) read(ctx context.Context, work func(*txn.Tx) error) error {
	if err := s.machine.CheckDatabase(ctx); err != nil {
		return err
	}
	return s.db.Read(ctx, func(begun *sqldb.Tx) error { return work(s.newTx(begun)) })
}

func (s *Store) write(ctx context.Context, work func(*txn.Tx) error) error {
	if err := s.machine.CheckDatabase(ctx); err != nil {
		return err
	}
	var t *txn.Tx
	err := s.db.Write(ctx, func(begun *sqldb.Tx) error {
		t = s.newTx(begun)
		if err := work(t); err != nil {
			return err
		}
		if t.Publish {
			return s.publish(ctx, t)
		}
		return t.Commit()
	})
	if err != nil {
		return err
	}
	if t.Notified && s.OnNotice != nil {
		s.OnNotice()
	}
	if !t.Scrub {
		return nil
	}
	return s.scrub(ctx)
}

func (s *Store) newTx(begun *sqldb.Tx) *txn.Tx {
	return &txn.Tx{Tx: begun, Machine: s.machine, Now: s.Now().Truncate(time.Millisecond)}
}

// housekeeping runs the transactions that have no caller.
type housekeeping struct{ store *Store }

func (h housekeeping) Read(ctx context.Context, work func(*txn.Tx) error) error {
	return h.store.read(ctx, work)
}
func (h housekeeping) Write(ctx context.Context, work func(*txn.Tx) error) error {
	return h.store.write(ctx, work)
}
func (h housekeeping) CatchUp(ctx context.Context) error { return h.store.machine.TakeInSpool(ctx) }
