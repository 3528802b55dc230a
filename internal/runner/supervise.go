package runner

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"relaybay/pkg/store"
)

const runEnded = "the run ended"

// errGivenBack ends a supervisor whose client could not start, which would otherwise try the same prompt for ever.
var errGivenBack = errors.New("the prompt waits again")

// Supervise runs an agent's client for as long as follow-ups wait for it, and ends it when the agent is stopped.
// It is the body of the hidden command `relaybay agent supervise`.
func Supervise(ctx context.Context, st *store.Store, agent int64) error {
	// The supervisor is in the group that it signals, and has the client's end to record after that.
	ctx, stopListening := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stopListening()
	defer tether()()
	lock := st.RunLock(agent)
	if run, err := st.NextRun(ctx, agent); run == nil || !take(ctx, lock) {
		return err
	}
	defer lock.Close()
	// The lock is kept from one run to the next, so that the agent does not seem idle between them.
	for lock.Locked() {
		ended, err := runOnce(ctx, st, agent)
		switch {
		case ended:
			killGroup()
			return err
		case errors.Is(err, errGivenBack):
			return nil
		case err != nil:
			return err
		}
		if err := st.ReleaseIfIdle(ctx, agent, lock); err != nil {
			return err
		}
	}
	return nil
}

// take waits a little, since asking whether an agent is running holds its lock for a moment.
func take(ctx context.Context, lock *flock.Flock) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	taken, _ := lock.TryLockContext(ctx, glance)
	return taken
}

// runOnce runs the client on what waits, and reports whether it had to be ended.
func runOnce(ctx context.Context, st *store.Store, agent int64) (ended bool, err error) {
	_ = st.TakeInSpool(ctx) // it may say that the session exists, or has a new id
	run, err := st.NextRun(ctx, agent)
	if run == nil {
		return false, err
	}
	client, err := newClient(run)
	if err == nil {
		err = st.BeginRun(ctx, run)
	}
	if err != nil {
		return false, errors.Join(err, st.RecordRun(ctx, run,
			store.HistoryEntry{Kind: store.HistoryError, Text: "cannot start: " + err.Error()}))
	}
	if run.Prompt == "" {
		return false, nil
	}
	running, cancel := untilStopped(ctx, st, run)
	defer cancel()
	// relaybay's own tools need no prompt: the store holds each call to the agent's runtime role.
	cmd := client.command(running, "-p", "--allowedTools", "mcp__relaybay", "--output-format", "stream-json", "--verbose")
	output := newTranscript(context.WithoutCancel(ctx), st, client)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(run.Prompt), output.stream(store.HistoryOutput),
		output.stream(store.HistoryError)
	cmd.Cancel = func() error { return terminate(cmd.Process, true) }
	failure := cmd.Run()
	output.flush()

	last := store.HistoryEntry{Kind: store.HistoryState, Text: runEnded}
	ended = running.Err() != nil || st.Revoked(ctx, run)
	if ended {
		last.Text = "its process was ended"
	} else if cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		last = store.HistoryEntry{Kind: store.HistoryError, Text: "claude failed: " + failure.Error()}
	}
	if last.Kind == store.HistoryError && !output.heard {
		last.Text += "; what it was told is kept, so mend that and send it a follow-up"
		err = cmp.Or(st.GiveBack(ctx, run), errGivenBack)
	}
	_ = output.close(last) // with the store unwritable there is nobody to tell
	_ = st.TakeInSpool(context.WithoutCancel(ctx))
	return ended, err
}
