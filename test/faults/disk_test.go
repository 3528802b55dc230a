//go:build unix

package faults_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"relaybay/internal/testkit"
)

func TestALockedStoreDoesNotHoldUpAVerdict(t *testing.T) {
	s := testkit.World(t)
	db := database(s)
	_, err := db.Exec("BEGIN IMMEDIATE")
	testkit.Must(t, err)
	judged(s, deleteOnLive+"-1", "ask")
	testkit.Must(t, os.Remove(data(s, "snapshot")))
	judged(s, deleteOnLive+"-2", "ask")
	s.SetPolicy("guard.mode = 'block'")
	judged(s, deleteOnLive+"-3", "deny")
	holds(t, s.CLI("env", "list"), "mode block")

	// The edit never reached the database, and is still the last good policy.
	s.SetPolicy("guard.mode = ")
	judged(s, deleteOnLive+"-4", "deny")

	// With even readers shut out, the hook can only ask.
	_, err = db.Exec("ROLLBACK; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
	testkit.Must(t, err)
	testkit.Must(t, os.Remove(data(s, "snapshot")))
	reply := s.Ask(changeOnLive)
	holds(t, reply.Answer+reply.Reason, "ask", "the store is locked: another program")

	testkit.Must(t, db.Close())
	eachOnce(s, 4)
}

// hookThrough shows a command to a hook that was prepared in some unusual way.
func hookThrough(s *testkit.Sandbox, hook *exec.Cmd, command string) testkit.Reply {
	payload, err := json.Marshal(s.ToolCall(testkit.Case{Command: command}))
	testkit.Must(s.T, err)
	hook.Stdin = strings.NewReader(string(payload))
	return testkit.ReplyOf(testkit.Finish(hook))
}

// A limit on the size of files stands in for a full disk: writes past it fail, for root too, and nothing has to be mounted.
func TestAFullDiskLosesNothingAndChangesNoVerdict(t *testing.T) {
	s := testkit.New(t)
	s.Write("relaybay.toml", generation(0))
	s.CLI("apply")
	s.CLI("policy", "set", "guard.mode", "block")
	limited := func(blocks int, command string) *exec.Cmd {
		return s.Command("sh", "-c", fmt.Sprintf("ulimit -f %d; exec %s", blocks, command))
	}
	if reply := hookThrough(s, limited(0, "relaybay-hook"), deleteIn(0)); reply.Answer != "deny" {
		t.Errorf("a journal that cannot be written changed the verdict: %+v", reply)
	}
	stored, refusals := 0, 0
	for n, blocks := range []int{0, 1, 16, 64, 72, 100, 200, 1 << 20} {
		s.Write("relaybay.toml", generation(n+1))
		if result := testkit.Finish(limited(blocks, "relaybay apply --yes")); result.Status == 0 {
			stored = n + 1
		} else {
			refusals++
			holds(t, result.Stderr, "cannot")
			notOnTheMap(s, n+1)
		}
		judged(s, deleteIn(stored), "deny")
		holds(t, s.CLI("export"), fmt.Sprint("live-", stored))
		if testkit.Finish(limited(blocks, "relaybay policy set guard.mode off --yes")).Status == 0 {
			s.CLI("policy", "set", "guard.mode", "block")
		}
		judged(s, deleteIn(stored), "deny")
	}
	if refusals == 0 || stored == 0 {
		t.Errorf("%d applies failed, and the last one stored was %d", refusals, stored)
	}
	testkit.Must(t, os.Remove(data(s, "snapshot")))
	reply := hookThrough(s, limited(0, "relaybay-hook"), deleteIn(stored))
	holds(t, reply.Answer+reply.Reason, "ask", cannotJudge, "cannot write")
}

func TestEventsThatAFullDiskLosesAreToldOfAndLeaveAMark(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	s.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
	reply := hookThrough(s, s.Command("sh", "-c", "ulimit -f 0; exec relaybay-hook"), deleteOnLive)
	holds(t, reply.Answer+reply.Reason, "deny", "acme-shop production", "no request could be filed")
	holds(t, reply.SystemMessage, "disk is full")
	if strings.Contains(reply.Stdout, "inbox accept") {
		t.Errorf("the reply still tells of a request: %s", reply.Stdout)
	}
	reply = hookThrough(s, s.Command("sh", "-c", "ulimit -f 0; exec relaybay-hook"), "kubectl --context acme-prod get pods")
	holds(t, reply.Answer+reply.SystemMessage, "silent", "missing from the journal")

	holds(t, judged(s, deleteOnLive, "deny").Reason, "inbox accept")
	for range 2 {
		if gaps := s.CLI("journal", "--type", "journal.gap"); strings.Count(gaps, "are missing") != 1 {
			t.Errorf("the journal's gaps: %s", gaps)
		}
	}
}

func TestAReadOnlyHomeStillGuards(t *testing.T) {
	s := testkit.World(t)
	s.CLI("policy", "set", "guard.mode", "block")
	command := s.Command
	if os.Geteuid() == 0 {
		command = asNobody(s)
	}
	setModes := func(file, folder fs.FileMode) {
		testkit.Must(t, filepath.WalkDir(s.Data, func(path string, entry fs.DirEntry, _ error) error {
			return os.Chmod(path, map[bool]fs.FileMode{true: folder, false: file}[entry.IsDir()])
		}))
	}
	defer setModes(0o600, 0o700)

	setModes(0o444, 0o555)
	for call, want := range map[string]string{deleteOnLive: "deny", "ls": "silent"} {
		if reply := hookThrough(s, command("relaybay-hook"), call); reply.Answer != want {
			t.Errorf("%s: %+v", call, reply)
		}
	}
	holds(t, testkit.Finish(command("relaybay", "env", "rm", "local")).Stderr, "read-only")

	setModes(0o600, 0o700)
	testkit.Must(t, os.Remove(data(s, "snapshot")))
	setModes(0o444, 0o555)
	reply := hookThrough(s, command("relaybay-hook"), deleteOnLive)
	holds(t, reply.Answer+reply.Reason, "ask", "read-only")
}

// asNobody runs the programs without root's right to ignore file modes, from copies that any user can reach.
func asNobody(s *testkit.Sandbox) func(string, ...string) *exec.Cmd {
	for _, program := range []string{"relaybay", "relaybay-hook"} {
		testkit.Must(s.T, os.WriteFile(filepath.Join(s.Tools, program), []byte(s.Read(filepath.Join(s.Bin, program))), 0o755))
	}
	top := filepath.Dir(s.Home)
	for _, folder := range []string{top, filepath.Dir(top)} {
		testkit.Must(s.T, os.Chmod(folder, 0o755))
	}
	return func(program string, args ...string) *exec.Cmd {
		cmd := s.Command(program, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		return cmd
	}
}
