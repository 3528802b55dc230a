//go:build platforms

package platforms

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
)

// newWindows makes a throwaway Windows. Its user, whose name holds a space, has USERPROFILE and neither HOME nor RELAYBAY_HOME.
func newWindows(t *testing.T) *platform {
	wine, server := testkit.Need(t, "wine"), testkit.Need(t, "wineserver")
	s := testkit.WorldFiles(t)
	s.Patience = 8 * time.Minute // for the labelled cases on a busy machine
	top := filepath.Dir(s.Home)
	prefix := filepath.Join(top, "wine")
	drive := filepath.Join(prefix, "drive_c")
	s.Env = []string{
		"WINEPREFIX=" + prefix, "HOME=" + top, "TMPDIR=" + top, "PATH=" + s.Tools, "USER=Ana Lima", "LANG=C.UTF-8", "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // or Wine would offer to download Mono and Gecko
	}
	testkit.Must(t, os.Mkdir(prefix, 0o700))
	// The server outlasts each program, which saves starting Windows anew. It ends by itself should the test be killed.
	testkit.Must(t, s.Command(server, "--persistent=60").Run())
	t.Cleanup(func() {
		_ = s.Command(server, "--kill").Run() // the server of this prefix alone
		_ = s.Command(server, "--wait").Run()
	})
	testkit.Must(t, s.Command(wine, "wineboot", "--init").Run())
	// The labelled cases leave $HOME unquoted, so the homes that they make must lie where there is no space.
	testkit.Must(t, s.Command(wine, "reg", "add", `HKCU\Environment`, "/v", "TMP", "/d", `C:\windows\temp`, "/f").Run())
	addRandomLibrary(s, filepath.Join(drive, "windows", "system32", "bcryptprimitives.dll"))

	world := s.Home
	s.Home, s.Bin = filepath.Join(drive, "users", "Ana Lima"), filepath.Join(drive, "Program Files", "relaybay")
	s.Project, s.Data = s.Path("~/shop"), s.Path("~/.relaybay")
	testkit.Must(t, os.CopyFS(s.Home, os.DirFS(world)))
	testkit.Must(t, os.CopyFS(s.Bin, os.DirFS(built(t, "windows-amd64"))))
	return &platform{
		Sandbox: s, emulator: wine, suffix: ".exe",
		native: func(path string) string { return "C:" + strings.ReplaceAll(strings.TrimPrefix(path, drive), "/", `\`) },
	}
}

// addRandomLibrary gives Wine 8, which is Debian 12's, the one function without which no Go program starts.
// The library holds no code: it forwards to the older name of the same function.
func addRandomLibrary(s *testkit.Sandbox, library string) {
	if s.Exists(library) {
		return
	}
	exports := filepath.Join(s.T.TempDir(), "exports.def")
	s.Write(exports, "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	s.Output(testkit.Need(s.T, "ld"), "-m", "i386pep", "--shared", "--entry", "0", "-o", library, exports)
}
