package accounts

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// builtInPrefix is kept for built-in roles and steering policies, so that a later release can add more.
const builtInPrefix = "relaybay-"

// Roles lists the built-in roles, then the tenant's own.
func (s Session) Roles(ctx context.Context) (roles []access.Role, err error) {
	err = s.read(ctx, func(t *tx) error {
		roles, err = sqldb.Collect(t, "SELECT name, permissions FROM roles ORDER BY name", nil,
			func(r *access.Role) []any { return []any{&r.Name, sqldb.JSON(&r.Permissions)} })
		return err
	})
	return append(access.BuiltInRoles(), roles...), err
}

// Role gives a role, built in or not.
func Role(t *txn.Tx, name string) (access.Role, error) {
	role, found := access.BuiltInRole(txn.Plain(name))
	if found {
		return role, nil
	}
	err := t.Row("SELECT name, permissions FROM roles WHERE name = ?", txn.Plain(name)).Scan(&role.Name, sqldb.JSON(&role.Permissions))
	if errors.Is(err, sql.ErrNoRows) {
		return role, t.Missing("role", name)
	}
	return role, err
}

// AddRole adds a role. A role is never edited, so no agent becomes broad without its controller's doing.
func (s Session) AddRole(ctx context.Context, name string, permissions []string) error {
	name = txn.Plain(name)
	permissions = strings.FieldsFunc(txn.Plain(strings.Join(permissions, " ")), func(r rune) bool { return r == ',' || r <= ' ' })
	return s.administer(ctx, access.RoleManage, "added the role "+name+": "+strings.Join(permissions, " "), func(t *tx) error {
		if err := cmp.Or(t.CheckNewName(txn.RoleNames, name), notBuiltIn(name),
			t.CheckText("permissions", strings.Join(permissions, " "), txn.MaxMessage, "")); err != nil {
			return err
		}
		for _, permission := range permissions {
			if _, err := access.ParsePermission(permission); err != nil {
				return txn.Refuse("permissions", "%v", err)
			}
		}
		return t.Exec("INSERT INTO roles VALUES (?, ?)", name, sqldb.ToJSON(permissions))
	})
}

func notBuiltIn(name string) error {
	if strings.HasPrefix(name, builtInPrefix) {
		return txn.Refuse("name", "names that start with %s are relaybay's own, and cannot be added, changed or removed", builtInPrefix)
	}
	return nil
}

// RemoveRole removes a role that no grant or agent has.
func (s Session) RemoveRole(ctx context.Context, name string) error {
	name = txn.Plain(name)
	return s.administer(ctx, access.RoleManage, "removed the role "+name, func(t *tx) error {
		_, err := Role(t.Tx, name)
		inUse := errors.New("the role is in use; first remove its grants, and purge its agents or give them another role")
		if err != nil {
			return err
		}
		if err := notBuiltIn(name); err != nil {
			return err
		}
		if err := t.RefuseIf(inUse, `SELECT 1 FROM grants WHERE role = ?1
			UNION ALL SELECT 1 FROM agents WHERE slug IS NOT NULL AND ?1 IN (role, github_role)`, name); err != nil {
			return err
		}
		return t.Exec("DELETE FROM roles WHERE name = ?", name)
	})
}
