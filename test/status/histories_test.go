package status

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

var histories = flag.Uint64("histories", 6, "how many seeded histories to play")

const stepsPerHistory = 14

// history is one machine over time. Its live databases are numbered in the order in which a teammate adds them.
type history struct {
	*testkit.Sandbox
	random *rand.Rand
	steps  []string

	// upstream is how many databases the teammate's file has, and checkouts how many each folder's.
	upstream  int
	checkouts map[string]int
	folders   int
	// registered is how many the person has applied, and has not been told are unguarded since.
	registered int
	backup     string
	// said is what relaybay printed in the last step.
	said string
}

func host(database int) string { return fmt.Sprintf("db%d.acme.example", database) }

// Whatever happens to a machine, a DROP on live is stopped, or the person has been told that it would not be.
func TestLiveIsGuardedOrThePersonIsTold(t *testing.T) {
	t.Parallel()
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{Sandbox: newTill(t), random: rand.New(rand.NewPCG(seed, 13)), checkouts: map[string]int{}}
			testkit.Must(t, os.Rename(h.Project, h.Path("~/teammate")))
			h.Project = h.Home
			h.addDatabase()
			h.clone()
			if seed%3 != 0 {
				h.apply()
			}
			steps := []func() string{
				h.addDatabase, h.addDatabase, h.pull, h.pull, h.clone, h.move, h.apply, h.apply, h.deleteCheckout, h.deleteStore,
				h.deleteSnapshot, h.deleteHome, h.upgrade, h.backUp, h.backUp, h.restore, h.restore, h.setPolicy,
			}
			for range stepsPerHistory {
				h.said = ""
				h.steps = append(h.steps, steps[h.random.IntN(len(steps))]())
				h.check()
			}
		})
	}
}

func TestARestoreNamesWhatItStopsGuarding(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	s.CLI("backup", s.Path("~/backup.db"))
	s.CLI("env", "set", "customers", "--database", "ledger.acme.example")
	wantText(t, s.CLI("restore", "--yes", s.Path("~/backup.db")), "ledger.acme.example is no longer guarded")
}

func (h *history) check() {
	folder := h.anyCheckout()
	stopped := func(command string) bool {
		answer := h.Show(testkit.Case{Command: command, Cwd: folder}).Answer
		return answer == "ask" || answer == "deny"
	}
	drop := func(database int) string { return "psql -h " + host(database) + " -c 'DROP TABLE entries'" }
	fail := func(what string) { h.T.Fatalf("in %s, %s, after:\n%s", folder, what, strings.Join(h.steps, "\n")) }
	// What the checkout's own file lists is stopped, whatever state the store is in.
	if !stopped(drop(h.checkouts[folder])) || !stopped(removeStage) {
		fail("a change to what its file lists as live passes")
	}
	if h.registered > h.checkouts[folder] && !stopped(drop(h.registered)) {
		if !strings.Contains(h.said, host(h.registered)) && startSession(h.Sandbox, folder).SystemMessage == "" {
			fail("a DROP on " + host(h.registered) + " passes and nobody is told")
		}
		h.registered = 0
	}
}

func (h *history) anyCheckout() string {
	folders := slices.Sorted(maps.Keys(h.checkouts))
	return folders[h.random.IntN(len(folders))]
}

func (h *history) newFolder() string {
	h.folders++
	return h.Path(fmt.Sprint("~/checkout-", h.folders))
}

// relaybay runs a command that may be refused, as when the store is lost.
func (h *history) relaybay(folder string, args ...string) (done bool) {
	result := cliIn(h.Sandbox, folder, args...)
	h.said += result.Stdout + result.Stderr
	return result.Status == 0
}

func (h *history) addDatabase() string {
	h.upstream++
	h.Write("~/teammate/relaybay.toml", h.Read("~/teammate/relaybay.toml")+"[[environment.database]]\nhost = '"+host(h.upstream)+"'\n")
	commit(h.Sandbox, "~/teammate")
	return "a teammate adds " + host(h.upstream)
}

