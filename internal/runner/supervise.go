package runner

import (
	"context"
	"errors"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"relaybay/internal/node"
	"relaybay/pkg/store"
)

const runEnded = "the run ended"

// errGivenBack ends a supervisor whose client could not start, which would otherwise try the same prompt for ever.
var errGivenBack = errors.New("the prompt waits again")

// Supervise runs an agent's client for as long as follow-ups wait for it, and ends it when the agent is stopped.
// It is the body of the hidden command `relaybay agent supervise`.
func Supervise(ctx context.Context, machine *node.Node, agent int64) error {
	// The supervisor is in the group that it signals, and has the client's end to record after that.
	ctx, stopListening := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stopListening()
	defer tether()()
	lock := machine.RunLock(agent)
	if run, err := machine.NextRun(ctx, agent); run == nil || !take(ctx, lock) {
		return err
	}
	defer lock.Close()
	// The lock is kept from one run to the next, so that the agent does not seem idle between them.
	for lock.Locked() {
		ended, err := runOnce(ctx, machine, agent)
		switch {
		case ended:
			killGroup()
			return err
		case errors.Is(err, errGivenBack):
			return nil
		case err != nil:
			return err
		}
		if err := releaseIfIdle(ctx, machine, agent, lock); err != nil {
			return err
		}
	}
	return nil
}

// releaseIfIdle lets go of an agent's lock unless a run waits. It looks once more after letting go: the sender of
// a follow-up that came in between may have found the lock held, and so started no supervisor.
func releaseIfIdle(ctx context.Context, machine *node.Node, agent int64, lock *flock.Flock) error {
	if run, err := machine.NextRun(ctx, agent); run != nil || err != nil {
		return err
	}
	if err := lock.Unlock(); err != nil {
		return err
	}
	run, err := machine.NextRun(ctx, agent)
	if run != nil && err == nil {
		take(ctx, lock) // if another supervisor has it, the run is that one's
	}
	return err
}

// take waits a little, since asking whether an agent is running holds its lock for a moment.
func take(ctx context.Context, lock *flock.Flock) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	taken, _ := lock.TryLockContext(ctx, glance)
	return taken
}

// runOnce runs the client on what waits, and reports whether it had to be ended.
func runOnce(ctx context.Context, machine *node.Node, agent int64) (ended bool, err error) {
	_ = machine.TakeInSpool(ctx) // it may say that the session exists, or has a new id
	run, err := machine.NextRun(ctx, agent)
	if run == nil {
		return false, err
	}
	client, err := newClient(run)
	if err == nil {
		err = machine.BeginRun(ctx, run)
	}
	if err != nil {
		return false, errors.Join(err, machine.RecordRun(ctx, run,
			store.HistoryEntry{Kind: store.HistoryError, Text: "cannot start: " + err.Error()}))
	}
	if run.Prompt == "" {
		return false, nil
	}
	running, cancel := untilStopped(ctx, machine, run)
	defer cancel()
	// relaybay's own tools need no prompt: the store holds each call to the agent's runtime role.
	cmd := client.command(running, "-p", "--allowedTools", "mcp__relaybay", "--output-format", "stream-json", "--verbose")
	output := newTranscript(context.WithoutCancel(ctx), machine, client)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(run.Prompt), output.stream(store.HistoryOutput),
		output.stream(store.HistoryError)
	cmd.Cancel = func() error { return terminate(cmd.Process, true) }
	failure := cmd.Run()
	output.flush()

	last := store.HistoryEntry{Kind: store.HistoryState, Text: runEnded}
	ended = running.Err() != nil || machine.Revoked(ctx, run)
	if ended {
		last.Text = "its process was ended"
	} else if cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		last = store.HistoryEntry{Kind: store.HistoryError, Text: "claude failed: " + failure.Error()}
	}
	if last.Kind == store.HistoryError && !output.heard {
		last.Text += "; what it was told is kept, so mend that and send it a follow-up"
		if err = machine.GiveBack(ctx, run); err == nil {
			err = errGivenBack
		}
	}
	_ = output.close(last) // with the store unwritable there is nobody to tell
	_ = machine.TakeInSpool(context.WithoutCancel(ctx))
	return ended, err
}
