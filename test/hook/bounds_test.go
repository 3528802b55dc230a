//go:build unix

package hook_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"relaybay/internal/testkit"
)

// judged fails unless the analysis itself gave the answer, rather than the hook's deadline.
func judged(t *testing.T, name string, reply testkit.Reply, want string) {
	t.Helper()
	if reply.Answer != want || strings.Contains(reply.Reason, "cannot judge") || reply.Stderr != "" {
		t.Errorf("%s: want %s, got %s: %.300s%.300s", name, want, reply.Answer, reply.Stdout, reply.Stderr)
	}
}

func TestFilesThatAreNotFiles(t *testing.T) {
	w := testkit.World(t)
	for kind, place := range map[string]func(path string) error{
		"a FIFO":         func(path string) error { return syscall.Mkfifo(path, 0o700) },
		"a device":       func(path string) error { return os.Symlink("/dev/zero", path) },
		"a symlink loop": func(path string) error { return os.Symlink(path, path) },
		"a folder":       func(path string) error { return os.Mkdir(path, 0o700) },
		"a huge file": func(path string) error {
			w.Write(path, "")
			return os.Truncate(path, 4<<30)
		},
	} {
		for _, name := range []string{".env", "job.sh", "Makefile", "package.json", "db/reset.sql", "~/.kube/config", "~/.ssh/config"} {
			testkit.Must(t, os.RemoveAll(w.Path(name)))
			testkit.Must(t, place(w.Path(name)))
		}
		for command, want := range map[string]string{
			"npx prisma generate; make; npm test; ./job.sh; . ./.env; ssh box ls": "silent",
			"bash job.sh db.prod.acme.example":                                    "ask",
			"psql -h db.prod.acme.example -f db/reset.sql":                        "ask",
			"export $(cat .env | xargs); " + liveDelete:                           "ask",
		} {
			judged(t, kind+": "+command, w.Ask(command), want)
		}
	}
}

// On a busy machine the hook may reach its deadline first, and then it must ask.
// TestExplosionsAreBounded in pkg/guard holds the analysis to the same answers with no clock.
func TestCommandsThatExplode(t *testing.T) {
	w := testkit.World(t)
	for _, explosion := range w.Explosions() {
		if reply := w.Ask(explosion.Command); reply.Answer != "ask" || !strings.Contains(reply.Reason, "took longer than the limit") {
			judged(t, explosion.Name, reply, explosion.Answer)
		}
	}
}
