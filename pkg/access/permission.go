// Package access decides who may do what in relaybay, and to which agent.
// It is pure: callers load the facts, and it reads no file, clock or database.
// "Rule N" in a comment is the rule of that number in docs/access.md.
package access

import (
	"fmt"
	"slices"
	"strings"
)

// Permission names one thing that a caller may do. In a role it may also be a wildcard: "*" or "agent.*".
type Permission string

// Permissions on a workspace. A grant on the tenant gives them on every workspace.
const (
	WorkspaceRead        Permission = "workspace.read" // its map, proposals and journal
	WorkspaceDelete      Permission = "workspace.delete"
	WorkspaceAdminister  Permission = "workspace.administer" // see, stop and purge its agents
	EnvironmentEdit      Permission = "environment.edit"
	EnvironmentUnlock    Permission = "environment.unlock"
	LevelEdit            Permission = "level.edit"
	PolicyEdit           Permission = "policy.edit" // asked on the tenant, it means policy.toml
	ProposalCreate       Permission = "proposal.create"
	ProposalDecide       Permission = "proposal.decide"
	ApprovalDecide       Permission = "approval.decide"
	GrantManage          Permission = "grant.manage"
	ServiceProfileAssume Permission = "service-profile.assume"
)

// Permissions on agents.
const (
	AgentCreate     Permission = "agent.create"
	AgentUse        Permission = "agent.use" // comes from the agent's Access, never from a grant
	AgentRead       Permission = "agent.read"
	AgentEdit       Permission = "agent.edit"
	AgentDelete     Permission = "agent.delete"
	AgentPurge      Permission = "agent.purge"
	AgentAdminister Permission = "agent.administer"
	// AgentOwnTree, in a runtime role, lets an agent see, direct and stop itself and the agents below it.
	AgentOwnTree Permission = "agent.own-tree"
)

// Permissions that only a grant on the tenant gives.
const (
	TenantAdminister     Permission = "tenant.administer"
	WorkspaceCreate      Permission = "workspace.create"
	JournalPrune         Permission = "journal.prune"
	AccountManage        Permission = "account.manage" // accounts, their tokens, and groups
	RoleManage           Permission = "role.manage"
	ServiceProfileManage Permission = "service-profile.manage"
	SteeringPolicyManage Permission = "steering-policy.manage"
)

// Permissions of a GitHub role.
const (
	GitHubRead     Permission = "github.read"
	GitHubPush     Permission = "github.push"
	GitHubWrite    Permission = "github.write" // pull requests, issues, comments and releases
	GitHubMerge    Permission = "github.merge"
	GitHubApprove  Permission = "github.approve"
	GitHubSettings Permission = "github.settings"
)

var (
	runtimePermissions = []Permission{
		WorkspaceRead, WorkspaceAdminister, ProposalCreate, ServiceProfileAssume,
		AgentCreate, AgentUse, AgentRead, AgentEdit, AgentDelete, AgentPurge, AgentAdminister, AgentOwnTree,
	}
	// No runtime role gives these two sets, whatever it lists (rule 16).
	personPermissions = []Permission{
		WorkspaceDelete, EnvironmentEdit, EnvironmentUnlock, LevelEdit, PolicyEdit, ProposalDecide, ApprovalDecide, GrantManage,
	}
	tenantPermissions = []Permission{
		TenantAdminister, WorkspaceCreate, JournalPrune, AccountManage, RoleManage, ServiceProfileManage, SteeringPolicyManage,
	}
	gitHubPermissions = []Permission{GitHubRead, GitHubPush, GitHubWrite, GitHubMerge, GitHubApprove, GitHubSettings}
)

// Permissions lists every permission, sorted.
func Permissions() []Permission {
	all := slices.Concat(families()...)
	slices.Sort(all)
	return all
}

func families() [][]Permission {
	return [][]Permission{runtimePermissions, personPermissions, tenantPermissions, gitHubPermissions}
}

func (p Permission) exists() bool {
	return slices.ContainsFunc(families(), func(family []Permission) bool { return slices.Contains(family, p) })
}

// Covers reports whether p, which may be a wildcard, includes other.
func (p Permission) Covers(other Permission) bool {
	if prefix, wild := strings.CutSuffix(string(p), "*"); wild && (prefix == "" || strings.HasSuffix(prefix, ".")) {
		return strings.HasPrefix(string(other), prefix)
	}
	return p == other
}

// ParsePermission reads a permission or a wildcard as a person typed it.
func ParsePermission(text string) (Permission, error) {
	p := Permission(strings.ToLower(strings.TrimSpace(text)))
	if !slices.ContainsFunc(Permissions(), p.Covers) {
		return "", fmt.Errorf("unknown permission %q: use *, a family such as agent.*, or one of %v", text, Permissions())
	}
	return p, nil
}
