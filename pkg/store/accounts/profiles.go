package accounts

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// ServiceProfile is an owner of agents that is not a person.
type ServiceProfile struct {
	Name    string          `json:"name"`
	Secrets []ProfileSecret `json:"secrets"`
	// Repositories are the only ones that its agents may change; see access.GitHubLimits.
	Repositories []string `json:"repositories"`
}

// ProfileSecret says which variable a profile's agents get, and where its value lives: in one of Env and File.
type ProfileSecret struct {
	Variable string `json:"variable"`
	Env      string `json:"env,omitempty"`
	File     string `json:"file,omitempty"`
}

// ParseProfileSecret reads NAME=env:VARIABLE or NAME=file:/path. A refusal never repeats the text.
func ParseProfileSecret(text string) (ProfileSecret, error) {
	isVariable := func(name string) bool {
		return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	}
	variable, reference, _ := strings.Cut(strings.TrimSpace(text), "=")
	kind, where, _ := strings.Cut(reference, ":")
	switch usable := isVariable(variable) && !strings.HasPrefix(variable, "RELAYBAY_"); {
	case usable && kind == "env" && isVariable(where):
		return ProfileSecret{Variable: variable, Env: where}, nil
	case usable && kind == "file" && filepath.IsAbs(where):
		return ProfileSecret{Variable: variable, File: where}, nil
	}
	return ProfileSecret{}, txn.Refuse("secret", "must say where a secret lives, as NAME=env:VARIABLE or NAME=file:/absolute/path")
}

func (s ProfileSecret) String() string {
	if s.Env != "" {
		return s.Variable + "=env:" + s.Env
	}
	return s.Variable + "=file:" + s.File
}

// ServiceProfiles lists the service profiles, by name.
func (s Session) ServiceProfiles(ctx context.Context) (profiles []ServiceProfile, err error) {
	err = s.read(ctx, func(t *tx) error {
		profiles, err = sqldb.Collect(t, "SELECT name, secrets, repositories FROM service_profiles ORDER BY name", nil,
			func(p *ServiceProfile) []any {
				return []any{&p.Name, sqldb.JSON(&p.Secrets), sqldb.JSON(&p.Repositories)}
			})
		return err
	})
	return profiles, err
}

// SaveServiceProfile adds a service profile, or with replace changes the one of that name.
func (s Session) SaveServiceProfile(ctx context.Context, profile ServiceProfile, replace bool) error {
	name := txn.Plain(profile.Name)
	return s.administer(ctx, access.ServiceProfileManage, "saved the service profile "+name, func(t *tx) error {
		err := t.CheckNewName(txn.ProfileNames, name)
		if replace {
			_, err = t.IDOf(txn.ProfileNames, name)
		}
		for _, secret := range profile.Secrets {
			_, malformed := ParseProfileSecret(secret.String())
			err = cmp.Or(err, malformed, t.CheckText("secret", cmp.Or(secret.Env, secret.File), txn.MaxMessage, ""))
		}
		repositories := []string{}
		for _, text := range profile.Repositories {
			repository := policy.RepositoryName(text)
			owner, name, _ := strings.Cut(repository, "/")
			incomplete := name == "" || strings.Contains(owner, ".") && !strings.Contains(name, "/")
			if err = cmp.Or(err, t.CheckText("repository", text, txn.MaxTitle, "")); err == nil && incomplete {
				err = txn.Refuse("repository", "must be OWNER/NAME, OWNER/* or a repository's address")
			}
			repositories = append(repositories, repository)
		}
		t.Publish = true
		if err != nil {
			return err
		}
		return t.Exec(`INSERT INTO service_profiles (name, secrets, repositories) VALUES (?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET secrets = excluded.secrets, repositories = excluded.repositories`,
			name, sqldb.ToJSON(append([]ProfileSecret{}, profile.Secrets...)), sqldb.ToJSON(repositories))
	})
}

// RemoveServiceProfile removes a service profile that has no agents, with its grants.
func (s Session) RemoveServiceProfile(ctx context.Context, name string) error {
	return s.administer(ctx, access.ServiceProfileManage, "removed the service profile "+txn.Plain(name), func(t *tx) error {
		id, err := t.IDOf(txn.ProfileNames, name)
		if err != nil {
			return err
		}
		if err := t.RefuseIf(errors.New("the service profile still has agents; stop and purge them first"),
			"SELECT 1 FROM agents WHERE slug IS NOT NULL AND profile_id = ?", id); err != nil {
			return err
		}
		return t.Exec("DELETE FROM service_profiles WHERE id = ?", id)
	})
}
