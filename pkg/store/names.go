package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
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

// scanner has the secret detectors in force in a workspace, or in the tenant for "".
func (t *tx) scanner(workspace string) (*secrets.Scanner, error) {
	global, err := t.global()
	if err != nil {
		return nil, err
	}
	layers := policy.Layers{Global: global.Policy}
	err = t.row("SELECT policy FROM projects WHERE slug = ?", workspace).Scan(jsonColumn{&layers.Project})
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	return secrets.New(layers.Secrets())
}

// checkText refuses text that is empty, too long or holds a secret.
func (t *tx) checkText(field, text string, limit int, workspace string) error {
	scanner, err := t.scanner(workspace)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return refuse(field, "is empty")
	case len(text) > limit:
		return refuse(field, "is longer than %d bytes; put it in a file, and name the file instead", limit)
	}
	if refusal, found := errors.AsType[*secrets.Refusal](scanner.Check(field, text)); found {
		return config.Problems{{Field: field, Secret: true,
			Message: "looks like a secret (" + refusal.Detector + "), and relaybay stores none; say where it lives instead"}}
	}
	return nil
}

// cut shortens text to about a number of bytes.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "")
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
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
	if name = plain(name); t.checkName(noun, name) != nil {
		name = "of that name"
	}
	return notFound("there is no %s %s; `relaybay %s list` shows those that there are", noun, name, noun)
}

func (t *tx) exists(query string, args ...any) (found bool, err error) {
	err = t.eachPrepared("SELECT EXISTS ("+query+")", args, func(rows *sql.Rows) error { return rows.Scan(&found) })
	return found, err
}

// refuseIf gives a refusal when a query finds a row.
func (t *tx) refuseIf(refusal error, query string, args ...any) error {
	if found, err := t.exists(query, args...); !found {
		return err
	}
	return refusal
}

// checkNewName refuses a name that is malformed or taken.
func (t *tx) checkNewName(of named, name string) error {
	return cmp.Or(t.checkName(of.column, name),
		t.refuseIf(refuse(of.column, "%s is taken; choose another", name), "SELECT 1 FROM "+of.table+" WHERE "+of.column+" = ?", name))
}

// collect gives one value for each row of a query. Fields says where the row's columns go.
func collect[T any](t *tx, query string, args []any, fields func(*T) []any) ([]T, error) {
	values := []T{}
	err := t.each(query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(fields(&value)...)
		values = append(values, value)
		return err
	})
	return values, err
}

// orNull stores a zero value as NULL, for a column that references another table.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
