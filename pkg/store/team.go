package store

import (
	"context"

	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/machines"
	"relaybay/pkg/store/notices"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/txn"
)

// A team's machines, and the notices for a webhook.
type (
	JoinedMachine = machines.Machine
	MachineState  = machines.State
	MachineReport = machines.Report
	MachineStatus = machines.Status
	Membership    = machines.Membership
	Fleet         = machines.Fleet
	Member        = machines.Member
	SpawnedAgent  = agents.SpawnedAgent
	Notice        = notices.Notice
)

// The states of a machine.
const (
	MachineGuarded   = machines.StateGuarded
	MachineUnguarded = machines.StateUnguarded
	MachineUnknown   = machines.StateUnknown
	MachineSilent    = machines.StateSilent
	MachineRevoked   = machines.StateRevoked
)

// ErrRevoked refuses a machine's credential.
var ErrRevoked = machines.ErrRevoked

// ProjectFromMap gives a project as a session would, for a machine that cannot reach its team's server.
var ProjectFromMap = projects.FromMap

// NoVersion is the version of what such a machine gives.
const NoVersion = projects.NoVersion

// MachineOperations are those on joined machines, and on the tokens with which a service profile's machines join.
type MachineOperations interface {
	Machines(ctx context.Context) ([]JoinedMachine, error)
	RevokeMachine(ctx context.Context, name string) error
	NewProfileToken(ctx context.Context, name string) (token string, err error)
	RevokeProfileTokens(ctx context.Context, name string) (revoked int64, err error)
}

// RunOperations are what a machine needs to run its own spawned agents. Like Operations, they take and give plain data.
type RunOperations interface {
	WaitingRun(ctx context.Context, agent int64) (*Run, error)
	StartRun(ctx context.Context, run Run, won []string) (Run, error)
	GiveBack(ctx context.Context, run *Run) error
	RecordRun(ctx context.Context, run *Run, entries ...HistoryEntry) error
	EndRun(ctx context.Context, agent int64, cannotStart bool) error
}

// RunsOf gives the runs of the joined machine that has a credential.
func (s *Store) RunsOf(credential string) RunOperations {
	return agents.NewRuns(fromMachine{housekeeping{s}, credential})
}

// intakeRunner is housekeeping for batches of events.
type intakeRunner struct{ housekeeping }

func (r intakeRunner) Write(ctx context.Context, work func(*txn.Tx) error) error {
	return r.store.writeEvents(ctx, work)
}

// fromMachine runs transactions that have no caller, for a joined machine.
type fromMachine struct {
	housekeeping
	credential string
}

func (m fromMachine) Read(ctx context.Context, work func(*txn.Tx) error) error {
	return m.store.read(ctx, m.admitted(work))
}

func (m fromMachine) Write(ctx context.Context, work func(*txn.Tx) error) error {
	return m.store.write(ctx, m.admitted(work))
}

func (m fromMachine) admitted(work func(*txn.Tx) error) func(*txn.Tx) error {
	return func(t *txn.Tx) error {
		if err := machines.Admit(t, m.credential); err != nil {
			return err
		}
		return work(t)
	}
}

// AnyTokens reports whether any person has a token yet.
func (s *Store) AnyTokens(ctx context.Context) (found bool, err error) {
	err = s.read(ctx, func(t *txn.Tx) error {
		found, err = accounts.AnyTokens(t)
		return err
	})
	return found, err
}
