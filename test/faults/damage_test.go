//go:build unix

package faults_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestADamagedSnapshotIsRebuilt(t *testing.T) {
	s := testkit.World(t)
	s.CLI("policy", "set", "guard.mode", "block")
	path := data(s, "snapshot")
	whole := s.Read(path)
	for _, damaged := range []string{
		"", whole[:10], whole[:len(whole)/2], whole[:len(whole)-1], whole + "x", strings.Repeat("\x00", len(whole)),
		strings.ReplaceAll(whole, "acme-prod", "acme-prox"), strings.ReplaceAll(whole, "block", "blocc"),
	} {
		s.Write(path, damaged)
		judged(s, deleteOnLive, "deny")
		s.Write(path, damaged)
		holds(t, s.CLI("check", deleteOnLive), "deny")
	}
	testkit.Must(t, os.Remove(path))
	judged(s, deleteOnLive, "deny")
}

func TestATornSpoolRecordCostsNoOther(t *testing.T) {
	s := testkit.World(t)
	s.Ask(deleteOnLive + "-1")
	record := s.Read(data(s, "spool"))
	s.Write(data(s, "spool"), record+record[:len(record)/2])
	s.Ask(deleteOnLive + "-2")
	s.Write(data(s, "spool"), s.Read(data(s, "spool"))+"\x00\x00\xff{")
	s.Ask(deleteOnLive + "-3")
	eachOnce(s, 3)
}

func TestABrokenPolicyLeavesTheLastGoodOne(t *testing.T) {
	s := testkit.World(t)
	s.SetPolicy("[guard]\nmode = 'block'\n")
	judged(s, changeOnLive, "deny")
	for _, broken := range []string{"[guard\n", "[guard]\nmode = 'of'\n", "[guards]\nmode = 'off'\n", "\x00\x01",
		strings.Repeat("#", 2<<20)} {
		s.SetPolicy(broken)
		holds(t, judged(s, changeOnLive, "deny").SystemMessage, "policy.toml")
		testkit.Must(t, os.Remove(data(s, "snapshot")))
		judged(s, changeOnLive, "deny")
		holds(t, s.Run("relaybay", "policy", "show").Stderr, "last good policy")
		holds(t, s.Run("relaybay", "policy", "set", "guard.mode", "ask", "--yes").Stderr, "mended by hand")
		if s.Read(data(s, "policy.toml")) != broken {
			t.Error("the person's broken file was overwritten")
		}
	}
	s.CLI("env", "set", "production", "--notes", "the map can still change")
	judged(s, changeOnLive, "deny")
	s.SetPolicy("")
	judged(s, changeOnLive, "ask")
}

func TestAStoreThatCannotBeReadIsLeftAloneAndNamed(t *testing.T) {
	for cause, spoil := range map[string]func(*testkit.Sandbox){
		"damaged": func(s *testkit.Sandbox) { s.Write(data(s, "relaybay.db"), strings.Repeat("not a database ", 500)) },
		"newer relaybay": func(s *testkit.Sandbox) {
			db := database(s)
			_, err := db.Exec("PRAGMA user_version = 999")
			testkit.Must(t, err)
			testkit.Must(t, db.Close())
		},
	} {
		s := testkit.World(t)
		spoil(s)
		before := s.Read(data(s, "relaybay.db"))
		judged(s, deleteOnLive, "ask")
		holds(t, s.Run("relaybay", "apply", "--yes").Stderr, cause)
		_, err := s.MCP().Try("project_snapshot", nil)
		holds(t, fmt.Sprint(err), cause)
		testkit.Must(t, os.Remove(data(s, "snapshot")))
		reply := s.Ask("ls")
		holds(t, reply.Answer+reply.Reason, "ask", cause)
		if s.Read(data(s, "relaybay.db")) != before {
			t.Errorf("the store was changed although it is %s", cause)
		}
	}
}

func TestARunningServerStopsWritingToAStoreThatWasUpgraded(t *testing.T) {
	s := testkit.World(t)
	server := s.MCP()
	server.Call("project_snapshot", nil)
	_, err := database(s).Exec("PRAGMA user_version = 999")
	testkit.Must(t, err)
	_, err = server.Try("environment_propose", map[string]any{"environment": "local", "change": map[string]any{"notes": "n"}, "reason": "r"})
	holds(t, fmt.Sprint(err), "newer relaybay")
}
