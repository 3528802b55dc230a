package txn

import (
	"hash/fnv"

	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
)

// PolicyInForce is the policy for every project, with what it was read from.
type PolicyInForce struct {
	Policy policy.Policy `json:"policy"`
	// Problem says why policy.toml is not in force. Policy is then the last good one.
	Problem string `json:"problem,omitempty"`
	Text    string `json:"-"`
}

// GlobalPolicy is the policy in force for every project.
type GlobalPolicy struct {
	PolicyInForce
	// Version changes whenever the policy's text does.
	Version int64 `json:"version"`

	// Recorded is the policy that the database holds, which an edit by hand is ahead of.
	Recorded policy.Policy `json:"-"`
	// Unsaved is set once this transaction has changed the policy.
	Unsaved bool `json:"-"`
}

// EditedByHand reports whether the policy in force has yet to be recorded.
func (g *GlobalPolicy) EditedByHand() bool { return sqldb.ToJSON(g.Policy) != sqldb.ToJSON(g.Recorded) }

// Global gives the global policy, the same one throughout the transaction.
func (t *Tx) Global() (*GlobalPolicy, error) {
	if t.policy != nil {
		return t.policy, nil
	}
	var g GlobalPolicy
	if err := t.Row("SELECT last_good_policy FROM store_state").Scan(sqldb.JSON(&g.Recorded)); err != nil {
		return nil, err
	}
	g.PolicyInForce = t.Machine.Policy(g.Recorded)
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(g.Text)) // a hash never fails to write
	g.Version = int64(hash.Sum32()) + 1
	t.policy = &g
	return &g, nil
}
