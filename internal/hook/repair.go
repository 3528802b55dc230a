package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"relaybay/internal/node/background"
	"relaybay/internal/node/membership"
	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
)

const (
	// syncPatience leaves the hook time to say why the snapshot could not be rebuilt.
	syncPatience = deadline - time.Second
	syncTries    = 2
)

// withSnapshot runs use on a snapshot that is whole and up to date, and has `relaybay` rebuild one that is not.
// With no store at all, the snapshot is an empty one.
func (r *request) withSnapshot(use func() error) error {
	membership.KeepSyncing(r.home)
	for try := 0; ; try++ {
		snap, err := snapshot.Open(r.home)
		if err == nil {
			r.snap = snap
			snap.WatchClock(r.now)
			if err = use(); snap.Err() == nil {
				return err
			}
			// Damage deep in the file is not seen on opening it, so the rebuild has to be forced.
			err = snap.Err()
			snap.Close()
			_ = snapshot.Drop(r.home) // if it stays, the next try meets the same damage
		}
		if _, absent := os.Stat(r.home.Database()); errors.Is(err, snapshot.ErrMissing) && errors.Is(absent, fs.ErrNotExist) {
			if r.snap, err = snapshot.InMemory(r.home, snapshot.Contents{}); err != nil {
				return err
			}
			err = use()
			r.tellOfNoStore()
			return err
		}
		if try == syncTries {
			return err
		}
		if failure := r.sync(); failure != nil {
			return fmt.Errorf("%w, and rebuilding it failed (%w)", err, failure)
		}
	}
}

func (r *request) sync() error {
	ctx, cancel := context.WithDeadline(context.Background(), r.now.Add(syncPatience))
	defer cancel()
	program, err := home.Sibling("relaybay")
	if err != nil {
		return err
	}
	said, err := exec.CommandContext(ctx, program, "sync", "--snapshot").CombinedOutput()
	switch message := strings.TrimPrefix(strings.TrimSpace(string(said)), "relaybay: "); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		r.startIntake() // a migration may need longer than any call can wait
		return errors.New("the store is locked or too slow")
	case message != "":
		return errors.New(message)
	}
	return err
}

// startIntake has the spool taken in without waiting for it, so that it stays small with no server running.
func (r *request) startIntake() { _ = background.Start(r.home, nil, "sync", "--spool") }
