package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
)

// Door is the program through which a caller comes.
type Door string

// The doors. Whoever comes through DoorMCP is an agent, whatever they present.
const (
	DoorCLI       Door = "cli"
	DoorMCP       Door = "mcp"
	DoorDashboard Door = "dashboard"
)

// ErrBadToken refuses a token that is unknown or revoked.
var ErrBadToken = errors.New("the token is not one of this store's, or has been revoked; " +
	"a tenant admin makes a new one with `relaybay account token LOGIN`")

// Identity is what a caller presents. With no token, the caller is the OS user.
type Identity struct {
	Door  Door
	Token string
	// Session is the Claude Code session that the caller runs in, if any.
	Session string
}

// Session is the store as one caller may use it. It is cheap, and safe for concurrent use.
type Session struct {
	store    *Store
	identity Identity
}

// As gives a session for a caller, who is looked up anew in every transaction.
func (s *Store) As(identity Identity) *Session { return &Session{s, identity} }

// AsProcess gives the session of this process: the holder of RELAYBAY_TOKEN, or else the OS user.
func (s *Store) AsProcess(door Door) *Session {
	return s.As(Identity{Door: door, Token: os.Getenv(access.TokenVariable), Session: os.Getenv("CLAUDE_CODE_SESSION_ID")})
}

// Store gives the store that the session belongs to.
func (s *Session) Store() *Store { return s.store }

// agentMark starts an agent's name wherever a person's login would stand. No login holds a space.
const agentMark = "agent "

// caller is an Identity, looked up.
type caller struct {
	access.Caller
	// name goes into stamps and the journal.
	name string
	// author and agent are set when a registered agent calls.
	author Author
	agent  *agentRow
}

func (t *tx) identify(identity Identity) (*caller, error) {
	holder := access.Holder{Account: osAccount}
	if identity.Token != "" {
		err := t.row("SELECT coalesce(account_id, 0), coalesce(agent_id, 0) FROM tokens WHERE hash = ?", hashOf(identity.Token)).
			Scan(&holder.Account, &holder.Agent)
		if errors.Is(err, sql.ErrNoRows) || holder.Agent != 0 && identity.Door == DoorDashboard {
			return nil, ErrBadToken
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case holder.Agent != 0:
		agent, err := t.agentWhere("a.id = ?", holder.Agent)
		if err != nil {
			return nil, err
		}
		return t.agentCaller(agent)
	case identity.Door == DoorMCP:
		agent, err := t.agentOfClient(identity.Session, holder.Account)
		if err != nil {
			return nil, err
		}
		return t.agentCaller(agent)
	}
	who := &caller{Caller: access.Caller{Account: holder.Account}}
	if err := t.row("SELECT login FROM accounts WHERE id = ?", holder.Account).Scan(&who.name); err != nil {
		return nil, err
	}
	return who, t.loadGrants(who, 0)
}

// agentOfClient finds the agent behind an MCP server that has no agent's credential. A session that is not
// registered yet is registered by its first write, and until then is an agent that has the default role and no id.
func (t *tx) agentOfClient(session string, account int64) (*agentRow, error) {
	if session != "" {
		var launched where
		launched.add("a.launch_session = ?1 OR a.session = ?1 AND a.subagent = ''", session)
		agents, err := t.agentRows(launched, "a.ended, a.id DESC", 1)
		switch {
		case err != nil:
			return nil, err
		case len(agents) > 0 && agents[0].Owner == account:
			return agents[0], nil
		case len(agents) == 0 && t.writes:
			return t.registerSession(session, account, "", "")
		}
	}
	return &agentRow{Agent: access.Agent{Owner: account}, kind: OpenedByHand, role: access.RoleAgent, session: session}, nil
}

func (t *tx) agentCaller(agent *agentRow) (*caller, error) {
	if agent.halt == snapshot.Stopped || agent.halt != "" && t.writes {
		return nil, errors.New("agent " + agent.Slug + " is " + string(agent.halt) + " and may do nothing")
	}
	role, err := t.role(agent.role)
	if err != nil {
		return nil, err
	}
	who := &caller{name: strings.TrimSpace(agentMark + agent.Slug), author: agent.author(), agent: agent}
	who.Account, who.Agent = agent.Owner, &access.Credential{ID: agent.ID, Workspace: agent.Workspace, Role: role}
	return who, t.loadGrants(who, agent.profile)
}

// loadGrants loads the groups and grants of the caller's account, or the grants of a service profile.
func (t *tx) loadGrants(who *caller, profile int64) error {
	const groups = "SELECT group_id FROM group_members WHERE account_id = ?1"
	if err := t.row("SELECT json_group_array(group_id) FROM ("+groups+")", who.Account).Scan(jsonColumn{&who.Groups}); err != nil {
		return err
	}
	return t.each(`SELECT g.role, coalesce(r.permissions, '[]'), coalesce(g.workspace, '')
		FROM grants g LEFT JOIN roles r ON r.name = g.role
		WHERE g.account_id = ?1 OR g.group_id IN (`+groups+`) OR g.profile_id = ?2`, []any{who.Account, profile},
		func(rows *sql.Rows) error {
			var grant access.Grant
			err := rows.Scan(&grant.Role.Name, jsonColumn{&grant.Role.Permissions}, &grant.Workspace)
			if builtIn, found := access.BuiltInRole(grant.Role.Name); found {
				grant.Role = builtIn
			}
			who.Grants = append(who.Grants, grant)
			return err
		})
}

// Me says who a session's caller is.
type Me struct {
	// Name is a login, or "agent SLUG".
	Name string `json:"name"`
	// Agent is the slug of a calling agent that is registered.
	Agent       string `json:"agent,omitempty"`
	TenantAdmin bool   `json:"tenant_admin"`
}

// Me looks the caller up. It gives ErrBadToken for a token that does not hold.
func (s *Session) Me(ctx context.Context) (me Me, err error) {
	err = s.read(ctx, func(t *tx) error {
		me = Me{t.who.name, t.who.author.Agent, t.require(access.TenantAdminister, "") == nil}
		return nil
	})
	return me, err
}

// Self gives the slug of the calling agent, and registers its session if the hook has not.
func (s *Session) Self(ctx context.Context) (slug string, err error) {
	err = s.write(ctx, func(t *tx) error {
		slug = t.who.author.Agent
		if slug == "" {
			return errors.New("relaybay cannot tell which agent you are: its server was not started by a Claude Code session")
		}
		return nil
	})
	return slug, err
}
