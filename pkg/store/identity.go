package store

import (
	"context"

	"relaybay/pkg/access"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/machines"
	"relaybay/pkg/store/txn"
)

// Door is the program through which a caller comes.
type Door string

// The doors. Whoever comes through DoorMCP is an agent, whatever they present.
const (
	DoorCLI       Door = "cli"
	DoorMCP       Door = "mcp"
	DoorDashboard Door = "dashboard"
)

// Identity is what a caller presents. With no token, the caller is the OS user.
type Identity struct {
	Door  Door
	Token string
	// Session is the Claude Code session that the caller runs in, if any.
	Session string
	// Machine is the credential of the joined machine that the caller is on, if any. Without a token, that machine is the caller.
	Machine string
}

func (identity Identity) lookUp(t *txn.Tx) (_ *txn.Caller, err error) {
	holder := access.Holder{Account: accounts.OSAccount}
	if identity.Machine != "" {
		if err := machines.Admit(t, identity.Machine); err != nil {
			return nil, err
		}
		holder.Account = t.From.Account
	}
	if identity.Token != "" {
		if holder, err = accounts.HolderOf(t, identity.Token); err != nil {
			return nil, err
		}
	}
	var agent *txn.Caller
	switch {
	case holder.Agent != 0 && identity.Door == DoorDashboard:
		return nil, ErrBadToken
	case holder.Agent != 0:
		agent, err = agents.Caller(t, holder.Agent)
	case identity.Door == DoorMCP:
		agent, err = agents.CallerInSession(t, identity.Session, holder.Account)
	case identity.Machine != "" && identity.Token == "":
		return machines.Caller(t)
	default:
		return accounts.Caller(t, holder.Account)
	}
	if err != nil {
		return nil, err
	}
	return agent, machines.Confine(t, agent)
}

// caller runs transactions for an identity, which is looked up anew in each.
type caller struct {
	store    *Store
	identity Identity
}

func (c caller) Read(ctx context.Context, work func(*txn.Tx) error) error {
	return c.store.read(ctx, c.identified(work))
}

func (c caller) Write(ctx context.Context, work func(*txn.Tx) error) error {
	// Earlier calls enter the journal before this change does.
	if err := c.CatchUp(ctx); err != nil {
		return err
	}
	return c.store.write(ctx, c.identified(work))
}

func (c caller) CatchUp(ctx context.Context) error { return c.store.machine.TakeInSpool(ctx) }

func (c caller) identified(work func(*txn.Tx) error) func(*txn.Tx) error {
	return func(t *txn.Tx) (err error) {
		if t.Who, err = c.identity.lookUp(t); err != nil {
			return err
		}
		return work(t)
	}
}

// Me says who a session's caller is.
type Me struct {
	// Name is a login, or "agent SLUG".
	Name string `json:"name"`
	// Agent and AgentID are those of a calling agent that is registered.
	Agent       string `json:"agent,omitempty"`
	AgentID     int64  `json:"-"`
	TenantAdmin bool   `json:"tenant_admin"`
}

// Me looks the caller up. It gives ErrBadToken for a token that does not hold.
func (c caller) Me(ctx context.Context) (me Me, err error) {
	err = c.Read(ctx, func(t *txn.Tx) error {
		me = Me{t.Who.Name, t.Who.Author.Agent, t.Who.Author.AgentID, t.Require(access.TenantAdminister, "") == nil}
		return nil
	})
	return me, err
}

// Require refuses a caller who lacks a permission on a workspace, or on the tenant for "".
func (c caller) Require(ctx context.Context, permission access.Permission, workspace string) error {
	return c.Read(ctx, func(t *txn.Tx) error { return t.Require(permission, workspace) })
}
