package accounts

import (
	"cmp"
	"context"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Group is a named set of accounts.
type Group struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
}

// Groups lists the groups, by name.
func (s Session) Groups(ctx context.Context) (groups []Group, err error) {
	err = s.read(ctx, func(t *tx) error {
		groups, err = sqldb.Collect(t, `SELECT g.name, (SELECT json_group_array(a.login ORDER BY a.login) FROM group_members m
			JOIN accounts a ON a.id = m.account_id WHERE m.group_id = g.id) FROM account_groups g ORDER BY g.name`, nil,
			func(g *Group) []any { return []any{&g.Name, sqldb.JSON(&g.Members)} })
		return err
	})
	return groups, err
}

// SaveGroup makes a group with exactly these members. Only with replace may it be one that exists,
// so that nobody is put among another group's grants by a name that was taken.
func (s Session) SaveGroup(ctx context.Context, group Group, replace bool) error {
	name := txn.Plain(group.Name)
	summary := "set the members of the group " + name + " to " + cmp.Or(txn.Plain(strings.Join(group.Members, ", ")), "nobody")
	return s.administer(ctx, access.AccountManage, summary, func(t *tx) error {
		if !replace {
			if err := t.CheckNewName(txn.GroupNames, name); err != nil {
				return err
			}
			if err := t.Exec("INSERT INTO account_groups (name) VALUES (?)", name); err != nil {
				return err
			}
		}
		if err := t.Exec("DELETE FROM group_members WHERE group_id IN (SELECT id FROM account_groups WHERE name = ?)", name); err != nil {
			return err
		}
		return t.eachMember(name, group.Members, addMember)
	})
}

const addMember = "INSERT INTO group_members (group_id, account_id) VALUES (?, ?) ON CONFLICT DO NOTHING"

// AddToGroup adds accounts to a group, which is made if it is new.
func (s Session) AddToGroup(ctx context.Context, name string, logins ...string) error {
	name = txn.Plain(name)
	summary := "added the group " + name
	if len(logins) > 0 {
		summary = "added " + txn.Plain(strings.Join(logins, ", ")) + " to the group " + name
	}
	return s.administer(ctx, access.AccountManage, summary, func(t *tx) error {
		if err := t.CheckName("name", name); err != nil {
			return err
		}
		if err := t.Exec("INSERT INTO account_groups (name) VALUES (?) ON CONFLICT DO NOTHING", name); err != nil {
			return err
		}
		return t.eachMember(name, logins, addMember)
	})
}

// RemoveFromGroup takes accounts out of a group.
func (s Session) RemoveFromGroup(ctx context.Context, name string, logins ...string) error {
	summary := "took " + txn.Plain(strings.Join(logins, ", ")) + " out of the group " + txn.Plain(name)
	return s.administer(ctx, access.AccountManage, summary, func(t *tx) error {
		return t.eachMember(name, logins, "DELETE FROM group_members WHERE group_id = ? AND account_id = ?")
	})
}

func (t *tx) eachMember(name string, logins []string, statement string) error {
	group, err := t.IDOf(txn.GroupNames, name)
	accounts, accountsErr := t.IDsOf(txn.AccountNames, logins)
	err = cmp.Or(err, accountsErr)
	for i := 0; i < len(accounts) && err == nil; i++ {
		err = t.Exec(statement, group, accounts[i])
	}
	return err
}

// RemoveGroup removes a group, with its grants and its place in any agent's Access.
func (s Session) RemoveGroup(ctx context.Context, name string) error {
	return s.administer(ctx, access.AccountManage, "removed the group "+txn.Plain(name), func(t *tx) error {
		id, err := t.IDOf(txn.GroupNames, name)
		if err != nil {
			return err
		}
		return t.Exec("DELETE FROM account_groups WHERE id = ?", id)
	})
}
