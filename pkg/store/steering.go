package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"relaybay/pkg/access"
)

// SteeringBlocked is a comment or review on GitHub that an agent's steering policy refused.
const SteeringBlocked EventType = "steering.blocked"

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

// Steering is a comment or review on a pull request, from a delivery whose signature has been checked.
type Steering struct {
	// Delivery is GitHub's id for the delivery, and Digest a hash of its body.
	Delivery, Digest string
	PullRequest      string
	Author           access.Author
	Text             string
}

// Steered says what became of a Steering.
type Steered string

// What can become of a Steering.
const (
	SteerDelivered Steered = "delivered"
	SteerBlocked   Steered = "blocked"
	SteerRepeated  Steered = "dropped: already received"
	SteerNoAgent   Steered = "ignored: no agent is tied to the pull request"
)

// Steer hands a comment or review to each agent tied to its pull request whose steering policy admits the author,
// and gives the ids of those agents. It has no caller, since Access plays no part (rule 17).
func (s *Store) Steer(ctx context.Context, event Steering) (outcome Steered, reached []int64, err error) {
	name, err := access.PullRequestName(event.PullRequest)
	if err != nil {
		return SteerNoAgent, nil, nil
	}
	if err := s.TakeInSpool(ctx); err != nil {
		return "", nil, err
	}
	err = s.write(ctx, func(t *tx) error {
		outcome = SteerRepeated
		repeated, err := t.exists("SELECT 1 FROM deliveries WHERE digest = ? OR id = ? AND id <> ''", event.Digest, event.Delivery)
		if repeated || err != nil {
			return err
		}
		outcome = SteerNoAgent
		var tied where
		tied.add("a.pull_request = ? AND a.halt <> 'stopped'", name)
		agents, err := t.agentRows(tied, "a.id", 0)
		if len(agents) == 0 || err != nil {
			return err
		}
		outcome = SteerBlocked
		for _, agent := range agents {
			admitted, err := t.steer(agent, event)
			if err != nil {
				return err
			}
			if admitted {
				outcome, reached = SteerDelivered, append(reached, agent.ID)
			}
		}
		return t.exec("INSERT INTO deliveries VALUES (?, ?)", event.Digest, cut(event.Delivery, maxName))
	})
	return outcome, reached, err
}

func (t *tx) steer(agent *agentRow, event Steering) (admitted bool, err error) {
	steering, err := t.steeringPolicy(agent.steeringPolicy)
	scanner, scannerErr := t.scanner(agent.Workspace)
	var owner int64
	if err = cmp.Or(err, scannerErr,
		t.row("SELECT coalesce(max(github_id), 0) FROM accounts WHERE id = ?", agent.Owner).Scan(&owner)); err != nil {
		return false, err
	}
	sender := fmt.Sprintf("@%s (GitHub id %d) on %s", asName(event.Author.Login, "unknown"), event.Author.ID, agent.pullRequest)
	admitted, why := steering.Admits(event.Author, owner)
	if admitted {
		return true, t.queue(agent, sender, cut(scanner.Mask(event.Text), maxFollowUp), false)
	}
	if owner == 0 && !agent.ServiceProfile {
		why += "; the owner's account has no GitHub id, which `relaybay account set LOGIN --github-id N` gives it"
	}
	// The text is not kept: an agent that reads its history would get it after all.
	return false, cmp.Or(t.note(agent.ID, HistoryBlocked, sender, why), t.record(&Event{
		Type: SteeringBlocked, Project: agent.Workspace, Author: agent.author(), By: sender, Summary: "blocked steering: " + why,
	}))
}
