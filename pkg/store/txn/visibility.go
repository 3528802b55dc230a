package txn

import (
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
)

// The conditions here say in SQL what access.Authorize says of reading, so that counts and pages leak nothing.
// A property test holds the two together.

// AgentTables joins each agent a to its top-level agent, which holds the tree's Access.
const AgentTables = "agents a JOIN agents top ON top.id = a.top_id"

// HiddenAgent stands for the name of an agent that the caller may not see.
const HiddenAgent = "an agent"

// Holding gives the conditions under which the caller holds a permission on the workspace named in a column.
func (t *Tx) Holding(permission access.Permission, column string) (holds sqldb.Where) {
	if t.Who.Holds(permission, "") {
		return holds
	}
	workspaces := []string{}
	consider := func(workspace string) {
		if t.Who.Holds(permission, workspace) {
			workspaces = append(workspaces, workspace)
		}
	}
	for _, grant := range t.Who.Grants {
		consider(grant.Workspace)
	}
	if t.Who.Agent != nil {
		consider(t.Who.Agent.Workspace)
	}
	holds.Add(column+" = ANY(?)", workspaces)
	return holds
}

// VisibleProjects gives the conditions under which the caller may read the project whose slug is in a column.
func (t *Tx) VisibleProjects(column string) sqldb.Where {
	return t.Holding(access.WorkspaceRead, column)
}

// VisibleAgents gives the conditions under which the caller may see the agent a, whose top-level agent is top.
func (t *Tx) VisibleAgents() (visible sqldb.Where) {
	administers, reads := t.Holding(access.WorkspaceAdminister, "a.workspace"), t.Holding(access.AgentRead, "a.workspace")
	if administers.Empty() {
		return visible
	}
	admitted, reading := "TRUE", reads.String()
	if agent := t.Who.Agent; agent != nil {
		ownTree := fmt.Sprintf("a.lineage LIKE '%%/%d/%%'", agent.ID)
		admitted = "top.access = 'shared' OR " + ownTree
		if t.Who.Holds(access.AgentOwnTree, "") {
			reading += " OR " + ownTree
		}
	} else if !t.Who.Holds(access.TenantAdminister, "") {
		admitted = fmt.Sprintf(`top.access = 'shared' OR a.owner_id = %[1]d OR top.access = 'selected' AND EXISTS (
			SELECT 1 FROM agent_people n WHERE n.agent_id = top.id
			AND (n.account_id = %[1]d OR n.group_id IN (SELECT group_id FROM group_members WHERE account_id = %[1]d)))`, t.Who.Account)
	}
	visible.Add(administers.String()+" OR ("+admitted+") AND ("+reading+")", append(administers.Args, reads.Args...)...)
	return visible
}

// VisibleRows gives the conditions under which the caller may see a row of the journal, of proposals or of approvals.
// It is empty for a caller who sees everything.
func (t *Tx) VisibleRows(table string) sqldb.Where {
	visible, agents := t.VisibleProjects(table+".project"), t.VisibleAgents()
	if agents.Empty() {
		return visible
	}
	seen := agents.String()
	if table == "proposals" && t.Who.OpenedByHand {
		// A person's session must learn what became of a proposal from their session of yesterday.
		// It is shown no author: see Proposal.withoutHiddenAuthor.
		seen += fmt.Sprintf(" OR a.owner_id = %d AND a.kind = 'session'", t.Who.Account)
	}
	visible.Add(table+".agent_id = 0 OR EXISTS (SELECT 1 FROM "+AgentTables+" WHERE a.id = "+table+".agent_id AND ("+seen+"))",
		agents.Args...)
	return visible
}

// WithoutHiddenSenders blanks the names of agents that the caller may not see, where they acted on one that the caller does see.
func WithoutHiddenSenders[T any](t *Tx, items []T, by func(*T) *string) error {
	visible := t.VisibleAgents()
	var senders []string
	for i := range items {
		if slug, isAgent := strings.CutPrefix(*by(&items[i]), AgentMark); isAgent {
			senders = append(senders, slug)
		}
	}
	if visible.Empty() || len(senders) == 0 {
		return nil
	}
	visible.Add("a.slug = ANY(?)", senders)
	seen, err := sqldb.Column[string](t, "SELECT a.slug FROM "+AgentTables+" WHERE "+visible.String(), visible.Args...)
	for i := range items {
		name := by(&items[i])
		if slug, isAgent := strings.CutPrefix(*name, AgentMark); isAgent && !slices.Contains(seen, slug) {
			*name = HiddenAgent
		}
	}
	return err
}
