package agents

import (
	"cmp"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// AgentKind says how an agent came to be.
type AgentKind string

// The kinds of agent.
const (
	OpenedByHand AgentKind = "session"
	Spawned      AgentKind = "spawned"
	Subagent     AgentKind = "subagent"
)

// spawnedClient is the client that spawned agents run in.
const spawnedClient = "claude"

// agentRow is an agent as it is stored, whoever the caller is.
type agentRow struct {
	access.Agent
	kind                 AgentKind
	parent, top, profile int64
	lineage              string

	role, gitHubRole, steeringPolicy, pullRequest string
	session, subagent, launchSession, dir         string
	// clientName is the coding agent that it runs in. It is empty until a hook has said.
	clientName string

	resumable, ended, busy bool
	halt                   snapshot.Halt
	createdAt              time.Time
}

// agentRows loads the chosen agents that are not purged. A limit of 0 loads all.
func (t *tx) agentRows(chosen sqldb.Where, order string, limit int) (agents []*agentRow, err error) {
	chosen.Add("a.slug IS NOT NULL")
	err = t.Each(`SELECT a.id, a.slug, coalesce(a.workspace, ''), a.owner_id, top.access,
		(SELECT json_group_array(account_id) FROM agent_people WHERE agent_id = top.id AND account_id IS NOT NULL),
		(SELECT json_group_array(group_id) FROM agent_people WHERE agent_id = top.id AND group_id IS NOT NULL),
		a.kind, a.parent_id, a.top_id, a.profile_id, a.lineage, a.role, a.github_role, a.steering_policy, a.pull_request,
		a.session, a.subagent, a.launch_session, a.dir, a.resumable, a.ended, a.halt, a.created_at, a.client_name, a.machine_id, a.busy
		FROM `+txn.AgentTables+" WHERE "+chosen.String()+" ORDER BY "+order+" LIMIT "+strconv.Itoa(sqldb.OrAll(limit)),
		chosen.Args, func(rows *sql.Rows) error {
			a := &agentRow{}
			err := rows.Scan(&a.ID, &a.Slug, &a.Workspace, &a.Owner, &a.Access.Mode,
				sqldb.JSON(&a.Access.Accounts), sqldb.JSON(&a.Access.Groups),
				&a.kind, &a.parent, &a.top, &a.profile, &a.lineage, &a.role, &a.gitHubRole, &a.steeringPolicy, &a.pullRequest,
				&a.session, &a.subagent, &a.launchSession, &a.dir, &a.resumable, &a.ended, &a.halt, sqldb.Time(&a.createdAt), &a.clientName,
				&a.Machine, &a.busy)
			a.ServiceProfile = a.profile != 0
			for part := range strings.SplitSeq(a.lineage, "/") {
				if id, _ := strconv.ParseInt(part, 10, 64); id != 0 && id != a.ID {
					a.Above = append(a.Above, id)
				}
			}
			agents = append(agents, a)
			return err
		})
	return agents, err
}

// agentWhere gives the newest agent that meets a condition, or nil.
func (t *tx) agentWhere(condition string, args ...any) (*agentRow, error) {
	var chosen sqldb.Where
	chosen.Add(condition, args...)
	agents, err := t.agentRows(chosen, "a.id DESC", 1)
	if len(agents) == 0 {
		return nil, err
	}
	return agents[0], err
}

func (t *tx) agentNamed(slug string) (*agentRow, error) {
	agent, err := t.agentWhere("a.slug = ?", txn.Plain(slug))
	if agent == nil {
		return nil, cmp.Or(err, t.Missing("agent", slug))
	}
	return agent, err
}

// agentFor gives an agent on which the caller has a permission.
func (t *tx) agentFor(permission access.Permission, slug string) (*agentRow, error) {
	agent, err := t.agentNamed(slug)
	if err != nil {
		return nil, err
	}
	return agent, t.requireOn(permission, agent)
}

// subtree chooses an agent and those below it.
func (a *agentRow) subtree() (chosen sqldb.Where) {
	chosen.Add("a.top_id = ? AND a.lineage LIKE ?", a.top, a.lineage+"%")
	return chosen
}

func (a *agentRow) author() txn.Author {
	return txn.Author{AgentID: a.ID, Agent: a.Slug, Session: a.session, Subagent: a.subagent}
}

// event starts a journal row about the agent, which is seen by those who see the agent.
func (a *agentRow) event(kind journal.EventType, by, summary string) *journal.Event {
	return &journal.Event{Type: kind, Project: a.Workspace, Author: a.author(), By: by, Summary: summary}
}

func (t *tx) rolesOf(a *agentRow) (roles access.Roles, err error) {
	if roles.Runtime, err = accounts.Role(t.Tx, a.role); err != nil || a.gitHubRole == "" {
		return roles, err
	}
	gitHub, err := accounts.Role(t.Tx, a.gitHubRole)
	roles.GitHub = &gitHub
	return roles, err
}

// insertAgent stores a new agent with its Access, so that it is never shared in between (rule 15).
// Under a parent it has the parent's workspace, owner, service profile and Access.
func (t *tx) insertAgent(a, parent *agentRow) (*agentRow, error) {
	lineage := "/"
	if parent != nil {
		a.Workspace, a.Owner, a.profile, a.parent, lineage = parent.Workspace, parent.Owner, parent.profile, parent.ID, parent.lineage
		a.Access = access.Setting{Mode: access.Private}
	}
	if a.kind == Spawned {
		a.clientName = spawnedClient
	}
	id, err := t.Insert(`INSERT INTO agents (slug, kind, workspace, parent_id, access, owner_id, profile_id, role, github_role,
		steering_policy, pull_request, session, subagent, launch_session, dir, resumable, halt, created_at, client_name, machine_id)
		VALUES (?, ?, (SELECT slug FROM projects WHERE slug = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		a.Slug, a.kind, a.Workspace, a.parent, a.Access.Mode, a.Owner, a.profile, a.role, a.gitHubRole,
		cmp.Or(a.steeringPolicy, access.OwnerOnly), a.pullRequest, a.session, a.subagent, a.launchSession, a.dir, a.resumable,
		string(a.halt), t.Now.UnixMilli(), a.clientName, t.From.ID)
	if err != nil {
		return nil, err
	}
	top := id
	if parent != nil {
		top = parent.top
	}
	if err := t.Exec("UPDATE agents SET top_id = ?, lineage = ? WHERE id = ?", top, fmt.Sprintf("%s%d/", lineage, id), id); err != nil {
		return nil, err
	}
	if a.Access.Mode == access.Selected {
		if err := t.saveAccess(id, a.Access); err != nil {
			return nil, err
		}
	}
	return t.agentWhere("a.id = ?", id)
}

func (t *tx) saveAccess(id int64, setting access.Setting) error {
	if err := t.Exec("UPDATE agents SET access = ? WHERE id = ?", setting.Mode, id); err != nil {
		return err
	}
	if err := t.Exec("DELETE FROM agent_people WHERE agent_id = ?", id); err != nil {
		return err
	}
	if err := t.Exec("INSERT INTO agent_people (agent_id, account_id) SELECT ?, id FROM accounts WHERE id = ANY(?)", id, setting.Accounts); err != nil {
		return err
	}
	return t.Exec("INSERT INTO agent_people (agent_id, group_id) SELECT ?, id FROM account_groups WHERE id = ANY(?)", id, setting.Groups)
}
