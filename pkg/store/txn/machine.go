package txn

import (
	"context"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/sqldb"
)

// Machine is the computer whose hook a store serves. The store touches files only through it.
type Machine interface {
	// CheckDatabase runs before each transaction, and refuses or reopens a database that is no longer the machine's.
	CheckDatabase(ctx context.Context) error
	// Policy gives the global policy in force, which is the recorded one unless policy.toml says otherwise.
	Policy(recorded policy.Policy) PolicyInForce
	// Publish commits a change and puts it in force, both or neither.
	Publish(ctx context.Context, change Publication) error
	// TakeInSpool hands the store the events that the hook has spooled.
	TakeInSpool(ctx context.Context) error
	// Running reports whether a spawned agent's client is running.
	Running(agent int64) bool
	// HasFolder reports whether a project's folder is still there.
	HasFolder(path string) bool
}

// Publication is a change to what the hook judges by, which has yet to be committed.
type Publication struct {
	// Contents gives all that the hook needs, with the change made.
	Contents func() (snapshot.Contents, error)
	// SavePolicy says that the change is to the global policy, so that policy.toml must follow.
	SavePolicy bool
	Commit     func() error
}

// NoMachine is the Machine of a team server's store, which is all in its database.
type NoMachine struct{}

// CheckDatabase has nothing to check.
func (NoMachine) CheckDatabase(context.Context) error { return nil }

// Policy gives the recorded policy.
func (NoMachine) Policy(recorded policy.Policy) PolicyInForce {
	return PolicyInForce{Policy: recorded, Text: sqldb.ToJSON(recorded)}
}

// Publish only commits: machines fetch what they need.
func (NoMachine) Publish(_ context.Context, change Publication) error { return change.Commit() }

// TakeInSpool has nothing to do: machines send their events.
func (NoMachine) TakeInSpool(context.Context) error { return nil }

// Running is false, since a server never runs an agent.
func (NoMachine) Running(int64) bool { return false }

// HasFolder is true, since a server cannot tell, and a project must not move for that.
func (NoMachine) HasFolder(string) bool { return true }
