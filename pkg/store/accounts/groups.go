package store

import (
	"cmp"
	"context"
	"strings"

	"relaybay/pkg/access"
)

// Group is a named set of accounts.
type Group struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
}

// Groups lists the groups, by name.
func (s *Session) Groups(ctx context.Context) (groups []Group, err error) {
	err = s.read(ctx, func(t *tx) error {
		groups, err = collect(t, `SELECT g.name, (SELECT json_group_array(a.login ORDER BY a.login) FROM group_members m
			JOIN accounts a ON a.id = m.account_id WHERE m.group_id = g.id) FROM account_groups g ORDER BY g.name`, nil,
			func(g *Group) []any { return []any{&g.Name, jsonColumn{&g.Members}} })
		return err
	})
	return groups, err
}

// AddToGroup adds accounts to a group, which is made if it is new.
func (s *Session) AddToGroup(ctx context.Context, name string, logins ...string) error {
	name = plain(name)
	summary := "added the group " + name
	if len(logins) > 0 {
		summary = "added " + plain(strings.Join(logins, ", ")) + " to the group " + name
	}
	return s.administer(ctx, access.AccountManage, summary, func(t *tx) error {
		return cmp.Or(t.checkName("name", name), t.exec("INSERT INTO account_groups (name) VALUES (?) ON CONFLICT DO NOTHING", name),
			t.eachMember(name, logins, "INSERT INTO group_members (group_id, account_id) VALUES (?, ?) ON CONFLICT DO NOTHING"))
	})
}

// RemoveFromGroup takes accounts out of a group.
func (s *Session) RemoveFromGroup(ctx context.Context, name string, logins ...string) error {
	summary := "took " + plain(strings.Join(logins, ", ")) + " out of the group " + plain(name)
	return s.administer(ctx, access.AccountManage, summary, func(t *tx) error {
		return t.eachMember(name, logins, "DELETE FROM group_members WHERE group_id = ? AND account_id = ?")
	})
}

func (t *tx) eachMember(name string, logins []string, statement string) error {
	group, err := t.idOf(groupNames, name)
	accounts, accountsErr := t.idsOf(accountNames, logins)
	err = cmp.Or(err, accountsErr)
	for i := 0; i < len(accounts) && err == nil; i++ {
		err = t.exec(statement, group, accounts[i])
	}
	return err
}

// RemoveGroup removes a group, with its grants and its place in any agent's Access.
func (s *Session) RemoveGroup(ctx context.Context, name string) error {
	return s.administer(ctx, access.AccountManage, "removed the group "+plain(name), func(t *tx) error {
		id, err := t.idOf(groupNames, name)
		return cmp.Or(err, t.exec("DELETE FROM account_groups WHERE id = ?", id))
	})
}
