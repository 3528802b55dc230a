package spool

import (
	"encoding/json"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"relaybay/pkg/home"
)

// A client reports the end of every call, but only a journalled one is worth an event.
// A file marks each of those until its outcome arrives.
const (
	pendingFolder = "pending"
	pendingLife   = 48 * time.Hour
)

// Pending is what the hook keeps from before a call until after it. For most calls it is zero.
type Pending struct {
	// ID is the call's in the journal, where the client gives it none.
	ID string `json:"id,omitempty"`
	// Request is the fingerprint of a request for approval, which is moot once the call has run.
	Request string `json:"request,omitempty"`
	// Warning is for a client that lets the agent be told only afterwards. It is masked.
	Warning string `json:"warning,omitempty"`
}

func pendingPath(dir home.Dir, session, call string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(session + "\n" + call)) // a hash never fails to write
	return filepath.Join(dir.Path(pendingFolder), strconv.FormatUint(h.Sum64(), 16))
}

// ExpectOutcome marks a journalled call that may yet run.
func ExpectOutcome(dir home.Dir, session, call string, pending Pending) error {
	var text []byte
	if pending != (Pending{}) {
		text, _ = json.Marshal(pending) // strings always encode
	}
	return writeMark(pendingPath(dir, session, call), text)
}

func writeMark(path string, text []byte) error {
	err := os.WriteFile(path, text, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// ClaimOutcome reports, once, that a call was marked by ExpectOutcome.
func ClaimOutcome(dir home.Dir, session, call string) (pending Pending, found bool) {
	path := pendingPath(dir, session, call)
	text, err := os.ReadFile(path)
	if err != nil || os.Remove(path) != nil {
		return Pending{}, false
	}
	if len(text) > 0 {
		_ = json.Unmarshal(text, &pending) // a torn mark costs only what it held
	}
	return pending, true
}

// forgetOldCalls drops the marks of calls that were asked about and never ran, and the sightings of calls long past.
func forgetOldCalls(dir home.Dir) {
	forgetMarks(dir.Path(pendingFolder), pendingLife)
	forgetMarks(dir.Path(sightingsFolder), sightingLife)
}

func forgetMarks(folder string, life time.Duration) {
	marks, _ := os.ReadDir(folder)
	for _, mark := range marks {
		if info, err := mark.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(folder, mark.Name())) // the next intake tries again
		}
	}
}
