package store

import (
	"context"

	"relaybay/pkg/access"
)

// require refuses a caller who lacks a permission on a project, or on the tenant for "".
func (t *tx) require(permission access.Permission, project string) error {
	return access.Authorize(&t.who.Caller, access.Request{Permission: permission, Workspace: project}).Err()
}

// requireOn refuses a caller who lacks a permission on an agent.
func (t *tx) requireOn(permission access.Permission, agent *agentRow) error {
	return access.Authorize(&t.who.Caller, access.Request{Permission: permission, Agent: &agent.Agent}).Err()
}

// Can reports whether the caller has a permission on a workspace, or on the tenant for "". It is for hiding
// what cannot be used: every action is authorised again when it is taken.
func (s *Session) Can(ctx context.Context, permission access.Permission, workspace string) bool {
	return s.read(ctx, func(t *tx) error { return t.require(permission, workspace) }) == nil
}

// CheckPermissions decides each permission on an agent, or else on a workspace, or else on the tenant.
func (s *Session) CheckPermissions(ctx context.Context, agent, workspace string,
	permissions []access.Permission,
) ([]access.Decision, error) {
	decisions := []access.Decision{}
	err := s.readAgents(ctx, func(t *tx) error {
		request := access.Request{Workspace: plain(workspace)}
		if agent != "" {
			row, err := t.agentNamed(agent)
			if err != nil {
				return err
			}
			request.Agent = &row.Agent
		}
		for _, request.Permission = range permissions {
			decisions = append(decisions, access.Authorize(&t.who.Caller, request))
		}
		return t.checkWorkspace(workspace)
	})
	return decisions, err
}
