package snapshot

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"time"

	"relaybay/pkg/policy"
)

// endedUnlocksFile lists the unlocks that the hook has seen end, so that no clock brings them back.
// Its modification time is the latest at which a call has seen an unlock.
const endedUnlocksFile = "ended-unlocks"

// WatchClock has the snapshot end for good each unlock that it finds over: by the time, or because
// the clock has gone back since an earlier call under it.
func (s *Snapshot) WatchClock(now time.Time) { s.now = now }

// withoutEnded touches a file only for an environment that has an unlock. What it cannot write, the next call finds again.
func (s *Snapshot) withoutEnded(unlocks []policy.Unlock) []policy.Unlock {
	if len(unlocks) == 0 {
		return unlocks
	}
	path := s.Home.Path(endedUnlocksFile)
	ended, _ := os.ReadFile(path) // there is none before the first unlock
	line := func(unlock policy.Unlock) []byte { return fmt.Appendln(nil, unlock.Until.UnixMilli()) }
	unlocks = slices.DeleteFunc(unlocks, func(unlock policy.Unlock) bool { return bytes.Contains(ended, line(unlock)) })
	if len(unlocks) == 0 || s.now.IsZero() {
		return unlocks
	}
	if info, err := os.Stat(path); err == nil && s.unlockSeen.IsZero() {
		s.unlockSeen = info.ModTime()
	}
	var newlyEnded []byte
	unlocks = slices.DeleteFunc(unlocks, func(unlock policy.Unlock) bool {
		setBack := unlock.HoldsAt(s.unlockSeen) && s.now.Before(s.unlockSeen.Add(-policy.ClockSkew))
		over := setBack || !s.now.Before(unlock.Until)
		if over {
			newlyEnded = append(newlyEnded, line(unlock)...)
		}
		return over
	})
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(newlyEnded)
		_ = file.Close()
		_ = os.Chtimes(path, s.now, s.now)
	}
	return unlocks
}
