package access

import (
	"errors"
	"slices"
	"strings"
)

// Caller is whoever asks. The zero Caller may do nothing.
type Caller struct {
	// Account is the person, or the owner of the calling agent. It is zero for a service profile's agent.
	Account int64
	Groups  []int64
	// Grants are those of the person and their groups, or of the calling agent's owner.
	Grants []Grant
	// Agent is set when an agent asks.
	Agent *Credential
	// Machine is set when a change is asked for with only the credential of this joined machine.
	Machine int64
}

// Grant is a role on one workspace, named by its slug, or on the tenant when Workspace is empty.
type Grant struct {
	Role      Role
	Workspace string
}

// Credential is what an agent brings to a request.
type Credential struct {
	ID        int64
	Workspace string
	Role      Role
}

// Mode is who an agent's Access admits.
type Mode string

// The modes of Access.
const (
	Shared   Mode = "shared"
	Selected Mode = "selected"
	Private  Mode = "private"
)

// ParseMode reads a mode as a person typed it. "me" means Private.
func ParseMode(text string) (Mode, error) {
	switch mode := Mode(strings.ToLower(strings.TrimSpace(text))); mode {
	case Shared, Selected, Private:
		return mode, nil
	case "me":
		return Private, nil
	}
	return "", errors.New("unknown Access: use shared, me or selected")
}

// Setting is the Access of a tree. People are named by id, so a reused login inherits nothing (rule 13).
type Setting struct {
	Mode     Mode
	Accounts []int64
	Groups   []int64
}

// Equal reports whether two settings admit the same people.
func (s Setting) Equal(other Setting) bool {
	set := func(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }
	return s.Mode == other.Mode && slices.Equal(set(s.Accounts), set(other.Accounts)) && slices.Equal(set(s.Groups), set(other.Groups))
}

// Agent holds the facts about an agent that a decision needs.
type Agent struct {
	ID        int64
	Slug      string
	Workspace string
	// Owner is an account. It is zero when a service profile owns the agent, or when the account is gone.
	Owner          int64
	ServiceProfile bool
	// Machine is the joined machine that it runs on, or zero for the store's own.
	Machine int64
	// Above lists the agents above this one.
	Above []int64
	// Access is the setting on the tree's top-level agent (rule 1).
	Access Setting
}

// Holds reports whether grants, and for an agent its runtime role too, give a permission on a workspace.
// It knows nothing of Access, so it serves to build queries; a decision comes from Authorize.
func (c *Caller) Holds(p Permission, workspace string) bool { return c.lacks(p, workspace) == "" }

// lacks says why the caller does not hold a permission, or is empty.
func (c *Caller) lacks(p Permission, workspace string) string {
	holder := "no grant"
	if agent := c.Agent; agent != nil {
		switch {
		case !slices.Contains(runtimePermissions, p):
			return "only a person may do that, whatever an agent's role"
		case !agent.Role.Has(p):
			return "runtime role " + agent.Role.Name + " does not have it"
		case p == AgentOwnTree, (p == WorkspaceRead || p == ProposalCreate) && workspace != "" && workspace == agent.Workspace:
			return "" // an agent needs these to work at all, even for a service profile with no grants
		}
		holder = "no grant to the agent's owner"
	}
	if slices.Contains(tenantPermissions, p) {
		workspace = ""
	}
	for _, grant := range c.Grants {
		if (grant.Workspace == "" || grant.Workspace == workspace) && grant.Role.Has(p) && p.exists() {
			return ""
		}
	}
	return holder + " gives it; a tenant admin can add one on the Team page, or with `relaybay grant add`"
}

func (c *Caller) owns(agent *Agent) bool { return c.Account != 0 && c.Account == agent.Owner }

// isOrIsAbove reports whether the caller is the agent itself or an agent above it.
func (c *Caller) isOrIsAbove(agent *Agent) bool {
	return c.Agent != nil && (c.Agent.ID == agent.ID || slices.Contains(agent.Above, c.Agent.ID))
}

// admitted says why the caller has agent.use, or is empty (rules 1, 2 and 4).
func (c *Caller) admitted(agent *Agent) string {
	switch {
	case c.isOrIsAbove(agent):
		return "the caller is that agent or one above it"
	case agent.Access.Mode == Shared && (c.Account != 0 || c.Agent != nil):
		return "the agent is Shared"
	case c.Agent != nil:
		// An agent does not pass as its owner, or a Shared agent would be a way into its owner's Private ones.
		return ""
	case c.owns(agent):
		return "the caller owns the agent"
	case c.Holds(TenantAdminister, ""):
		return "the caller is a tenant admin"
	case agent.Access.Mode != Selected:
		return ""
	case slices.Contains(agent.Access.Accounts, c.Account):
		return "Access names the caller"
	case slices.ContainsFunc(c.Groups, func(group int64) bool { return slices.Contains(agent.Access.Groups, group) }):
		return "Access names a group of the caller's"
	}
	return ""
}
