package agents

import (
	"cmp"
	"context"
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// SteeringBlocked is a comment or review on GitHub that an agent's steering policy refused.
const SteeringBlocked journal.EventType = "steering.blocked"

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

// Steerer applies GitHub's comments and reviews.
type Steerer struct{ session Session }

// NewSteerer takes a runner that has no caller.
func NewSteerer(runner txn.Runner) Steerer { return Steerer{NewSession(runner)} }

// Steer hands a comment or review to each agent tied to its pull request whose steering policy admits the author,
// and gives the ids of those agents. It has no caller, since Access plays no part (rule 17).
func (s Steerer) Steer(ctx context.Context, event Steering) (outcome Steered, reached []int64, err error) {
	name, err := access.PullRequestName(event.PullRequest)
	if err != nil {
		return SteerNoAgent, nil, nil
	}
	if err := s.session.runner.CatchUp(ctx); err != nil {
		return "", nil, err
	}
	err = s.session.write(ctx, func(t *tx) error {
		outcome = SteerRepeated
		repeated, err := t.Exists("SELECT 1 FROM deliveries WHERE digest = ? OR id = ? AND id <> ''", event.Digest, event.Delivery)
		if repeated || err != nil {
			return err
		}
		outcome = SteerNoAgent
		var tied sqldb.Where
		tied.Add("a.pull_request = ? AND a.halt <> 'stopped'", name)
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
		return t.Exec("INSERT INTO deliveries VALUES (?, ?)", event.Digest, txn.Cut(event.Delivery, txn.MaxName))
	})
	return outcome, reached, err
}

func (t *tx) steer(agent *agentRow, event Steering) (admitted bool, err error) {
	steering, err := accounts.SteeringPolicy(t.Tx, agent.steeringPolicy)
	scanner, scannerErr := t.Scanner(agent.Workspace)
	var owner int64
	if err = cmp.Or(err, scannerErr,
		t.Row("SELECT coalesce(max(github_id), 0) FROM accounts WHERE id = ?", agent.Owner).Scan(&owner)); err != nil {
		return false, err
	}
	sender := fmt.Sprintf("@%s (GitHub id %d) on %s", txn.AsName(event.Author.Login, "unknown"), event.Author.ID, agent.pullRequest)
	admitted, why := steering.Admits(event.Author, owner)
	if admitted {
		full := t.hasRoom(agent)
		if full == nil {
			return true, t.queue(agent, sender, txn.Cut(scanner.Mask(event.Text), txn.MaxMessage), false)
		}
		why = full.Error()
	} else if owner == 0 && !agent.ServiceProfile {
		why += "; the owner's account has no GitHub id, which `relaybay account set LOGIN --github-id N` gives it"
	}
	// The text is not kept: an agent that reads its history would get it after all.
	if err := t.note(agent.ID, HistoryBlocked, sender, why); err != nil {
		return false, err
	}
	return false, journal.Record(t.Tx, agent.event(SteeringBlocked, sender, "blocked steering: "+why))
}
