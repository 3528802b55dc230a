package pgserver

import (
	"errors"
	"os"
	"testing"
)

// ForTest starts a server that ends with the test. It skips the test where PostgreSQL is not installed, but not in CI.
// Killing its processes loses nothing that was committed, since only a crash of the whole machine needs fsync.
func ForTest(t testing.TB) *Server {
	t.Helper()
	s, err := Start("fsync=off")
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// Database is NewDatabase for a test.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	url, err := s.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return url
}
