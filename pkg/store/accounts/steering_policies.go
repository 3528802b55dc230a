package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"relaybay/pkg/access"
)

// SteeringPolicies lists the built-in steering policy, then the tenant's own.
func (s *Session) SteeringPolicies(ctx context.Context) (policies []access.SteeringPolicy, err error) {
	err = s.read(ctx, func(t *tx) error {
		policies, err = t.steeringPolicies()
		return err
	})
	return policies, err
}

func (t *tx) steeringPolicies() ([]access.SteeringPolicy, error) {
	own, err := collect(t, "SELECT name, association, github_ids FROM steering_policies ORDER BY name", nil,
		func(p *access.SteeringPolicy) []any { return []any{&p.Name, &p.Least, jsonColumn{&p.GitHubIDs}} })
	return append([]access.SteeringPolicy{access.DefaultSteeringPolicy()}, own...), err
}

func (t *tx) steeringPolicy(name string) (access.SteeringPolicy, error) {
	policies, err := t.steeringPolicies()
	if i := slices.IndexFunc(policies, func(p access.SteeringPolicy) bool { return p.Name == plain(name) }); i >= 0 {
		return policies[i], err
	}
	return access.SteeringPolicy{}, cmp.Or(err, t.missing("steering-policy", name))
}

// SaveSteeringPolicy adds a steering policy, or with replace changes the one of that name.
func (s *Session) SaveSteeringPolicy(ctx context.Context, p access.SteeringPolicy, replace bool) error {
	name := plain(p.Name)
	return s.administer(ctx, access.SteeringPolicyManage, "saved the steering policy "+name, func(t *tx) error {
		err := t.checkNewName(named{"steering-policy", "steering_policies", "name"}, name)
		if replace {
			_, err = t.steeringPolicy(name)
		}
		least, unknown := access.ParseAssociation(string(p.Least))
		if slices.ContainsFunc(p.GitHubIDs, func(id int64) bool { return id <= 0 }) {
			err = cmp.Or(err, refuse("github_ids", "must be the numbers that `gh api users/LOGIN --jq .id` prints"))
		}
		return cmp.Or(err, notBuiltIn(name), unknown, t.exec(`INSERT INTO steering_policies VALUES (?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET association = excluded.association, github_ids = excluded.github_ids`,
			name, least, toJSON(append([]int64{}, p.GitHubIDs...))))
	})
}

// RemoveSteeringPolicy removes a steering policy that no agent has.
func (s *Session) RemoveSteeringPolicy(ctx context.Context, name string) error {
	name = plain(name)
	return s.administer(ctx, access.SteeringPolicyManage, "removed the steering policy "+name, func(t *tx) error {
		_, err := t.steeringPolicy(name)
		inUse := errors.New("the steering policy is in use; first purge its agents or give them another")
		return cmp.Or(err, notBuiltIn(name), t.refuseIf(inUse,
			"SELECT 1 FROM agents WHERE slug IS NOT NULL AND steering_policy = ?", name),
			t.exec("DELETE FROM steering_policies WHERE name = ?", name))
	})
}
