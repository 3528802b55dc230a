package store

import (
	"cmp"

	"relaybay/pkg/access"
)

// describe gives an agent as the caller sees it.
func (t *tx) describe(row *agentRow) (*Agent, error) {
	roles, err := t.rolesOf(row)
	if err != nil {
		return nil, err
	}
	may := func(permission access.Permission) bool { return t.requireOn(permission, row) == nil }
	a := &Agent{
		ID: row.ID, Slug: row.Slug, Kind: row.kind, State: t.stateOf(row), Workspace: row.Workspace,
		Role: row.role, RoleBroad: roles.Runtime.BroadAtRuntime(),
		GitHubRole: row.gitHubRole, GitHubRoleBroad: roles.GitHub == nil || roles.GitHub.BroadOnGitHub(),
		SteeringPolicy: row.steeringPolicy, PullRequest: row.pullRequest, AccessSetting: AccessSetting{Access: row.Access.Mode},
		Session: row.session, Dir: row.dir, CreatedAt: row.createdAt,
		May: May{Direct: may(access.AgentEdit), Stop: may(access.AgentDelete), Purge: may(access.AgentPurge),
			Control: may(access.AgentAdminister)},
	}
	a.May.ChangeAccess = a.May.Control && row.parent == 0
	details, err := t.prepared(`SELECT coalesce((SELECT slug FROM agents WHERE id = ?2), ''),
		coalesce((SELECT login FROM accounts WHERE id = ?3), ''), coalesce((SELECT name FROM service_profiles WHERE id = ?4), ''),
		(SELECT json_group_array(login ORDER BY login) FROM agent_people JOIN accounts ON id = account_id WHERE agent_id = ?5),
		(SELECT json_group_array(name ORDER BY name) FROM agent_people JOIN account_groups ON id = group_id WHERE agent_id = ?5),
		(SELECT json_group_array(json_object('title', title, 'status', status) ORDER BY position) FROM tasks WHERE agent_id = ?1),
		(SELECT count(*) FROM follow_ups WHERE agent_id = ?1 AND claimed_at = 0 AND NOT opening)`)
	if err != nil {
		return nil, err
	}
	err = details.QueryRowContext(t.ctx, row.ID, row.parent, row.Owner, row.profile, row.top).Scan(
		&a.Parent, &a.Owner, &a.ServiceProfile, jsonColumn{&a.Users}, jsonColumn{&a.Groups}, jsonColumn{&a.Tasks}, &a.FollowUps)
	// An agent's credential reaches down its tree but not up, so it may see an agent and not those above it.
	for i, id := range row.Above {
		above := *row
		above.ID, above.Above = id, row.Above[:i]
		if t.requireOn(access.AgentRead, &above) == nil {
			a.Depth++
		}
	}
	if a.Depth == 0 {
		a.Parent = ""
	}
	switch {
	case row.ServiceProfile:
		a.Controller = "the administrators of " + cmp.Or(row.Workspace, "the tenant")
	case a.Owner == "":
		a.Controller = "its owner, whose account has been removed"
	default:
		a.Controller = "its owner, " + a.Owner
	}
	return a, err
}

func (t *tx) stateOf(row *agentRow) AgentState {
	switch {
	case row.halt != "":
		return AgentState(row.halt)
	case row.kind == Spawned && !t.store.Running(row.ID):
		return Idle
	case row.ended:
		return Ended
	case row.kind == OpenedByHand:
		return Opened
	}
	return Working
}
