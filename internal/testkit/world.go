package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// World makes a sandbox that holds the world of testdata/cases, with its project registered.
func World(t testing.TB) *Sandbox {
	t.Helper()
	s := UnregisteredWorld(t)
	s.CLI("apply", "--yes", "relaybay.toml")
	return s
}

// UnregisteredWorld is World before relaybay has ever run in it.
func UnregisteredWorld(t testing.TB) *Sandbox {
	t.Helper()
	s := New(t)
	s.addWorld()
	return s
}

// WorldFiles is UnregisteredWorld without relaybay's programs, for tests that stay in one process.
func WorldFiles(t testing.TB) *Sandbox {
	t.Helper()
	s := newSandbox(t, "/nonexistent")
	s.addWorld()
	return s
}

func (s *Sandbox) addWorld() {
	s.T.Helper()
	source := filepath.Join(Root(s.T), "testdata", "cases", "world")
	Must(s.T, os.CopyFS(s.Home, os.DirFS(filepath.Join(source, "home"))))
	Must(s.T, os.CopyFS(s.Project, os.DirFS(filepath.Join(source, "project"))))
	s.GitInit("~/shop", "git@git.acme.example:acme/shop.git")
	s.GitInit("~/gitops", "git@git.acme.example:acme/gitops.git")
}

// SetPolicy replaces policy.toml, as a person's editor would.
func (s *Sandbox) SetPolicy(text string) {
	s.T.Helper()
	s.Write(filepath.Join(s.Data, "policy.toml"), text)
}
