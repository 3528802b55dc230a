// Package accounts keeps who may do what: accounts, tokens, groups, roles, grants, service profiles and steering policies.
package accounts

import (
	"context"

	"relaybay/pkg/store/txn"
)

// Session is the accounts as one caller may use them.
type Session struct {
	runner     txn.Runner
	stopAgents func(t *txn.Tx, account int64) error
}

// NewSession gives the operations for the caller of a runner. StopAgents is called for an account that is being removed.
func NewSession(runner txn.Runner, stopAgents func(t *txn.Tx, account int64) error) Session {
	return Session{runner, stopAgents}
}

// tx gives this package's helpers a receiver.
type tx struct{ *txn.Tx }

func (s Session) read(ctx context.Context, work func(*tx) error) error {
	return s.runner.Read(ctx, func(t *txn.Tx) error { return work(&tx{t}) })
}

func (s Session) write(ctx context.Context, work func(*tx) error) error {
	return s.runner.Write(ctx, func(t *txn.Tx) error { return work(&tx{t}) })
}
