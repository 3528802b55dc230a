package agents

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Run is what it takes to start an agent's client.
type Run struct {
	Agent        int64
	Slug         string
	Session, Dir string
	// Resume says that the session exists already.
	Resume  bool
	Secrets []accounts.ProfileSecret
	// Claims are those of the follow-ups that wait or, once the run has begun, of those in its Prompt.
	Claims []string
	// Token is the agent's credential, and Prompt what waited for it. They are set once the run has begun.
	Token, Prompt string
}

// Runs serves a spawned agent's supervisor. It has no caller:
// it only carries out what an authorised Spawn, Send, Wake or Approve has left waiting.
type Runs struct{ session Session }

// NewRuns takes a runner that has no caller.
func NewRuns(runner txn.Runner) Runs { return Runs{NewSession(runner)} }

// WaitingRun gives the run that a spawned agent's waiting follow-ups call for, or nil.
func (r Runs) WaitingRun(ctx context.Context, agent int64) (run *Run, err error) {
	err = r.session.read(ctx, func(t *tx) error {
		a, err := t.agentHere("a.id = ? AND a.kind = 'spawned' AND a.halt = ''", agent)
		if a == nil {
			return err
		}
		waiting, err := t.waitingFollowUps(agent)
		if err != nil || len(waiting) == 0 {
			return err
		}
		run, err = t.runOf(a)
		for _, followUp := range waiting {
			run.Claims = append(run.Claims, followUp.Claim)
		}
		return err
	})
	return run, err
}

func (t *tx) runOf(a *agentRow) (*Run, error) {
	run := &Run{Agent: a.ID, Slug: a.Slug, Session: a.session, Dir: a.dir, Resume: a.resumable}
	return run, t.Row("SELECT coalesce(max(secrets), '[]') FROM service_profiles WHERE id = ?", a.profile).Scan(sqldb.JSON(&run.Secrets))
}

// StartRun gives the run with a credential, and with the follow-ups whose claims the supervisor won as its prompt.
// The run's other claims went to a hook. The prompt is empty if nothing waits any more.
func (r Runs) StartRun(ctx context.Context, run Run, won []string) (Run, error) {
	err := r.session.write(ctx, func(t *tx) error {
		tried := run.Claims
		run.Claims = nil
		if a, err := t.agentHere("a.id = ? AND a.halt = ''", run.Agent); a == nil {
			return err
		}
		waiting, err := t.waitingFollowUps(run.Agent)
		if err != nil {
			return err
		}
		var texts []string
		for _, followUp := range waiting {
			if !slices.Contains(tried, followUp.Claim) {
				continue
			}
			if slices.Contains(won, followUp.Claim) {
				texts, run.Claims = append(texts, followUp.Text), append(run.Claims, followUp.Claim)
			}
			if err := t.settleClaim(followUp.Claim, t.Now); err != nil {
				return err
			}
		}
		if run.Prompt = strings.Join(texts, "\n\n"); run.Prompt != "" {
			run.Token, err = accounts.IssueToken(t.Tx, access.Holder{Agent: run.Agent})
		}
		return err
	})
	return run, err
}

// GiveBack has a run's prompt wait again, for a client that failed before it took the prompt in.
func (r Runs) GiveBack(ctx context.Context, run *Run) error {
	return r.session.write(ctx, func(t *tx) error {
		if a, err := t.agentHere("a.id = ?", run.Agent); a == nil {
			return err
		}
		t.Publish = true
		for _, claim := range run.Claims {
			if err := t.Exec("UPDATE follow_ups SET claim = ?, claimed_at = 0 WHERE claim = ? AND agent_id = ?", rand.Text(), claim, run.Agent); err != nil {
				return err
			}
		}
		return t.setBusy(run.Agent, false)
	})
}

// Revoked reports whether a run's credential has been revoked, which is how its supervisor learns of a stop.
func (r Runs) Revoked(ctx context.Context, run *Run) bool {
	err := r.session.read(ctx, func(t *tx) error {
		_, err := accounts.HolderOf(t.Tx, run.Token)
		return err
	})
	return errors.Is(err, accounts.ErrBadToken)
}

// RecordRun masks a run's output and adds it to the agent's history. It also notes that the session exists, once it does.
func (r Runs) RecordRun(ctx context.Context, run *Run, entries ...HistoryEntry) error {
	return r.session.write(ctx, func(t *tx) error {
		a, err := t.agentHere("a.id = ?", run.Agent)
		if a == nil {
			return err
		}
		scanner, err := t.Scanner(a.Workspace)
		if err != nil {
			return err
		}
		for i := range entries {
			entries[i].Text = scanner.Mask(txn.Cut(entries[i].Text, 4*maxHistoryEntry))
		}
		if err := t.addHistory(a.ID, entries...); err != nil {
			return err
		}
		return t.Exec("UPDATE agents SET resumable = resumable OR ? WHERE id = ?", run.Resume, a.ID)
	})
}

// Attach gives the run with which a person takes over an agent's session in a terminal; see runner.Attach.
// It wakes a sleeping agent. With DryRun it changes nothing, and the run has no credential.
func (s Session) Attach(ctx context.Context, slug string, options txn.Options) (run *Run, err error) {
	_, err = s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) (err error) {
		if err := a.directable(); err != nil {
			return err
		}
		switch {
		case a.kind == Subagent:
			return fmt.Errorf("%s is a subagent, which has no session of its own; attach to the agent above it", a.Slug)
		case t.Who.Agent != nil:
			return fmt.Errorf("attaching is for a person at a terminal; send %s a follow-up instead", a.Slug)
		}
		if err := t.requireHere(a); err != nil {
			return err
		}
		if run, err = t.runOf(a); err != nil || options.DryRun {
			return err
		}
		// A session opened by hand gets a credential too, or its own calls would have its owner's rights.
		if run.Token, err = accounts.IssueToken(t.Tx, access.Holder{Agent: a.ID}); err != nil {
			return err
		}
		if err := t.setBusy(a.ID, true); err != nil {
			return err
		}
		return t.setHalt(a, "", "attached to it")
	})
	return run, err
}
