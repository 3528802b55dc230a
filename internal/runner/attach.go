package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"relaybay/internal/node"
	"relaybay/pkg/store"
)

// Attach resumes an agent's session in this terminal, with the agent's own credential, until the person leaves it.
func Attach(ctx context.Context, s *node.Session, slug string) error {
	machine := s.Node
	run, err := s.Attach(ctx, slug, store.Options{DryRun: true})
	if err != nil {
		return err
	}
	client, err := newClient(run)
	if err != nil {
		return err
	}
	if err := machine.CreateRunLock(run.Agent); err != nil {
		return err
	}
	lock := machine.RunLock(run.Agent)
	if !take(ctx, lock) {
		return fmt.Errorf("agent %[1]s is running; `relaybay agent sleep %[1]s` ends its turn, and attaching wakes it", run.Slug)
	}
	defer lock.Close()
	if run, err = s.Attach(ctx, slug, store.Options{}); err != nil {
		return err
	}
	client.run = run
	// Ctrl-C is for the client, which shares the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	ctx = context.WithoutCancel(ctx)
	running, cancel := untilStopped(ctx, machine, run)
	defer cancel()
	cmd := client.command(running)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return terminate(cmd.Process, false) }
	if err = cmd.Run(); running.Err() != nil {
		err = errors.New("agent " + run.Slug + " has been stopped")
	}
	// However the client ended, what was sent to the agent meanwhile must reach it.
	return errors.Join(err, lock.Unlock(), Resume(ctx, machine, run.Agent))
}
