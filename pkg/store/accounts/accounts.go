package accounts

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// TenantChanged is a change to accounts, tokens, groups, roles, grants, service profiles or steering policies.
const TenantChanged journal.EventType = "tenant.change"

// OSAccount is the account of whoever has a shell as the store's OS user.
const OSAccount = 1

// Account is a person.
type Account struct {
	ID       int64    `json:"id"`
	Login    string   `json:"login"`
	GitHubID int64    `json:"github_id,omitempty"`
	Groups   []string `json:"groups"`
	// Tokens counts the tokens in force.
	Tokens int `json:"tokens"`
	// OSUser marks the account that acts without a token. It cannot be removed.
	OSUser bool `json:"os_user"`
}

// NameOSAccount gives a new store's first account the login of the OS user.
func NameOSAccount(t *sqldb.Tx) error {
	login := "owner"
	if current, err := user.Current(); err == nil {
		login = txn.AsName(current.Username[strings.LastIndexByte(current.Username, '\\')+1:], login) // Windows puts the domain first
	}
	return t.Exec("UPDATE accounts SET login = ? WHERE id = ?", login, OSAccount)
}

// administer runs a change to the tenant under a permission, and journals it.
func (s Session) administer(ctx context.Context, permission access.Permission, summary string, work func(*tx) error) error {
	return s.write(ctx, func(t *tx) error {
		if err := t.Require(permission, ""); err != nil {
			return err
		}
		if err := work(t); err != nil {
			return err
		}
		return t.recordTenantChange("", summary)
	})
}

func (t *tx) recordTenantChange(workspace, summary string) error {
	t.Publish = true // it may change which projects a machine is given, or whose name an unlock has
	return journal.Record(t.Tx, &journal.Event{Type: TenantChanged, Project: workspace, By: t.Who.Name, Summary: summary})
}

// Accounts lists the accounts, by login.
func (s Session) Accounts(ctx context.Context) (accounts []Account, err error) {
	err = s.read(ctx, func(t *tx) error {
		accounts, err = sqldb.Collect(t, `SELECT a.id, a.login, a.github_id, a.id = ?, (SELECT count(*) FROM tokens WHERE account_id = a.id),
			(SELECT json_group_array(g.name ORDER BY g.name) FROM group_members m JOIN account_groups g ON g.id = m.group_id
				WHERE m.account_id = a.id) FROM accounts a ORDER BY a.login`, []any{OSAccount},
			func(a *Account) []any {
				return []any{&a.ID, &a.Login, &a.GitHubID, &a.OSUser, &a.Tokens, sqldb.JSON(&a.Groups)}
			})
		return err
	})
	return accounts, err
}

// AddAccount adds an account, which may do nothing until it is granted a role. A GitHub id of zero is none.
func (s Session) AddAccount(ctx context.Context, login string, gitHubID int64) error {
	login = txn.Plain(login)
	return s.administer(ctx, access.AccountManage, "added the account "+login, func(t *tx) error {
		if err := t.CheckNewName(txn.AccountNames, login); err != nil {
			return err
		}
		id, err := t.Insert("INSERT INTO accounts (login) VALUES (?)", login)
		if err != nil {
			return err
		}
		return t.setGitHubID(id, gitHubID)
	})
}

// AccountSettings is a change to an account. What is nil stays as it is.
type AccountSettings struct {
	// Login renames it. What the account owns and is named in stays with it.
	Login *string
	// GitHubID is the number by which GitHub knows it, or points at zero for none.
	GitHubID *int64
}

// SetAccount makes all of a change to an account, or none of it.
func (s Session) SetAccount(ctx context.Context, login string, settings AccountSettings) error {
	var changes []string
	if settings.GitHubID != nil {
		changes = append(changes, fmt.Sprintf("set the GitHub id of %s to %d", txn.Plain(login), *settings.GitHubID))
	}
	if settings.Login != nil {
		changes = append(changes, "renamed the account "+txn.Plain(login)+" to "+txn.Plain(*settings.Login))
	}
	if len(changes) == 0 {
		return nil
	}
	return s.administer(ctx, access.AccountManage, strings.Join(changes, ", and "), func(t *tx) error {
		id, err := t.IDOf(txn.AccountNames, login)
		if err == nil && settings.GitHubID != nil {
			err = t.setGitHubID(id, *settings.GitHubID)
		}
		if err != nil || settings.Login == nil {
			return err
		}
		to := txn.Plain(*settings.Login)
		if err := t.CheckNewName(txn.AccountNames, to); err != nil {
			return err
		}
		return t.Exec("UPDATE accounts SET login = ? WHERE id = ?", to, id)
	})
}

func (t *tx) setGitHubID(account, gitHubID int64) error {
	if gitHubID < 0 {
		return txn.Refuse("github_id", "must be the number that `gh api user --jq .id` prints")
	}
	return t.Exec("UPDATE accounts SET github_id = ? WHERE id = ?", gitHubID, account)
}

// RemoveAccount removes an account with its tokens and grants, and stops its agents.
func (s Session) RemoveAccount(ctx context.Context, login string) error {
	return s.administer(ctx, access.AccountManage, "removed the account "+txn.Plain(login), func(t *tx) error {
		id, err := t.IDOf(txn.AccountNames, login)
		if err != nil {
			return err
		}
		if id == OSAccount {
			return errors.New("that is the account of the store's OS user, who is always a tenant admin; it can only be renamed")
		}
		if err := s.stopAgents(t.Tx, id); err != nil {
			return err
		}
		return t.Exec("DELETE FROM accounts WHERE id = ?", id)
	})
}
