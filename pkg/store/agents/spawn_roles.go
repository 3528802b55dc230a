package agents

import (
	"cmp"

	"relaybay/pkg/access"
	"relaybay/pkg/store/txn"
)

// chooseRoles holds the roles within those of a starting agent, and within those of the parent or the old agent
// unless the starter controls it. Otherwise using an agent would be a way to more than its roles.
func (p *spawnPlan) chooseRoles() (err error) {
	a, limits := p.agent, []*agentRow{}
	if p.starter != nil {
		limits = append(limits, p.starter)
	}
	if from := cmp.Or(p.old, p.parent); from != nil && (p.Who.Agent != nil || p.requireOn(access.AgentAdminister, from) != nil) {
		limits = append(limits, from)
	}
	a.role, a.gitHubRole = access.RoleAgent, access.RoleCodingAgent
	if p.old != nil {
		a.role, a.gitHubRole = p.old.role, p.old.gitHubRole
		if p.ForceNew {
			a.gitHubRole = cmp.Or(a.gitHubRole, access.RoleCodingAgent)
		}
	} else if p.parent != nil || p.starter != nil {
		if err := p.narrowDefaults(cmp.Or(p.parent, p.starter)); err != nil {
			return err
		}
	}
	if p.roles, err = p.tx.chooseRoles(a, p.Role, p.GitHubRole); err != nil {
		return err
	}
	for _, limit := range limits {
		most, err := p.rolesOf(limit)
		if beyond := p.roles.Beyond(most); err != nil || beyond != "" {
			return cmp.Or(err, txn.Refuse("role", "the new agent would have %s, which %s does not; choose a narrower role",
				beyond, cmp.Or(limit.Slug, "this session")))
		}
	}
	return nil
}

// narrowDefaults takes another agent's role wherever the default would go beyond it.
func (p *spawnPlan) narrowDefaults(other *agentRow) error {
	defaults, err := p.rolesOf(p.agent)
	most, mostErr := p.rolesOf(other)
	if defaults.Beyond(access.Roles{Runtime: most.Runtime}) != "" {
		p.agent.role = other.role
	}
	if defaults.Beyond(access.Roles{Runtime: defaults.Runtime, GitHub: most.GitHub}) != "" {
		p.agent.gitHubRole = other.gitHubRole
	}
	return cmp.Or(err, mostErr)
}

func (p *spawnPlan) chooseAccess() (err error) {
	a, chosen, from := p.agent, !p.noAccessChosen(), cmp.Or(p.old, p.parent)
	a.Access.Mode = p.roles.DefaultMode()
	if chosen { // rule 15
		if a.Access, err = p.resolve(p.AccessSetting); err != nil {
			return err
		}
	}
	if from == nil {
		return nil
	}
	unchanged := !chosen || a.Access.Equal(from.Access)
	switch {
	case p.parent == nil && unchanged:
		a.Access = from.Access // rule 8
	case p.parent == nil:
		return p.requireOn(access.AgentAdminister, from) // rule 12
	case !unchanged:
		return txn.Refuse("access", "sits on the top-level agent and holds for its whole tree; leave it out")
	case !chosen && p.old == nil && p.roles.Broad() && from.Access.Mode != access.Private:
		return txn.Refuse("access", "an agent with a broad role starts Private, but this tree is not; "+
			"start it top-level, or choose the tree's own Access (%s) for it", from.Access.Mode)
	}
	return nil
}
