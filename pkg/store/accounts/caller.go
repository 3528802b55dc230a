package accounts

import (
	"database/sql"
	"errors"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// ErrBadToken refuses a token that is unknown or revoked.
var ErrBadToken = errors.New("the token is not one of this store's, or has been revoked; " +
	"a tenant admin makes a new one with `relaybay account token LOGIN`")

// HolderOf looks a token up.
func HolderOf(t *txn.Tx, token string) (holder access.Holder, err error) {
	err = t.Row("SELECT coalesce(account_id, 0), coalesce(agent_id, 0) FROM tokens WHERE hash = ? AND profile_id IS NULL", HashOf(token)).
		Scan(&holder.Account, &holder.Agent)
	if errors.Is(err, sql.ErrNoRows) {
		return holder, ErrBadToken
	}
	return holder, err
}

// Caller gives the person who has an account, as a caller.
func Caller(t *txn.Tx, account int64) (*txn.Caller, error) {
	who := &txn.Caller{Caller: access.Caller{Account: account}}
	if err := t.Row("SELECT login FROM accounts WHERE id = ?", account).Scan(&who.Name); err != nil {
		return nil, err
	}
	return who, LoadGrants(t, who, 0)
}

// LoadGrants loads the groups and grants of a caller's account, or the grants of a service profile.
func LoadGrants(t *txn.Tx, who *txn.Caller, profile int64) (err error) {
	const groups = "SELECT group_id FROM group_members WHERE account_id = ?1"
	if who.Groups, err = sqldb.Column[int64](t, groups, who.Account); err != nil {
		return err
	}
	return t.Each(`SELECT g.role, coalesce(r.permissions, '[]'), coalesce(g.workspace, '')
		FROM grants g LEFT JOIN roles r ON r.name = g.role
		WHERE g.account_id = ?1 OR g.group_id IN (`+groups+`) OR g.profile_id = ?2`, []any{who.Account, profile},
		func(rows *sql.Rows) error {
			var grant access.Grant
			err := rows.Scan(&grant.Role.Name, sqldb.JSON(&grant.Role.Permissions), &grant.Workspace)
			who.Grants = append(who.Grants, WithBuiltInRole(grant))
			return err
		})
}

// WithBuiltInRole fills in the permissions of a grant whose role has no row, since it is built in.
func WithBuiltInRole(grant access.Grant) access.Grant {
	if builtIn, found := access.BuiltInRole(grant.Role.Name); found {
		grant.Role = builtIn
	}
	return grant
}
