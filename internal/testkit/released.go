package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Released makes a sandbox that holds the world as an earlier release's own programs left it: relaybay's home,
// Claude Code's settings and ~/backup.db. The name is that of a folder in testdata/released, such as "store-2".
func Released(t testing.TB, name string) *Sandbox {
	t.Helper()
	s := UnregisteredWorld(t)
	source := filepath.Join(Root(t), "testdata", "released", name)
	Must(t, os.CopyFS(s.Data, os.DirFS(filepath.Join(source, "relaybay-home"))))
	s.Write("~/backup.db", s.Read(filepath.Join(source, "backup.db")))
	// The store still names the folder that it was written in, and finds the project by its remote.
	moved := strings.NewReplacer("/tmp/release/home", s.Home, "/tmp/release/bin", s.Bin)
	for from, to := range map[string]string{
		"claude-settings.json": "~/.claude/settings.json", "claude.json": "~/.claude.json",
		"relaybay-home/installed.json": "~/.relaybay/installed.json",
	} {
		s.Write(to, moved.Replace(s.Read(filepath.Join(source, from))))
	}
	return s
}
