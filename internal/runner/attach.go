package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/gofrs/flock"

	"relaybay/pkg/store"
)

// Attach resumes an agent's session in this terminal, with the agent's own credential, until the person leaves it.
func Attach(ctx context.Context, s *store.Session, slug string) error {
	st := s.Store()
	var client *client
	var lock *flock.Flock
	run, err := s.Attach(ctx, slug, func(run *store.Run) (err error) {
		if client, err = newClient(run); err != nil {
			return err
		}
		lock = st.RunLock(run.Agent)
		if !take(ctx, lock) {
			return fmt.Errorf("agent %[1]s is running; `relaybay agent sleep %[1]s` ends its turn, and attaching wakes it", run.Slug)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Ctrl-C is for the client, which shares the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	ctx = context.WithoutCancel(ctx)
	running, cancel := untilStopped(ctx, st, run)
	defer cancel()
	cmd := client.command(running)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return terminate(cmd.Process, false) }
	if err = cmd.Run(); running.Err() != nil {
		err = errors.New("agent " + run.Slug + " has been stopped")
	}
	return cmp.Or(err, lock.Unlock(), resume(ctx, st, run.Agent))
}
