package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Grant gives a role to one of an account, a group and a service profile. With no workspace it is on the tenant.
type Grant struct {
	ID             int64  `json:"id"`
	Role           string `json:"role"`
	User           string `json:"user,omitempty"`
	Group          string `json:"group,omitempty"`
	ServiceProfile string `json:"service_profile,omitempty"`
	Workspace      string `json:"workspace,omitempty"`
}

// Holder says who has the grant.
func (g Grant) Holder() string {
	switch {
	case g.Group != "":
		return "group " + g.Group
	case g.ServiceProfile != "":
		return "service profile " + g.ServiceProfile
	}
	return g.User
}

// Scope says what the grant is on.
func (g Grant) Scope() string { return cmp.Or(g.Workspace, "the tenant") }

func (g Grant) String() string { return fmt.Sprintf("%s to %s on %s", g.Role, g.Holder(), g.Scope()) }

// Grants lists the caller's own grants and those that the caller may manage.
func (s Session) Grants(ctx context.Context) (grants []Grant, err error) {
	err = s.read(ctx, func(t *tx) error {
		grants, err = t.grants()
		return err
	})
	return grants, err
}

func (t *tx) grants() ([]Grant, error) {
	manages := t.Holding(access.GrantManage, "g.workspace")
	return sqldb.Collect(t, `SELECT g.id, g.role, coalesce(a.login, ''), coalesce(o.name, ''), coalesce(p.name, ''), coalesce(g.workspace, '')
		FROM grants g LEFT JOIN accounts a ON a.id = g.account_id LEFT JOIN account_groups o ON o.id = g.group_id
		LEFT JOIN service_profiles p ON p.id = g.profile_id
		WHERE `+manages.String()+` OR g.account_id = ? OR g.group_id IN (SELECT group_id FROM group_members WHERE account_id = ?)
		ORDER BY g.id`, append(manages.Args, t.Who.Account, t.Who.Account),
		func(g *Grant) []any { return []any{&g.ID, &g.Role, &g.User, &g.Group, &g.ServiceProfile, &g.Workspace} })
}

func (g Grant) plain() Grant {
	return Grant{0, txn.Plain(g.Role), txn.Plain(g.User), txn.Plain(g.Group), txn.Plain(g.ServiceProfile), txn.Plain(g.Workspace)}
}

// AddGrant adds a grant, unless it is there already. Nobody grants what they do not hold themselves.
func (s Session) AddGrant(ctx context.Context, grant Grant) error {
	g := grant.plain()
	return s.write(ctx, func(t *tx) error {
		role, err := Role(t.Tx, g.Role)
		if err = cmp.Or(t.Require(access.GrantManage, g.Workspace), err); err != nil {
			return err
		}
		for _, permission := range role.Granted(g.Workspace) {
			err = cmp.Or(err, t.Require(permission, g.Workspace))
		}
		if g.Workspace != "" && err == nil {
			_, err = t.IDOf(txn.ProjectNames, g.Workspace)
		}
		holders, holdersErr := t.holdersOf(g)
		grants, grantsErr := t.grants()
		if err = cmp.Or(err, holdersErr, grantsErr); err != nil ||
			slices.ContainsFunc(grants, func(o Grant) bool { return o.plain() == g }) {
			return err
		}
		if err := t.Exec("INSERT INTO grants (account_id, group_id, profile_id, role, workspace) VALUES (?, ?, ?, ?, ?)",
			append(holders, g.Role, sqldb.OrNull(g.Workspace))...); err != nil {
			return err
		}
		return t.recordTenantChange(g.Workspace, "granted "+g.String())
	})
}

// holdersOf gives a grant's account, group and service profile, of which all but one are nil.
func (t *tx) holdersOf(g Grant) ([]any, error) {
	ids, given := make([]any, 0, 5), 0
	tables := []txn.Named{txn.AccountNames, txn.GroupNames, txn.ProfileNames}
	for i, name := range []string{g.User, g.Group, g.ServiceProfile} {
		var id int64
		if name != "" {
			var err error
			if id, err = t.IDOf(tables[i], name); err != nil {
				return nil, err
			}
			given++
		}
		ids = append(ids, sqldb.OrNull(id))
	}
	if given != 1 {
		return nil, txn.Refuse("holder", "a grant goes to exactly one user, group or service profile")
	}
	return ids, nil
}

// RemoveGrant removes the grant with this ID or, where ID is zero, with this role, holder and workspace.
func (s Session) RemoveGrant(ctx context.Context, grant Grant) error {
	return s.write(ctx, func(t *tx) error {
		grants, err := t.grants()
		i := slices.IndexFunc(grants, func(g Grant) bool { return g.ID == grant.ID || grant.ID == 0 && g.plain() == grant.plain() })
		if err != nil || i < 0 {
			return cmp.Or(err, t.Require(access.GrantManage, txn.Plain(grant.Workspace)),
				txn.Advise(txn.NotFound("there is no such grant"), "`relaybay grant list` shows those that there are"))
		}
		g := grants[i]
		if err := t.Require(access.GrantManage, g.Workspace); err != nil {
			return err
		}
		if g.ID == OSAccount { // the first grant is the first account's
			return errors.New("that grant stays: whoever has a shell as the store's OS user is a tenant admin in any case")
		}
		if err := t.Exec("DELETE FROM grants WHERE id = ?", g.ID); err != nil {
			return err
		}
		return t.recordTenantChange(g.Workspace, "removed the grant of "+g.String())
	})
}
