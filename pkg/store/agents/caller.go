package agents

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Caller gives the holder of an agent's credential, as a caller.
func Caller(in *txn.Tx, id int64) (*txn.Caller, error) {
	t := &tx{in}
	agent, err := t.agentHere("a.id = ?", id)
	if agent == nil {
		return nil, cmp.Or(err, accounts.ErrBadToken)
	}
	return t.asCaller(agent)
}

// CallerInSession gives the agent behind an MCP server that has no agent's credential. A session that is not
// registered yet is registered by its first write, and until then is an agent that has the default role and no id.
func CallerInSession(in *txn.Tx, session string, account int64) (*txn.Caller, error) {
	t := &tx{in}
	agent := t.unregistered(account, session)
	if session != "" {
		var launched sqldb.Where
		launched.Add("a.launch_session = ?1 OR a.session = ?1 AND a.subagent = ''", session)
		launched.Add("a.machine_id = ?2", t.From.ID)
		found, err := t.agentRows(launched, "a.ended, a.id DESC", 1)
		switch {
		case err != nil:
		case len(found) > 0 && found[0].Owner == account:
			agent = found[0]
		case len(found) == 0 && t.Writes:
			agent, err = t.registerSession(session, account, "", "")
		}
		if err != nil {
			return nil, err
		}
	}
	return t.asCaller(agent)
}

func (t *tx) unregistered(owner int64, session string) *agentRow {
	return &agentRow{
		Agent: access.Agent{Owner: owner}, profile: t.profileOf(owner), kind: OpenedByHand, role: access.RoleAgent, session: session,
	}
}

func (t *tx) asCaller(agent *agentRow) (*txn.Caller, error) {
	if agent.halt == snapshot.Stopped || agent.halt != "" && t.Writes {
		return nil, errors.New("agent " + agent.Slug + " is " + string(agent.halt) + " and may do nothing")
	}
	role, err := accounts.Role(t.Tx, agent.role)
	if err != nil {
		return nil, err
	}
	who := &txn.Caller{Name: strings.TrimSpace(txn.AgentMark + agent.Slug), Author: agent.author(), OpenedByHand: agent.kind == OpenedByHand}
	who.Account, who.Agent = agent.Owner, &access.Credential{ID: agent.ID, Workspace: agent.Workspace, Role: role}
	return who, accounts.LoadGrants(t.Tx, who, agent.profile)
}

// callingAgent gives the caller's own row, or nil for a person.
func (t *tx) callingAgent() (*agentRow, error) {
	switch {
	case t.Who.Agent == nil:
		return nil, nil
	case t.Who.Agent.ID == 0:
		return t.unregistered(t.Who.Account, t.Who.Author.Session), nil
	}
	return t.agentWhere("a.id = ?", t.Who.Agent.ID)
}

// requireOn refuses a caller who lacks a permission on an agent.
func (t *tx) requireOn(permission access.Permission, agent *agentRow) error {
	return access.Authorize(&t.Who.Caller, access.Request{Permission: permission, Agent: &agent.Agent}).Err()
}

// Self gives the slug of the calling agent, and registers its session if the hook has not.
func (s Session) Self(ctx context.Context) (slug string, err error) {
	err = s.write(ctx, func(t *tx) error {
		slug = t.Who.Author.Agent
		if slug == "" {
			return errors.New("relaybay cannot tell which agent you are: your client does not tell its MCP servers which session calls them")
		}
		return nil
	})
	return slug, err
}

// CheckPermissions decides each permission on an agent, or else on a workspace, or else on the tenant.
func (s Session) CheckPermissions(ctx context.Context, agent, workspace string, permissions []access.Permission) ([]access.Decision, error) {
	decisions := []access.Decision{}
	err := s.readAgents(ctx, func(t *tx) error {
		request := access.Request{Workspace: txn.Plain(workspace)}
		if agent != "" {
			row, err := t.agentNamed(agent)
			if err != nil {
				return err
			}
			request.Agent = &row.Agent
		}
		for _, request.Permission = range permissions {
			decisions = append(decisions, access.Authorize(&t.Who.Caller, request))
		}
		return t.CheckWorkspace(workspace)
	})
	return decisions, err
}
