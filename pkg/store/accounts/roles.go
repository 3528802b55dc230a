package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"

	"relaybay/pkg/access"
)

// builtInPrefix is kept for built-in roles and steering policies, so that a later release can add more.
const builtInPrefix = "relaybay-"

// Roles lists the built-in roles, then the tenant's own.
func (s *Session) Roles(ctx context.Context) (roles []access.Role, err error) {
	err = s.read(ctx, func(t *tx) error {
		roles, err = collect(t, "SELECT name, permissions FROM roles ORDER BY name", nil,
			func(r *access.Role) []any { return []any{&r.Name, jsonColumn{&r.Permissions}} })
		return err
	})
	return append(access.BuiltInRoles(), roles...), err
}

func (t *tx) role(name string) (access.Role, error) {
	role, found := access.BuiltInRole(plain(name))
	if found {
		return role, nil
	}
	err := t.row("SELECT name, permissions FROM roles WHERE name = ?", plain(name)).Scan(&role.Name, jsonColumn{&role.Permissions})
	if errors.Is(err, sql.ErrNoRows) {
		return role, t.missing("role", name)
	}
	return role, err
}

// AddRole adds a role. A role is never edited, so no agent becomes broad without its controller's doing.
func (s *Session) AddRole(ctx context.Context, name string, permissions []string) error {
	name = plain(name)
	permissions = strings.FieldsFunc(plain(strings.Join(permissions, " ")), func(r rune) bool { return r == ',' || r <= ' ' })
	return s.administer(ctx, access.RoleManage, "added the role "+name+": "+strings.Join(permissions, " "), func(t *tx) error {
		if err := cmp.Or(t.checkNewName(named{"role", "roles", "name"}, name), notBuiltIn(name),
			t.checkText("permissions", strings.Join(permissions, " "), maxFollowUp, "")); err != nil {
			return err
		}
		for _, permission := range permissions {
			if _, err := access.ParsePermission(permission); err != nil {
				return refuse("permissions", "%v", err)
			}
		}
		return t.exec("INSERT INTO roles VALUES (?, ?)", name, toJSON(permissions))
	})
}

func notBuiltIn(name string) error {
	if strings.HasPrefix(name, builtInPrefix) {
		return refuse("name", "names that start with %s are relaybay's own, and cannot be added, changed or removed", builtInPrefix)
	}
	return nil
}

// RemoveRole removes a role that no grant or agent has.
func (s *Session) RemoveRole(ctx context.Context, name string) error {
	name = plain(name)
	return s.administer(ctx, access.RoleManage, "removed the role "+name, func(t *tx) error {
		_, err := t.role(name)
		inUse := errors.New("the role is in use; first remove its grants, and purge its agents or give them another role")
		return cmp.Or(err, notBuiltIn(name), t.refuseIf(inUse, `SELECT 1 FROM grants WHERE role = ?1
			UNION ALL SELECT 1 FROM agents WHERE slug IS NOT NULL AND ?1 IN (role, github_role)`, name),
			t.exec("DELETE FROM roles WHERE name = ?", name))
	})
}
