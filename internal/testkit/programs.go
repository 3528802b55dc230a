// Package testkit runs relaybay's real programs for end-to-end tests, cut off from the developer's own setup.
package testkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root gives the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	root, err := findRoot()
	Must(t, err)
	return root
}

var findRoot = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir, nil
		}
	}
	return "", errors.Join(err, errors.New("no go.mod above the working folder: run tests inside the repository"))
})

// Bin gives a folder that holds relaybay, relaybay-hook and relaybay-mcp as the sources now stand.
// `make test` names it in RELAYBAY_TEST_BIN; under plain `go test` they are built into .tools/bin.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := buildPrograms()
	Must(t, err)
	return dir
}

var buildPrograms = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	if dir := os.Getenv("RELAYBAY_TEST_BIN"); dir != "" {
		return dir, nil
	}
	dir := filepath.Join(root, ".tools", "bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// Test packages run side by side: the first links the programs, and the rest find them up to date.
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "./cmd/...")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the programs: %w\n%s", err, output)
	}
	return dir, nil
})

// dependOnSources opens the programs' source folders. The go command reuses a test's result until something
// that the test imported or opened changes, and it cannot see into a child process.
func dependOnSources(root string) error {
	_, err := os.Stat(filepath.Join(root, "go.mod"))
	for _, folder := range []string{"cmd", "internal", "pkg"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(root, folder), func(_ string, _ fs.DirEntry, err error) error {
			return err
		}))
	}
	return err
}

// Need gives the path of the first of the programs that is installed. Each is a name on the PATH, a path or a glob.
// With none installed it skips the test, or fails it when CI is set.
func Need(t testing.TB, programs ...string) string {
	t.Helper()
	for _, program := range programs {
		matches, _ := filepath.Glob(program)
		for _, candidate := range append(matches, program) {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI may not skip this test", programs[0])
	}
	t.Skipf("%s is not installed", programs[0])
	return ""
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
