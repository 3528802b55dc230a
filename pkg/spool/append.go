package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"relaybay/pkg/home"
)

const (
	openFile = "spool"
	// rotateLock is shared by writers, and held alone while the open file is renamed into a batch.
	rotateLock = "spool.lock"
	// IntakeBytes is the size at each multiple of which the spool asks to be taken in.
	IntakeBytes = 128 << 10
	// lockPatience bounds the wait for a rename, in case the process that is doing it has been suspended.
	lockPatience = 500 * time.Millisecond
)

// Append adds events to the spool in one write. It reports whether the spool has grown enough to be taken in.
func Append(dir home.Dir, events ...Event) (full bool, err error) {
	// The leading newline keeps a record that was torn by a crash or a full disk from swallowing this one.
	data := []byte{'\n'}
	for _, event := range events {
		event.Masked = true
		record, err := json.Marshal(&event)
		if err != nil {
			return false, fmt.Errorf("cannot encode an event: %w", err)
		}
		data = append(append(data, record...), '\n')
	}
	lock := flock.New(dir.Path(rotateLock))
	defer func() { _ = lock.Unlock() }()
	_ = patiently(lock.TryRLock, lockPatience) // without the lock the event is more likely kept than not written at all

	file, err := os.OpenFile(dir.Path(openFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return false, fmt.Errorf("cannot open the spool: %w", err)
	}
	_, err = file.Write(data)
	if info, statErr := file.Stat(); statErr == nil {
		full = info.Size()/IntakeBytes > (info.Size()-int64(len(data)))/IntakeBytes
	}
	return full, errors.Join(err, file.Close())
}

var errBusy = errors.New("another relaybay process holds its lock")

func patiently(try func() (bool, error), patience time.Duration) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if locked, err := try(); locked || err != nil {
			return err
		}
	}
	return errBusy
}
