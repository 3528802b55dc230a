package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
)

// The Store's methods here serve a spawned agent's supervisor. They have no caller:
// they only carry out what an authorised Spawn, Send, Wake or Approve has left waiting.

// RunLock is held by whoever runs a spawned agent's session: its supervisor, or a person who has attached.
// The system releases it with its holder, so an agent is never taken for running after a crash.
func (s *Store) RunLock(agent int64) *flock.Flock {
	return flock.New(filepath.Join(s.home.Path("runs"), strconv.FormatInt(agent, 10)), flock.SetFlag(os.O_RDONLY))
}

// Running reports whether someone holds an agent's RunLock.
func (s *Store) Running(agent int64) bool {
	lock := s.RunLock(agent)
	free, err := lock.TryRLock()
	_ = lock.Unlock() // the lock also ends with the process
	return !free && err == nil
}

// Run is what it takes to start an agent's client.
type Run struct {
	Agent        int64
	Slug         string
	Session, Dir string
	// Resume says that the session exists already.
	Resume  bool
	Secrets []ProfileSecret
	// Token is the agent's credential, and Prompt what waited for it. They are set once the run has begun.
	Token, Prompt string

	// claims are those of the follow-ups in Prompt.
	claims []string
}

// NextRun gives the run that a spawned agent's waiting follow-ups call for, or nil.
func (s *Store) NextRun(ctx context.Context, agent int64) (run *Run, err error) {
	err = s.read(ctx, func(t *tx) error {
		run, err = t.nextRun(agent)
		return err
	})
	return run, err
}

// ReleaseIfIdle lets go of an agent's RunLock unless a run waits. It does so in a write transaction: a follow-up
// is stored either before, and keeps the lock held, or after, and its sender finds the lock free and starts a supervisor.
func (s *Store) ReleaseIfIdle(ctx context.Context, agent int64, lock *flock.Flock) error {
	return s.write(ctx, func(t *tx) error {
		if run, err := t.nextRun(agent); run != nil || err != nil {
			return err
		}
		return lock.Unlock()
	})
}

func (t *tx) nextRun(agent int64) (*Run, error) {
	a, err := t.agentWhere("a.id = ? AND a.kind = 'spawned' AND a.halt = ''", agent)
	if a == nil {
		return nil, err
	}
	waiting, err := t.waitingFollowUps(agent)
	for _, followUp := range waiting {
		if !spool.IsClaimed(t.store.home, followUp.Claim) {
			return t.runOf(a)
		}
	}
	return nil, err
}

func (t *tx) runOf(a *agentRow) (*Run, error) {
	run := &Run{Agent: a.ID, Slug: a.Slug, Session: a.session, Dir: a.dir, Resume: a.resumable}
	lock := t.store.RunLock(a.ID).Path()
	return run, cmp.Or(os.MkdirAll(filepath.Dir(lock), 0o700), createPrivate(lock, 0),
		t.row("SELECT coalesce(max(secrets), '[]') FROM service_profiles WHERE id = ?", a.profile).Scan(jsonColumn{&run.Secrets}))
}

// BeginRun claims what waits for the agent as the run's prompt, and gives the run a credential.
// The prompt stays empty if nothing waits any more.
func (s *Store) BeginRun(ctx context.Context, run *Run) error {
	err := s.write(ctx, func(t *tx) error {
		a, err := t.agentWhere("a.id = ? AND a.halt = ''", run.Agent)
		if a == nil {
			return err
		}
		waiting, err := t.waitingFollowUps(a.ID)
		var texts []string
		for i := 0; i < len(waiting) && err == nil; i++ {
			var won bool
			if won, err = spool.Claim(s.home, waiting[i].Claim); won {
				texts, run.claims = append(texts, waiting[i].Text), append(run.claims, waiting[i].Claim)
			}
			err = cmp.Or(err, t.settleClaim(waiting[i].Claim, t.now))
		}
		run.Prompt = strings.Join(texts, "\n\n")
		if err == nil && run.Prompt != "" {
			run.Token, err = t.newToken(access.Holder{Agent: a.ID})
		}
		return cmp.Or(err, t.forgetClaims())
	})
	for i := 0; i < len(run.claims) && err != nil; i++ {
		err = errors.Join(err, spool.Unclaim(s.home, run.claims[i]))
	}
	return err
}

// GiveBack has a run's prompt wait again, for a client that failed before it took the prompt in.
func (s *Store) GiveBack(ctx context.Context, run *Run) error {
	return s.write(ctx, func(t *tx) (err error) {
		t.publish = true
		for _, claim := range run.claims {
			err = cmp.Or(err, t.exec("UPDATE follow_ups SET claim = ?, claimed_at = 0 WHERE claim = ?", rand.Text(), claim))
		}
		return err
	})
}

// Revoked reports whether a run's credential has been revoked, which is how its supervisor learns of a stop.
func (s *Store) Revoked(ctx context.Context, run *Run) bool {
	valid := true
	err := s.read(ctx, func(t *tx) (err error) {
		valid, err = t.exists("SELECT 1 FROM tokens WHERE hash = ?", hashOf(run.Token))
		return err
	})
	return err == nil && !valid
}

// RecordRun masks a run's output and adds it to the agent's history. It also notes that the session exists, once it does.
func (s *Store) RecordRun(ctx context.Context, run *Run, entries ...HistoryEntry) error {
	return s.write(ctx, func(t *tx) error {
		a, err := t.agentWhere("a.id = ?", run.Agent)
		if a == nil {
			return err
		}
		scanner, err := t.scanner(a.Workspace)
		for i := range entries {
			entries[i].Text = scanner.Mask(cut(entries[i].Text, 4*maxHistoryEntry))
		}
		return cmp.Or(err, t.addHistory(a.ID, entries...),
			t.exec("UPDATE agents SET resumable = resumable OR ? WHERE id = ?", run.Resume, a.ID))
	})
}

// Attach gives the run with which a person takes over an agent's session in a terminal; see runner.Attach.
// It wakes a sleeping agent. Prepare is called before anything is changed, and its error refuses the whole.
func (s *Session) Attach(ctx context.Context, slug string, prepare func(*Run) error) (run *Run, err error) {
	_, err = s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) (err error) {
		if err := a.directable(); err != nil {
			return err
		}
		switch {
		case a.kind == Subagent:
			return fmt.Errorf("%s is a subagent, which has no session of its own; attach to the agent above it", a.Slug)
		case t.who.Agent != nil:
			return fmt.Errorf("attaching is for a person at a terminal; send %s a follow-up instead", a.Slug)
		}
		if run, err = t.runOf(a); err != nil {
			return err
		}
		if err := prepare(run); err != nil {
			return err
		}
		// A session opened by hand gets a credential too, or its own calls would have its owner's rights.
		run.Token, err = t.newToken(access.Holder{Agent: a.ID})
		return cmp.Or(err, t.setHalt(a, "", "attached to it"))
	})
	return run, err
}
