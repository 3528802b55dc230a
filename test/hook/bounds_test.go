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
			"bash job.sh db.prod.acme.example":                                    "warn",
			"psql -h db.prod.acme.example -f db/reset.sql":                        "warn",
			"export $(cat .env | xargs); " + liveDelete:                           "ask",
		} {
			judged(t, kind+": "+command, w.Ask(command), want)
		}
	}
}

func TestCommandsThatExplode(t *testing.T) {
	w := testkit.World(t)
	w.Write("a.sh", "#!/bin/sh\n./b.sh $1x; ./b.sh $1y\n")
	w.Write("b.sh", "#!/bin/sh\n./a.sh $1x; . ./a.sh $1y\n")
	w.Write("a.sql", `\i a.sql`+"\n"+`\i a.sql`)
	w.Write("Makefile", "a:\n\t$(MAKE) a; $(MAKE) a\n")
	for name, command := range map[string]string{
		"scripts that call each other": "./a.sh",
		"a fork bomb":                  `f() { f "$1a" | f "$1b"; }; f`,
		"make that calls make":         "make a",
		"SQL that includes itself":     "psql -h db.staging.acme.example -f a.sql",
		"braces":                       "echo " + strings.Repeat("{a,b}", 40) + " {1..99999999}",
		"doubling":                     "a=x; " + strings.Repeat("a=$a$a; ", 100),
		"appending":                    "a=x; " + strings.Repeat("a+=$a; ", 100),
		"arrays":                       "a=(x); " + strings.Repeat(`a=("${a[@]}" "${a[@]}"); `, 100),
		"replacing":                    "a=xxxxxxxxxx; " + strings.Repeat("a=${a//x/$a}; ", 20),
		"files":                        "echo x > f; " + strings.Repeat("cat f f > g; cat g g > f; ", 40) + "sh f",
		"loops":                        strings.Repeat("for a in {1..200}; do ", 6) + "ls" + strings.Repeat("; done", 6),
		"branches":                     strings.Repeat("test -d a && a=${a}x || b=${b}y; ", 200) + "ls",
		"a long chain":                 strings.Repeat("ls && ", 50_000) + "ls",
		"a long pipe":                  "echo a" + strings.Repeat(" | cat", 50_000) + " | sh",
		"a long sum":                   "echo $((1" + strings.Repeat("+1", 500_000) + "))",
		"wrappers":                     strings.Repeat("sudo ", 10_000) + "ls",
		"eval":                         `a='eval "$a"x; eval "$a"y'; eval "$a"`,
	} {
		judged(t, name+", then a delete", w.Ask(command+"\n"+liveDelete), "ask")
		judged(t, name, w.Ask(command), "silent")
	}
}

func TestDeepNestingGetsTheTokenScan(t *testing.T) {
	w := testkit.World(t)
	for _, open := range []string{"$(", "( ", "{ ", "${a:-", `"$(`, "if ", "$((", "<(", "[[ ( ", "a() ", "time "} {
		nest := strings.Repeat(open, 100_000)
		judged(t, open, w.Ask(nest+liveDelete), "warn")
		judged(t, open, w.Ask(nest+"ls"), "silent")
	}
}
