package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"relaybay/pkg/home"
)

const (
	publishedFile = "snapshot"
	stagedFile    = "snapshot.next"
	lockFile      = "snapshot.lock"
)

// Writer is the right to publish. A change stages its snapshot before it commits and publishes it after,
// so a staged file whose writer is gone tells a reader that the store may be ahead of the snapshot.
type Writer struct {
	dir  home.Dir
	lock *flock.Flock
	// inherited says that an earlier writer died with a file staged. That mark must outlive a rollback.
	inherited bool
}

// Lock waits for the right to publish until ctx ends.
func Lock(ctx context.Context, dir home.Dir) (*Writer, error) {
	lock := flock.New(dir.Path(lockFile))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("the store is locked: another relaybay is still changing it (%w); try again", err)
		}
		return nil, fmt.Errorf("cannot lock the snapshot: %w", err)
	}
	_, err := os.Stat(dir.Path(stagedFile))
	return &Writer{dir, lock, err == nil}, nil
}

// Behind reports whether an earlier writer died before publishing, so that the snapshot must be rebuilt.
// While the lock is held, Open cannot tell.
func (w *Writer) Behind() bool { return w.inherited }

// Stage writes the next snapshot beside the published one.
func (w *Writer) Stage(contents Contents) error {
	data, err := compile(contents)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(w.dir.Path(stagedFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the snapshot: %w", err)
	}
	return nil
}

// Publish puts the staged snapshot in force. Windows replaces no file that is open, so there it waits for a hook that is reading.
func (w *Writer) Publish() error {
	if err := robustio.Rename(w.dir.Path(stagedFile), w.dir.Path(publishedFile)); err != nil {
		return fmt.Errorf("cannot publish the snapshot: %w", err)
	}
	w.inherited = false
	return nil
}

// Discard drops the staged snapshot of a change that was rolled back.
func (w *Writer) Discard() {
	if !w.inherited {
		_ = os.Remove(w.dir.Path(stagedFile)) // a file left behind only costs a rebuild
	}
}

// Release gives up the right to publish.
func (w *Writer) Release() {
	_ = w.lock.Unlock() // the lock also ends with the process
}

// Drop empties a published snapshot that is known to be damaged, so that it is rebuilt.
// The file stays, as the sign that there was something to guard.
func Drop(dir home.Dir) error { return os.Truncate(dir.Path(publishedFile), 0) }

// abandoned reports whether a snapshot was staged by a writer that is gone. While the writer lives,
// its change is not acknowledged yet and the published snapshot still holds.
func abandoned(dir home.Dir) bool {
	staged := func() bool {
		_, err := os.Lstat(dir.Path(stagedFile))
		return !errors.Is(err, fs.ErrNotExist)
	}
	if !staged() {
		return false
	}
	lock := flock.New(dir.Path(lockFile))
	free, err := lock.TryRLock()
	defer func() { _ = lock.Unlock() }()
	return (free || err != nil) && staged()
}