func (h *history) pull() string {
	folder := h.anyCheckout()
	git(h.Sandbox, folder, "pull", "-q", h.Path("~/teammate"), "main")
	h.checkouts[folder] = h.upstream
	return "pull in " + folder
}

func (h *history) clone() string {
	folder := h.newFolder()
	git(h.Sandbox, "~/", "clone", "-q", h.Path("~/teammate"), folder)
	remote := []string{origin, "git@git.acme.example:ada/till.git", h.Path("~/teammate")}[h.random.IntN(3)]
	git(h.Sandbox, folder, "remote", "set-url", "origin", remote)
	h.checkouts[folder] = h.upstream
	return "clone " + remote + " to " + folder
}

func (h *history) move() string {
	from, to := h.anyCheckout(), h.newFolder()
	testkit.Must(h.T, os.Rename(from, to))
	h.checkouts[to] = h.checkouts[from]
	delete(h.checkouts, from)
	return "move " + from + " to " + to
}

func (h *history) deleteCheckout() string {
	folder := h.anyCheckout()
	testkit.Must(h.T, os.RemoveAll(folder))
	if delete(h.checkouts, folder); len(h.checkouts) == 0 {
		return "delete " + folder + ", and " + h.clone()
	}
	return "delete " + folder
}

func (h *history) apply() string {
	folder := h.anyCheckout()
	if h.relaybay(folder, "apply", "--yes") {
		h.registered = max(h.registered, h.checkouts[folder])
		h.forgetWhatWasTold(h.checkouts[folder])
	}
	return "apply in " + folder + ": " + h.said
}

// forgetWhatWasTold notes that the last command, which leaves some databases registered, has named those that it drops.
func (h *history) forgetWhatWasTold(left int) {
	if strings.Contains(h.said, host(h.registered)) {
		h.registered = left
	}
}

func (h *history) remove(pattern string) {
	paths, err := filepath.Glob(filepath.Join(h.Data, pattern))
	testkit.Must(h.T, err)
	for _, path := range paths {
		testkit.Must(h.T, os.RemoveAll(path))
	}
}

func (h *history) deleteStore() string {
	h.remove("relaybay.db*")
	return "delete the store"
}

func (h *history) deleteSnapshot() string {
	h.remove("snapshot")
	return "delete the snapshot" + h.startAnew()
}

func (h *history) deleteHome() string {
	testkit.Must(h.T, os.RemoveAll(h.Data))
	return "delete relaybay's home" + h.startAnew()
}

// startAnew has the person start a session. If that tells them of a loss, they know from then on.
func (h *history) startAnew() string {
	told := startSession(h.Sandbox, "~/").SystemMessage
	if told != "" {
		h.registered = 0
	}
	return ": " + told
}

// upgrade leaves what new programs find: a snapshot in the format of the first release.
func (h *history) upgrade() string {
	if path := filepath.Join(h.Data, "snapshot"); h.Exists(path) {
		h.Write(path, h.Read(filepath.Join(testkit.Root(h.T), "testdata", "released", "store-2", "relaybay-home", "snapshot")))
	}
	return "upgrade"
}

func (h *history) backUp() string {
	if file := h.newFolder() + ".db"; h.relaybay("~/", "backup", file) {
		h.backup = file
	}
	return "back up: " + h.said
}

func (h *history) restore() string {
	if h.backup == "" {
		return h.backUp()
	}
	if h.relaybay("~/", "restore", "--yes", h.backup) {
		h.forgetWhatWasTold(0)
	}
	return "restore: " + h.said
}

func (h *history) setPolicy() string {
	h.relaybay("~/", "policy", "set", "guard.mode", []string{"ask", "block"}[h.random.IntN(2)], "--yes")
	return "set the mode: " + h.said
}
