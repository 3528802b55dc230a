package accounts

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// SteeringPolicies lists the built-in steering policy, then the tenant's own.
func (s Session) SteeringPolicies(ctx context.Context) (policies []access.SteeringPolicy, err error) {
	err = s.read(ctx, func(t *tx) error {
		policies, err = t.steeringPolicies()
		return err
	})
	return policies, err
}

func (t *tx) steeringPolicies() ([]access.SteeringPolicy, error) {
	own, err := sqldb.Collect(t, "SELECT name, association, github_ids FROM steering_policies ORDER BY name", nil,
		func(p *access.SteeringPolicy) []any { return []any{&p.Name, &p.Least, sqldb.JSON(&p.GitHubIDs)} })
	return append([]access.SteeringPolicy{access.DefaultSteeringPolicy()}, own...), err
}

// SteeringPolicy gives a steering policy, built in or not.
func SteeringPolicy(t *txn.Tx, name string) (access.SteeringPolicy, error) {
	policies, err := (&tx{t}).steeringPolicies()
	if i := slices.IndexFunc(policies, func(p access.SteeringPolicy) bool { return p.Name == txn.Plain(name) }); i >= 0 {
		return policies[i], err
	}
	return access.SteeringPolicy{}, cmp.Or(err, t.Missing("steering-policy", name))
}

// SaveSteeringPolicy adds a steering policy, or with replace changes the one of that name.
func (s Session) SaveSteeringPolicy(ctx context.Context, p access.SteeringPolicy, replace bool) error {
	name := txn.Plain(p.Name)
	return s.administer(ctx, access.SteeringPolicyManage, "saved the steering policy "+name, func(t *tx) error {
		err := t.CheckNewName(txn.SteeringPolicyNames, name)
		if replace {
			_, err = SteeringPolicy(t.Tx, name)
		}
		least, unknown := access.ParseAssociation(string(p.Least))
		if slices.ContainsFunc(p.GitHubIDs, func(id int64) bool { return id <= 0 }) {
			err = cmp.Or(err, txn.Refuse("github_ids", "must be the numbers that `gh api users/LOGIN --jq .id` prints"))
		}
		if err := cmp.Or(err, notBuiltIn(name), unknown); err != nil {
			return err
		}
		return t.Exec(`INSERT INTO steering_policies VALUES (?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET association = excluded.association, github_ids = excluded.github_ids`,
			name, least, sqldb.ToJSON(append([]int64{}, p.GitHubIDs...)))
	})
}

// RemoveSteeringPolicy removes a steering policy that no agent has.
func (s Session) RemoveSteeringPolicy(ctx context.Context, name string) error {
	name = txn.Plain(name)
	return s.administer(ctx, access.SteeringPolicyManage, "removed the steering policy "+name, func(t *tx) error {
		_, err := SteeringPolicy(t.Tx, name)
		inUse := errors.New("the steering policy is in use; first purge its agents or give them another")
		if err != nil {
			return err
		}
		if err := notBuiltIn(name); err != nil {
			return err
		}
		if err := t.RefuseIf(inUse,
			"SELECT 1 FROM agents WHERE slug IS NOT NULL AND steering_policy = ?", name); err != nil {
			return err
		}
		return t.Exec("DELETE FROM steering_policies WHERE name = ?", name)
	})
}
