package spool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"relaybay/pkg/home"
)

const batchPrefix = "spool.batch-"

// Drain closes the spool into a batch and hands take every waiting batch, oldest first. A batch is deleted
// once take returns nil. After a crash, or beside another Drain, a batch can come twice under the same id,
// so take must record the id in the same transaction as the events and skip an id that it has seen.
func Drain(dir home.Dir, take func(batchID string, events []Event) error) error {
	if err := rotate(dir); err != nil {
		return fmt.Errorf("cannot take in the spool: %w", err)
	}
	files, err := os.ReadDir(string(dir))
	if err != nil {
		return fmt.Errorf("cannot take in the spool: %w", err)
	}
	for _, file := range files {
		id, isBatch := strings.CutPrefix(file.Name(), batchPrefix)
		if !isBatch {
			continue
		}
		data, err := os.ReadFile(dir.Path(file.Name()))
		if errors.Is(err, fs.ErrNotExist) {
			continue // another process has taken it in
		}
		if err != nil {
			return fmt.Errorf("cannot take in the spool: %w", err)
		}
		if err := take(id, decode(data)); err != nil {
			return err
		}
		_ = os.Remove(dir.Path(file.Name())) // a batch left behind is skipped by its id
		forgetOldCalls(dir)
	}
	return drainGaps(dir, files, take)
}

func rotate(dir home.Dir) error {
	if _, err := os.Stat(dir.Path(openFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock := flock.New(dir.Path(rotateLock))
	defer func() { _ = lock.Unlock() }()
	if err := patiently(lock.TryLock, 10*lockPatience); err != nil {
		return err
	}
	batch := fmt.Sprintf("%s%020d-%08x", batchPrefix, time.Now().UnixNano(), rand.Uint32())
	if err := os.Rename(dir.Path(openFile), dir.Path(batch)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// decode passes over torn records, which are the only ones that do not parse.
func decode(data []byte) []Event {
	var events []Event
	for line := range bytes.Lines(data) {
		var event Event
		if len(line) > 1 && json.Unmarshal(line, &event) == nil && event.Type != "" {
			events = append(events, event)
		}
	}
	return events
}
