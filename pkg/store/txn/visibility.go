package store

import (
	"fmt"
	"strings"

	"relaybay/pkg/access"
)

// The conditions here say in SQL what access.Authorize says of reading, so that counts and pages leak nothing.
// A property test holds the two together.

// hiddenAgent stands for the name of an agent that the caller may not see.
const hiddenAgent = "an agent"

// holding gives the conditions under which the caller holds a permission on the workspace named in a column.
func (t *tx) holding(permission access.Permission, column string) (holds where) {
	if t.who.Holds(permission, "") {
		return holds
	}
	workspaces := []string{}
	consider := func(workspace string) {
		if t.who.Holds(permission, workspace) {
			workspaces = append(workspaces, workspace)
		}
	}
	for _, grant := range t.who.Grants {
		consider(grant.Workspace)
	}
	if t.who.Agent != nil {
		consider(t.who.Agent.Workspace)
	}
	holds.add(column+" IN (SELECT value FROM json_each(?))", toJSON(workspaces))
	return holds
}

// visibleProjects gives the conditions under which the caller may read the project whose slug is in a column.
func (t *tx) visibleProjects(column string) where { return t.holding(access.WorkspaceRead, column) }

// visibleAgents gives the conditions under which the caller may see the agent a, whose top-level agent is top.
func (t *tx) visibleAgents() (visible where) {
	administers, reads := t.holding(access.WorkspaceAdminister, "a.workspace"), t.holding(access.AgentRead, "a.workspace")
	if len(administers.terms) == 0 {
		return visible
	}
	admitted, reading := "TRUE", reads.String()
	if agent := t.who.Agent; agent != nil {
		ownTree := fmt.Sprintf("instr(a.lineage, '/%d/') > 0", agent.ID)
		admitted = "top.access = 'shared' OR " + ownTree
		if t.who.Holds(access.AgentOwnTree, "") {
			reading += " OR " + ownTree
		}
	} else if !t.who.Holds(access.TenantAdminister, "") {
		admitted = fmt.Sprintf(`top.access = 'shared' OR a.owner_id = %[1]d OR top.access = 'selected' AND EXISTS (
			SELECT 1 FROM agent_people n WHERE n.agent_id = top.id
			AND (n.account_id = %[1]d OR n.group_id IN (SELECT group_id FROM group_members WHERE account_id = %[1]d)))`, t.who.Account)
	}
	visible.add(administers.String()+" OR ("+admitted+") AND ("+reading+")", append(administers.args, reads.args...)...)
	return visible
}

// visibleRows gives the conditions under which the caller may see a row of the journal, of proposals or of approvals.
// It is empty for a caller who sees everything.
func (t *tx) visibleRows(table string) where {
	visible, agents := t.visibleProjects(table+".project"), t.visibleAgents()
	if len(agents.terms) == 0 {
		return visible
	}
	seen := agents.String()
	if self := t.who.agent; table == "proposals" && self != nil && self.kind == OpenedByHand {
		// A person's session must learn what became of a proposal from their session of yesterday.
		// It is shown no author: see Proposal.withoutHiddenAuthor.
		seen += fmt.Sprintf(" OR a.owner_id = %d AND a.kind = '%s'", self.Owner, OpenedByHand)
	}
	visible.add(table+".agent_id = 0 OR EXISTS (SELECT 1 FROM "+agentTables+" WHERE a.id = "+table+".agent_id AND ("+seen+"))",
		agents.args...)
	return visible
}

// withoutHiddenAuthor blanks the agent behind a proposal that visibleRows lets through although that agent is hidden.
func (p *Proposal) withoutHiddenAuthor(who *caller) {
	if self := who.agent; self != nil && self.kind == OpenedByHand && p.AgentID != self.ID {
		p.Author, p.FiledBy = Author{}, hiddenAgent
	}
}

// withoutHiddenSenders blanks the names of agents that the caller may not see, where they acted on one that the caller does see.
func withoutHiddenSenders[T any](t *tx, items []T, by func(*T) *string) error {
	if len(t.visibleAgents().terms) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for i := range items {
		name := by(&items[i])
		slug, isAgent := strings.CutPrefix(*name, agentMark)
		if _, known := seen[slug]; isAgent && !known {
			sender, err := t.agentWhere("a.slug = ?", slug)
			if err != nil {
				return err
			}
			seen[slug] = sender != nil && t.requireOn(access.AgentRead, sender) == nil
		}
		if isAgent && !seen[slug] {
			*name = hiddenAgent
		}
	}
	return nil
}
