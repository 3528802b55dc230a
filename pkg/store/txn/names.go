package txn

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
)

// The most bytes in a name, a line of text and a message. A message leaves room for its sender in what a client shows a model whole.
const (
	MaxName    = 64
	MaxTitle   = 300
	MaxMessage = 8000
)

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789._-@"

// Plain gives a name as it is stored, however it was typed.
func Plain(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Refuse gives the problem of one field.
func Refuse(field, format string, args ...any) error {
	return config.Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}
}

// CheckName refuses what cannot be a login, or the name of a group, role, profile, policy or agent.
func (t *Tx) CheckName(field, name string) error {
	if name == "" || len(name) > MaxName || strings.Trim(name, nameCharacters) != "" || strings.ContainsAny(name[:1], ".-@") {
		return Refuse(field, "must be 1 to %d letters, digits or . _ - @, and start with a letter or digit", MaxName)
	}
	// Names are kept in lower case, which would disguise a key that is all capitals and lose nothing of it.
	return cmp.Or(t.CheckText(field, name, MaxName, ""), t.CheckText(field, strings.ToUpper(name), MaxName, ""))
}

// AsName makes a name out of text that came from another program.
func AsName(text, otherwise string) string {
	words := strings.FieldsFunc(Plain(text), func(r rune) bool { return !strings.ContainsRune(nameCharacters, r) })
	name := strings.TrimLeft(strings.Join(words, "-"), ".-@")
	return cmp.Or(name[:min(len(name), MaxName/2)], otherwise)
}

// Named is a table of things that people refer to by name.
type Named struct{ noun, table, column string }

// The tables of Named things.
var (
	RoleNames           = Named{"role", "roles", "name"}
	SteeringPolicyNames = Named{"steering-policy", "steering_policies", "name"}
	AccountNames        = Named{"account", "accounts", "login"}
	GroupNames          = Named{"group", "account_groups", "name"}
	ProfileNames        = Named{"service-profile", "service_profiles", "name"}
	ProjectNames        = Named{"project", "projects", "slug"}
)

// IDOf gives the id of the thing that has a name.
func (t *Tx) IDOf(of Named, name string) (id int64, err error) {
	err = t.Row("SELECT id FROM "+of.table+" WHERE "+of.column+" = ?", Plain(name)).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, t.Missing(of.noun, name)
	}
	return id, err
}

// CheckWorkspace refuses a mistyped workspace. Only a caller who sees every project learns which ones there are.
func (t *Tx) CheckWorkspace(slug string) (err error) {
	if Plain(slug) != "" && t.Who.Holds(access.WorkspaceRead, "") {
		_, err = t.IDOf(ProjectNames, slug)
	}
	return err
}

// IDsOf is IDOf for several names.
func (t *Tx) IDsOf(of Named, names []string) (ids []int64, err error) {
	ids = make([]int64, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		ids[i], err = t.IDOf(of, names[i])
	}
	return ids, err
}

// Missing repeats the name only if it is one, since a token pasted in the wrong place must not be shown again.
func (t *Tx) Missing(noun, name string) error {
	name = Plain(name)
	if t.CheckName(noun, name) != nil {
		name = "of that name"
	}
	return Advise(NotFound("there is no %s %s", noun, name), "`relaybay %s list` shows those that there are", noun)
}

// CheckNewName refuses a name that is malformed or taken.
func (t *Tx) CheckNewName(of Named, name string) error {
	return cmp.Or(t.CheckName(of.column, name),
		t.RefuseIf(Refuse(of.column, "%s is taken; choose another", name), "SELECT 1 FROM "+of.table+" WHERE "+of.column+" = ?", name))
}
