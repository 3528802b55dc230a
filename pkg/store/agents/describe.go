package agents

import (
	"cmp"
	"database/sql"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
)

// describe gives an agent as the caller sees it.
func (t *tx) describe(row *agentRow) (*Agent, error) {
	agents, err := t.describeAll([]*agentRow{row})
	return agents[0], err
}

// describeAll asks for all agents' details at once, since a query for each would be most of a listing's time.
func (t *tx) describeAll(rows []*agentRow) (agents []*Agent, err error) {
	agents = make([]*Agent, len(rows))
	ids, positions := make([]int64, len(rows)), map[int64]int{}
	for i, row := range rows {
		ids[i], positions[row.ID] = row.ID, i
		if agents[i], err = t.outline(row); err != nil {
			return agents, err
		}
	}
	err = t.Each(`SELECT a.id, coalesce((SELECT slug FROM agents WHERE id = a.parent_id), ''),
		coalesce((SELECT login FROM accounts WHERE id = a.owner_id), ''),
		coalesce((SELECT name FROM service_profiles WHERE id = a.profile_id), ''),
		(SELECT json_group_array(login ORDER BY login) FROM agent_people JOIN accounts ON id = account_id WHERE agent_id = a.top_id),
		(SELECT json_group_array(name ORDER BY name) FROM agent_people JOIN account_groups ON id = group_id WHERE agent_id = a.top_id),
		(SELECT json_group_array(json_object('title', title, 'status', status) ORDER BY position) FROM tasks WHERE agent_id = a.id),
		(SELECT count(*) FROM follow_ups WHERE agent_id = a.id AND claimed_at = 0 AND NOT opening),
		coalesce((SELECT name FROM machines WHERE id = a.machine_id), ''),
		coalesce((SELECT CASE WHEN kind = 'error' THEN text END FROM history WHERE agent_id = a.id AND author = '' ORDER BY id DESC LIMIT 1), '')
		FROM agents a WHERE a.id = ANY(?)`, []any{ids},
		func(details *sql.Rows) error {
			var d Agent
			if err := details.Scan(&d.ID, &d.Parent, &d.Owner, &d.ServiceProfile, sqldb.JSON(&d.Users), sqldb.JSON(&d.Groups),
				sqldb.JSON(&d.Tasks), &d.FollowUps, &d.Machine, &d.Failure); err != nil {
				return err
			}
			a, row := agents[positions[d.ID]], rows[positions[d.ID]]
			a.Owner, a.ServiceProfile, a.Users, a.Groups, a.Tasks, a.FollowUps = d.Owner, d.ServiceProfile, d.Users, d.Groups, d.Tasks, d.FollowUps
			if a.Depth > 0 {
				a.Parent = d.Parent
			}
			if a.State == Idle {
				a.Failure = d.Failure
			}
			a.Machine, a.Controller = d.Machine, controllerOf(row, a.Owner)
			return nil
		})
	return agents, err
}

// outline gives what can be told of an agent from its own row.
func (t *tx) outline(row *agentRow) (*Agent, error) {
	roles, err := t.rolesOf(row)
	if err != nil {
		return nil, err
	}
	may := func(permission access.Permission) bool { return t.requireOn(permission, row) == nil }
	a := &Agent{
		ID: row.ID, Slug: row.Slug, Kind: row.kind, State: t.stateOf(row), Workspace: row.Workspace, Client: row.clientName,
		Role: row.role, RoleBroad: roles.Runtime.BroadAtRuntime(),
		GitHubRole: row.gitHubRole, GitHubRoleBroad: roles.GitHub == nil || roles.GitHub.BroadOnGitHub(),
		SteeringPolicy: row.steeringPolicy, PullRequest: row.pullRequest, AccessSetting: AccessSetting{Access: row.Access.Mode},
		Session: row.session, Dir: row.dir, CreatedAt: row.createdAt,
		May: May{Direct: may(access.AgentEdit), Stop: may(access.AgentDelete), Purge: may(access.AgentPurge),
			Control: may(access.AgentAdminister)},
	}
	a.May.ChangeAccess = a.May.Control && row.parent == 0
	// An agent's credential reaches down its tree but not up, so it may see an agent and not those above it.
	for i, id := range row.Above {
		above := *row
		above.ID, above.Above = id, row.Above[:i]
		if t.requireOn(access.AgentRead, &above) == nil {
			a.Depth++
		}
	}
	return a, nil
}

func controllerOf(row *agentRow, owner string) string {
	switch {
	case row.ServiceProfile:
		return "the administrators of " + cmp.Or(row.Workspace, "the tenant")
	case owner == "":
		return "its owner, whose account has been removed"
	}
	return "its owner, " + owner
}

func (t *tx) stateOf(row *agentRow) AgentState {
	switch {
	case row.halt != "":
		return AgentState(row.halt)
	case row.kind == Spawned && !t.running(row):
		return Idle
	case row.ended:
		return Ended
	case row.kind == OpenedByHand:
		return Opened
	}
	return Working
}
