package membership

import (
	"os"
	"time"

	"github.com/gofrs/flock"

	"relaybay/internal/node/background"
	"relaybay/pkg/home"
)

// catchUpPatience bounds the wait for a new sync process's first look at the server.
const catchUpPatience = time.Second

// SyncLock is held by the machine's one sync process. Taking it fails on a machine that has not joined.
func SyncLock(dir home.Dir) *flock.Flock {
	return flock.New(Path(dir, syncLock), flock.SetFlag(os.O_RDONLY))
}

// KeepSyncing starts the sync process of a joined machine, unless it is running. The machine may have missed changes
// while it was not, so KeepSyncing then waits a moment for it to catch up.
func KeepSyncing(dir home.Dir) {
	lock := SyncLock(dir)
	stopped, _ := lock.TryRLock()
	if !stopped {
		return
	}
	_ = lock.Unlock() // the lock also ends with this process
	caughtUp, signal, err := os.Pipe()
	if err != nil {
		return
	}
	defer caughtUp.Close()
	// The process closes its output once it has caught up or failed to. If it cannot start, the last snapshot holds.
	_ = background.Start(dir, signal, "sync", "--follow")
	_ = signal.Close()
	done := make(chan struct{})
	go func() {
		_, _ = caughtUp.Read(make([]byte, 1))
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(catchUpPatience):
	}
}
