package txn

import (
	"database/sql"
	"errors"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
)

// Origin is the joined machine that a transaction comes from, as its credential names it.
// The zero value is the store's own machine.
type Origin struct {
	ID   int64
	Name string
	// One of Account and Profile owns the machine, and Person is its name.
	Account, Profile int64
	Person           string
}

// RequirePerson refuses a change that is asked for with only a machine's credential, where no permission says so already.
func (t *Tx) RequirePerson() error {
	if t.Who.Machine != 0 {
		return access.NeedsPerson{}
	}
	return nil
}

// Layers gives the policies that hold in a workspace, or in the tenant for "".
func (t *Tx) Layers(workspace string) (policy.Layers, error) {
	global, err := t.Global()
	if err != nil {
		return policy.Layers{}, err
	}
	layers := policy.Layers{Global: global.Policy}
	err = t.Row("SELECT policy FROM projects WHERE slug = ?", workspace).Scan(sqldb.JSON(&layers.Project))
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return layers, err
}
