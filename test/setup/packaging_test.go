package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/version"
)

// build runs a command with the developer's own environment, which has the Go toolchain and its caches.
func build(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.Command(testkit.Need(t, argv[0]), argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MAKEFLAGS=") // not those of the make that runs this test
	result := testkit.Finish(cmd)
	if result.Status != 0 {
		t.Fatalf("%s: %s%s", argv, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// clone commits the sources as they now stand to a new repository, with no tags, and clones that by its URL.
func clone(t *testing.T) string {
	t.Helper()
	root, upstream, checkout := testkit.Root(t), t.TempDir(), t.TempDir()
	for _, folder := range []string{"cmd", "internal", "pkg"} {
		testkit.Must(t, os.CopyFS(filepath.Join(upstream, folder), os.DirFS(filepath.Join(root, folder))))
	}
	build(t, root, "cp", "-R", "Makefile", "go.mod", "go.sum", "scripts", upstream)
	s := testkit.New(t)
	s.Project = upstream
	s.Output("git", "init", "-q")
	s.Output("git", "add", ".")
	s.Output("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Release")
	s.Output("git", "clone", "-q", "file://"+upstream, checkout)
	return checkout
}

func TestEveryWayOfInstallingGuardsTheWorld(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it links the programs three times")
	}
	checkout, prefix, unpacked, goBin := clone(t), t.TempDir(), t.TempDir(), t.TempDir()
	build(t, checkout, "make", "install", "PREFIX="+prefix)
	build(t, checkout, "env", "CGO_ENABLED=0", "GOBIN="+goBin, "go", "install", "-trimpath", "-buildvcs=true", "./cmd/...")
	build(t, checkout, "make", "dist", "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)

	name := fmt.Sprintf("relaybay_%s_%s_%s", version.Release, runtime.GOOS, runtime.GOARCH)
	dist := files(t, filepath.Join(checkout, "dist"))
	archive := filepath.Join(checkout, "dist", name+".tar.gz")
	sum := fmt.Sprintf("%x  %s.tar.gz", sha256.Sum256([]byte(dist[archive])), name)
	wantText(t, dist[filepath.Join(checkout, "dist", "checksums.txt")], sum)
	build(t, unpacked, "tar", "-xzf", archive)
	commit := build(t, checkout, "git", "rev-parse", "--short=7", "HEAD")
	testkit.Must(t, os.RemoveAll(checkout))

	for way, bin := range map[string]string{
		"make install": filepath.Join(prefix, "bin"), "go install": goBin, "make dist": filepath.Join(unpacked, name),
	} {
		t.Run(way, func(t *testing.T) {
			s := bareWorld(t)
			s.UseBin(bin)
			wantText(t, s.CLI("version"), "relaybay "+version.Release+"+"+commit)
			s.CLI("init", "--yes")
			wantText(t, s.Read(claudeSettings), filepath.Join(bin, "relaybay-hook"))
			wantWorldGuarded(s)
			if said := s.CLI("doctor"); strings.Contains(said, "warning") {
				t.Error(said)
			}
		})
	}
}
