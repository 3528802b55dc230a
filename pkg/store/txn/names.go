package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
)

const (
	maxName        = 64
	nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789._-@"
)

// plain gives a name as it is stored, however it was typed.
func plain(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func refuse(field, format string, args ...any) error {
	return config.Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}
}

// checkName refuses what cannot be a login, or the name of a group, role, profile, policy or agent.
func (t *tx) checkName(field, name string) error {
	if name == "" || len(name) > maxName || strings.Trim(name, nameCharacters) != "" || strings.ContainsAny(name[:1], ".-@") {
		return refuse(field, "must be 1 to %d letters, digits or . _ - @, and start with a letter or digit", maxName)
	}
	// Names are kept in lower case, which would disguise a key that is all capitals and lose nothing of it.
	return cmp.Or(t.checkText(field, name, maxName, ""), t.checkText(field, strings.ToUpper(name), maxName, ""))
}

// asName makes a name out of text that came from another program.
func asName(text, otherwise string) string {
	words := strings.FieldsFunc(plain(text), func(r rune) bool { return !strings.ContainsRune(nameCharacters, r) })
	name := strings.TrimLeft(strings.Join(words, "-"), ".-@")
	return cmp.Or(name[:min(len(name), maxName/2)], otherwise)
}

// named is a table of things that people refer to by name.
type named struct{ noun, table, column string }

var (
	accountNames = named{"account", "accounts", "login"}
	groupNames   = named{"group", "account_groups", "name"}
	profileNames = named{"service-profile", "service_profiles", "name"}
	projectNames = named{"project", "projects", "slug"}
)

func (t *tx) idOf(of named, name string) (id int64, err error) {
	err = t.row("SELECT id FROM "+of.table+" WHERE "+of.column+" = ?", plain(name)).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, t.missing(of.noun, name)
	}
	return id, err
}

// checkWorkspace refuses a mistyped workspace. Only a caller who sees every project learns which ones there are.
func (t *tx) checkWorkspace(slug string) (err error) {
	if plain(slug) != "" && t.who.Holds(access.WorkspaceRead, "") {
		_, err = t.idOf(projectNames, slug)
	}
	return err
}

func (t *tx) idsOf(of named, names []string) (ids []int64, err error) {
	ids = make([]int64, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		ids[i], err = t.idOf(of, names[i])
	}
	return ids, err
}

// missing repeats the name only if it is one, since a token pasted in the wrong place must not be shown again.
func (t *tx) missing(noun, name string) error {
	name = plain(name)
	if t.checkName(noun, name) != nil {
		name = "of that name"
	}
	return notFound("there is no %s %s; `relaybay %s list` shows those that there are", noun, name, noun)
}

// checkNewName refuses a name that is malformed or taken.
func (t *tx) checkNewName(of named, name string) error {
	return cmp.Or(t.checkName(of.column, name),
		t.refuseIf(refuse(of.column, "%s is taken; choose another", name), "SELECT 1 FROM "+of.table+" WHERE "+of.column+" = ?", name))
}
