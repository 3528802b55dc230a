//go:build unix

package faults_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
)

// showsAllThatTheReleaseDid holds what the commands print against what the release printed. Fields and rows may have been added.
func showsAllThatTheReleaseDid(s *testkit.Sandbox, release string) {
	s.T.Helper()
	shown := filepath.Join(testkit.Root(s.T), "testdata", "released", release, "shown")
	if got, want := s.CLI("export", "-p", "acme-shop"), s.Read(filepath.Join(shown, "relaybay.toml")); got != want {
		s.T.Errorf("the map is\n%s\nwant:\n%s", got, want)
	}
	for _, command := range []string{"journal", "agent-list", "account-list", "group-list", "grant-list"} {
		printed := s.CLI(append(strings.Split(command, "-"), "--json")...)
		for _, want := range gjson.Parse(s.Read(filepath.Join(shown, command+".json"))).Array() {
			if !slices.ContainsFunc(gjson.Parse(printed).Array(), func(got gjson.Result) bool { return covers(got, want) }) {
				s.T.Errorf("%s lacks %s in %s", command, want.Raw, printed)
			}
		}
	}
	holds(s.T, s.CLI("inbox", "show", "1"), "So that agents know.", "Reset nightly.")
	holds(s.T, s.CLI("inbox", "show", "a1"), "delete ns shop")
	holds(s.T, s.CLI("journal", "--search", "rollout"), "restart deploy/web")
	holds(s.T, s.CLI("policy", "show"), "block")
}

func covers(got, want gjson.Result) bool {
	if !want.IsObject() && !want.IsArray() {
		return got.Raw == want.Raw
	}
	same := true
	want.ForEach(func(key, value gjson.Result) bool {
		same = covers(got.Get(key.String()), value)
		return same
	})
	return same
}

func TestWhatTheFirstReleaseWroteOpensWholeAndStillGuards(t *testing.T) {
	t.Parallel()
	s := testkit.Released(t, "store-2")
	s.Setenv("TZ", "UTC")
	settings := s.Read("~/.claude/settings.json")

	// After an upgrade, the first program to run is the hook that the old settings name.
	hook := s.Command(gjson.Get(settings, "hooks.PreToolUse.0.hooks.0.command").String())
	if reply := hookThrough(s, hook, deleteOnLive); reply.Answer != "deny" {
		t.Errorf("the installed hook answered %+v", reply)
	}
	judged(s, "kubectl --context acme-prod get pods", "silent")
	showsAllThatTheReleaseDid(s, "store-2")
	holds(t, s.CLI("journal"), "still-in-the-spool")
	holds(t, s.Read(data(s, "policy.toml")), "# Agreed by the team.")

	s.CLI("uninstall", "--yes")
	if left := s.Read("~/.claude/settings.json"); strings.Contains(left, "relaybay") || !strings.Contains(left, "Bash(ls:*)") {
		t.Errorf("uninstalling left %s", left)
	}
}

func TestABackupOfTheFirstReleaseIsRestoredOnEitherKindOfDatabase(t *testing.T) {
	t.Parallel()
	s := testkit.Released(t, "store-2")
	s.Setenv("TZ", "UTC")
	testkit.Must(t, os.RemoveAll(s.Data))
	s.CLI("restore", s.Path("~/backup.db"))
	showsAllThatTheReleaseDid(s, "store-2")
	judged(s, deleteOnLive, "deny")

	s.Setenv("RELAYBAY_DATABASE_URL", pgserver.ForTest(t).Database(t))
	s.CLI("restore", s.Path("~/backup.db"))
	showsAllThatTheReleaseDid(s, "store-2")
}
