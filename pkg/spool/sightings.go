package spool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"relaybay/pkg/home"
)

const (
	sightingsFolder = "sightings"
	// sightingLife is longer than a client takes to show one call to all of its hooks.
	sightingLife = 15 * time.Second
)

// Sighting is a call as one entry in a client's settings sees it. A client with several entries of relaybay's,
// say the user's and a project's, shows each call to all of them, and not every client gives its calls an id.
type Sighting struct {
	// Call is the same for calls that look alike, and must do as a file's name. Entry names the entry, on one line.
	Call, Entry string
	// Stamp, if there is one, is the same only for one call.
	Stamp string
}

// Repeats reports whether another entry has just noted this call. If none has, it runs first, and notes the call if that
// returns true. An entry that meets a call again takes it for a new one, so no call gets by all entries twice on one note.
func (s Sighting) Repeats(dir home.Dir, now time.Time, first func() bool) bool {
	path := filepath.Join(dir.Path(sightingsFolder), s.Call)
	lock := flock.New(dir.Path(sightingsFolder + ".lock"))
	defer func() { _ = lock.Unlock() }()
	_ = patiently(lock.TryLock, lockPatience) // without the lock, one call may count as two

	if info, err := os.Stat(path); err == nil && now.Sub(info.ModTime()).Abs() < sightingLife {
		text, _ := os.ReadFile(path)
		stamp, entries, _ := strings.Cut(string(text), "\n")
		if s.Stamp != "" && s.Stamp == stamp || entries != "" && !slices.Contains(strings.Split(entries, "\n"), s.Entry) {
			return os.WriteFile(path, append(text, "\n"+s.Entry...), 0o600) == nil
		}
	}
	if first() {
		_ = writeMark(path, []byte(s.Stamp+"\n"+s.Entry)) // unnoted, the call counts again at the next entry
	}
	return false
}
