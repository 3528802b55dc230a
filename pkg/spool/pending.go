package spool

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"relaybay/pkg/home"
)

// Claude Code reports the end of every call, but only a journalled one is worth an event.
// An empty file marks each of those until its outcome arrives.
const (
	pendingFolder = "pending"
	pendingLife   = 48 * time.Hour
)

func pendingPath(dir home.Dir, session, toolUseID string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(session + "\n" + toolUseID)) // a hash never fails to write
	return filepath.Join(dir.Path(pendingFolder), strconv.FormatUint(h.Sum64(), 16))
}

// ExpectOutcome marks a journalled call that may yet run.
func ExpectOutcome(dir home.Dir, session, toolUseID string) error {
	if err := os.MkdirAll(dir.Path(pendingFolder), 0o700); err != nil {
		return err
	}
	return os.WriteFile(pendingPath(dir, session, toolUseID), nil, 0o600)
}

// ClaimOutcome reports, once, that a call was marked by ExpectOutcome.
func ClaimOutcome(dir home.Dir, session, toolUseID string) bool {
	return os.Remove(pendingPath(dir, session, toolUseID)) == nil
}

// forgetOldCalls drops the marks of calls that were asked about and never ran.
func forgetOldCalls(dir home.Dir) {
	marks, _ := os.ReadDir(dir.Path(pendingFolder))
	for _, mark := range marks {
		if info, err := mark.Info(); err == nil && time.Since(info.ModTime()) > pendingLife {
			_ = os.Remove(filepath.Join(dir.Path(pendingFolder), mark.Name())) // the next intake tries again
		}
	}
}
