// Package txn is what the parts of the store share: a transaction on behalf of a caller, what that caller may do and see,
// the checks of names and text, and the store's refusals.
package txn

import (
	"context"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
)

// Tx is one transaction on behalf of one caller. Small functions share it; a Session's method owns it.
type Tx struct {
	*sqldb.Tx
	Machine Machine
	Now     time.Time
	// Who is nil while the store does its own housekeeping.
	Who *Caller
	// From is the machine that the caller or the events come from.
	From Origin
	// Notified says that the transaction has queued a notice for a webhook.
	Notified bool
	// Publish says that the transaction changes what the hook judges by, so that machines must hear of it.
	Publish bool
	// Scrub says that no byte of what the transaction deletes may stay in the database's files.
	Scrub bool

	policy *GlobalPolicy
}

// Runner runs transactions, for one caller or for none.
type Runner interface {
	// Read runs work on a consistent view of the store.
	Read(ctx context.Context, work func(*Tx) error) error
	// Write runs work as the only writer. An error undoes all of it.
	Write(ctx context.Context, work func(*Tx) error) error
	// CatchUp takes in the events that wait on this machine.
	CatchUp(ctx context.Context) error
}

// Caller is who a transaction is for.
type Caller struct {
	access.Caller
	// Name goes into stamps and the journal.
	Name string
	// Author is set when a registered agent calls.
	Author Author
	// OpenedByHand is set for an agent whose session a person opened.
	OpenedByHand bool
}

// AgentMark starts an agent's name wherever a person's login would stand. No login holds a space.
const AgentMark = "agent "

// Author is the agent behind an event or a proposal.
type Author struct {
	AgentID  int64  `json:"-"`
	Agent    string `json:"agent,omitempty"`
	Session  string `json:"session,omitempty"`
	Subagent string `json:"subagent,omitempty"`
}

// Require refuses a caller who lacks a permission on a project, or on the tenant for "".
func (t *Tx) Require(permission access.Permission, project string) error {
	return access.Authorize(&t.Who.Caller, access.Request{Permission: permission, Workspace: project}).Err()
}
