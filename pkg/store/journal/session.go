// Package journal keeps the record of agents' live actions and of people's changes, and pages, searches and counts it.
package journal

import (
	"context"

	"relaybay/pkg/store/txn"
)

// Session is the journal's events as one caller may use them.
type Session struct{ runner txn.Runner }

// NewSession gives the operations for the caller of a runner.
func NewSession(runner txn.Runner) Session { return Session{runner} }

// tx gives this package's helpers a receiver.
type tx struct{ *txn.Tx }

func (s Session) read(ctx context.Context, work func(*tx) error) error {
	return s.runner.Read(ctx, func(t *txn.Tx) error { return work(&tx{t}) })
}

func (s Session) write(ctx context.Context, work func(*tx) error) error {
	return s.runner.Write(ctx, func(t *txn.Tx) error { return work(&tx{t}) })
}
