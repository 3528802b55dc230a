package access

import "slices"

// Role is a named list of permissions. It is granted to people, or given to an agent as its runtime or GitHub role.
type Role struct {
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
	BuiltIn     bool         `json:"built_in,omitempty"`
}

// The names of the built-in roles.
const (
	RoleAdmin  = "relaybay-admin"
	RoleMember = "relaybay-member"
	RoleViewer = "relaybay-viewer"

	RoleAgent        = "relaybay-agent" // the default runtime role
	RoleDirector     = "relaybay-director"
	RoleUnrestricted = "relaybay-unrestricted" // both a runtime and a GitHub role

	RoleReadOnly    = "relaybay-read-only"
	RoleCodingAgent = "relaybay-coding-agent" // the default GitHub role
)

// BuiltInRoles lists the roles that every tenant has.
func BuiltInRoles() []Role {
	role := func(name string, permissions ...Permission) Role { return Role{name, permissions, true} }
	return []Role{
		role(RoleAdmin, "*"),
		role(RoleMember, WorkspaceRead, ProposalCreate, AgentCreate, AgentRead, AgentEdit, AgentDelete),
		role(RoleViewer, WorkspaceRead, AgentRead),
		role(RoleAgent, WorkspaceRead, ProposalCreate, AgentRead, AgentOwnTree),
		role(RoleDirector, WorkspaceRead, ProposalCreate, AgentRead, AgentOwnTree, AgentCreate, AgentEdit, AgentDelete),
		role(RoleUnrestricted, "*"),
		role(RoleReadOnly, GitHubRead),
		role(RoleCodingAgent, GitHubRead, GitHubPush, GitHubWrite),
	}
}

// BuiltInRole finds a built-in role by name.
func BuiltInRole(name string) (Role, bool) {
	for _, role := range BuiltInRoles() {
		if role.Name == name {
			return role, true
		}
	}
	return Role{}, false
}

// Has reports whether the role lists any of the permissions, by name or by wildcard.
func (r Role) Has(anyOf ...Permission) bool {
	return slices.ContainsFunc(r.Permissions, func(p Permission) bool { return slices.ContainsFunc(anyOf, p.Covers) })
}

// Granted lists what a person gets from a grant of the role on a workspace, or on the tenant for "".
func (r Role) Granted(workspace string) []Permission {
	granted := slices.Concat(runtimePermissions, personPermissions)
	if workspace == "" {
		granted = append(granted, tenantPermissions...)
	}
	return slices.DeleteFunc(granted, func(p Permission) bool { return !r.Has(p) || p == AgentUse || p == AgentOwnTree })
}

// BroadAtRuntime reports whether an agent with this runtime role reaches outside its own tree (rule 14).
func (r Role) BroadAtRuntime() bool {
	return r.Has(AgentCreate, AgentEdit, AgentDelete, AgentPurge, AgentAdminister, WorkspaceAdminister)
}

// BroadOnGitHub reports whether an agent with this GitHub role can merge, approve or change settings (rule 14).
func (r Role) BroadOnGitHub() bool { return r.Has(GitHubMerge, GitHubApprove, GitHubSettings) }

// FitsRuntime reports whether the role gives an agent anything as its runtime role.
func (r Role) FitsRuntime() bool { return r.Has(runtimePermissions...) }

// FitsGitHub reports whether the role gives an agent anything as its GitHub role.
func (r Role) FitsGitHub() bool { return r.Has(gitHubPermissions...) }

// Roles are an agent's two roles. A session that a person opened by hand has no GitHub role.
type Roles struct {
	Runtime Role
	GitHub  *Role
}

// Broad reports whether either role is broad. With no GitHub role an agent has its person's own rights there.
func (r Roles) Broad() bool {
	return r.Runtime.BroadAtRuntime() || r.GitHub == nil || r.GitHub.BroadOnGitHub()
}

// DefaultMode is the Access that an agent starts with unless its starter chooses (rule 15).
func (r Roles) DefaultMode() Mode {
	if r.Broad() {
		return Private
	}
	return Shared
}

// Beyond names a permission that these roles give and limit does not, or is empty.
func (r Roles) Beyond(limit Roles) Permission {
	for _, p := range runtimePermissions {
		if p != AgentUse && r.Runtime.Has(p) && !limit.Runtime.Has(p) {
			return p
		}
	}
	for _, p := range gitHubPermissions {
		if limit.GitHub != nil && !limit.GitHub.Has(p) && (r.GitHub == nil || r.GitHub.Has(p)) {
			return p
		}
	}
	return ""
}
