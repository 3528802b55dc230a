package team

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/node/membership"
	"relaybay/internal/testkit"
	"relaybay/pkg/access"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
)

func TestJoiningKeepsNoTokenAndNeedsAYes(t *testing.T) {
	team := onSQLite(t)
	l := &testkit.Laptop{Sandbox: testkit.UnregisteredWorld(t), Token: team.AddPerson("ana", access.RoleMember)}
	refused(l.AsPerson(), "--yes", "join", team.URL)
	refused(l.Sandbox, "RELAYBAY_TOKEN", "join", "--yes", team.URL)
	refused(l.AsPerson(), "only for a server on loopback", "join", "--yes", "http://relaybay.invalid")
	refused((&testkit.Laptop{Sandbox: l.Sandbox, Token: l.Token + "X"}).AsPerson(), "not one of this store's", "join", "--yes", team.URL)
	has(t, l.AsPerson().CLI("join", "--yes", strings.ToUpper(team.URL)+"/"), "acme-shop")
	has(t, l.AsPerson().CLI("join", "--yes", team.URL), "already")
	if machines := decoded[[]store.JoinedMachine](team.Sandbox, "machine", "list"); len(machines) != 1 || machines[0].Version == "" {
		t.Errorf("got %+v", machines)
	}
	testkit.Must(t, filepath.WalkDir(l.Data, func(path string, entry fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		if info, err := entry.Info(); strings.Contains(string(text), l.Token) || err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s holds her token, or others can read it", path)
		}
		return nil
	}))
	for _, command := range []string{"relaybay leave --yes", "relaybay join --yes https://elsewhere.invalid", "relaybay machine revoke x"} {
		answers(l, command, "deny")
	}
}

func TestAMachinesOwnProjectsAndTheirEventsStayThere(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	const own = "ssh diary.example sudo reboot"
	for folder, slug := range map[string]string{"~/diary": "diary", "~/namesake": "acme-shop"} {
		ana.GitInit(folder, "git@git.example:ana/"+slug)
		ana.Write(folder+"/relaybay.toml", "[project]\nslug = '"+slug+"'\n[[environment]]\nname = 'home'\nkind = 'live'\nhosts = ['"+slug+".example']")
		refused(ana.Sandbox, "--local", "apply", "--yes", ana.Path(folder+"/relaybay.toml"))
		ana.CLI("apply", "--local", "--yes", ana.Path(folder+"/relaybay.toml"))
	}
	answers(ana, own, "ask")
	answers(ana, "ssh acme-shop.example sudo reboot", "ask") // the team's project of that name has not replaced it
	answers(ana, restart, "ask")
	has(t, ana.CLI("project", "list"), "acme-shop", "diary")
	if here := timesJournalled(ana.Sandbox, "--local"); len(here) != 2 || timesJournalled(ana.Sandbox, "--project", "diary")[own] != 1 {
		t.Errorf("her own journal has %v", here)
	}
	ana.CLI("unlock", "--project", "diary", "home", "--for", "5m", "--yes")
	answers(ana, own, "silent")

	ana.CLI("leave", "--yes")
	if there := timesJournalled(team.Sandbox); len(there) != 1 || there[restart] != 1 {
		t.Errorf("the team's journal has %v", there)
	}
	answers(ana, "ssh acme-shop.example sudo reboot", "ask")
	if ana.Exists(filepath.Join(ana.Data, "team")) || strings.Contains(ana.Ask(restart).Reason, "acme-shop") {
		t.Error("something of the team is left")
	}
}

func TestTheTeamsVersionOfAProjectHoldsUntilTheMachineLeaves(t *testing.T) {
	team := onSQLite(t)
	ana := &testkit.Laptop{Sandbox: testkit.World(t), Token: team.AddPerson("ana", access.RoleMember)}
	ana.CLI("env", "set", "--yes", "production", "--level", "full")
	answers(ana, restart, "silent")
	has(t, ana.AsPerson().CLI("join", "--yes", team.URL), "in place of yours")
	answers(ana, restart, "ask")
	if times := timesJournalled(ana.Sandbox); times[restart] != 1 {
		t.Errorf("only what she did after joining belongs in the team's journal: %v", times)
	}
	ana.CLI("leave", "--yes")
	answers(ana, restart, "silent")
}

func TestARunnerJoinsAsAServiceProfileAndFlushesAtTheEnd(t *testing.T) {
	team := onSQLite(t)
	team.CLI("service-profile", "add", "ci")
	team.CLI("grant", "add", access.RoleViewer, "--service-profile", "ci", "--workspace", "acme-shop")
	runner := testkit.Join(t, team.URL, "runner", strings.TrimSpace(team.CLI("service-profile", "token", "ci")))
	runner.Sandbox = runner.AsPerson() // a job has the token in every step
	has(t, runner.CLI("env", "list"), "production")
	address := strings.TrimPrefix(team.URL, "http://")
	testkit.Must(t, team.Stop())
	answers(runner, look, "silent")
	refused(runner.Sandbox, "would be lost", "leave", "--yes")

	team.Server = team.Serve("--listen", address)
	runner.CLI("leave", "--yes")
	if events := journal(team.Sandbox, "--person", "ci", "--verdict", "pass"); len(events) != 1 || events[0].Machine != "runner" {
		t.Errorf("got %+v", events)
	}
	if agents := decoded[[]store.Agent](team.Sandbox, "agent", "list"); len(agents) != 1 || agents[0].ServiceProfile != "ci" {
		t.Errorf("got %+v", agents)
	}
	if machines := decoded[[]store.JoinedMachine](team.Sandbox, "machine", "list"); len(machines) != 0 {
		t.Errorf("got %+v", machines)
	}
	team.CLI("service-profile", "token", "ci", "--revoke")
	refused(runner.Sandbox, "revoked", "join", "--yes", team.URL)
}

func TestARevokedMachineKeepsItsMapAndSaysSo(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	team.CLI("machine", "revoke", "ana-laptop")
	has(t, team.CLI("machine", "list"), "revoked")
	testkit.Eventually(t, "she is told", func() bool {
		return strings.Contains(ana.Send(ana.Event("SessionStart")).SystemMessage, "revoked this machine")
	})
	team.CLI("unlock", "production", "--for", "10m", "--yes")
	answers(ana, restart, "ask")
	has(t, ana.Run("relaybay", "env", "list").Stderr, "keeps the team's map")
	has(t, ana.Run("relaybay", "doctor").Stdout, "revoked this machine")
	refused(ana.AsPerson(), "revoked", "journal")

	ana.AsPerson().CLI("join", "--yes", team.URL)
	if times := timesJournalled(ana.Sandbox); times[restart] != 1 {
		t.Errorf("what waited should arrive once she has joined again: %v", times)
	}
	answers(ana, restart, "silent")
}

func TestAnOwnerSeesWhoIsUnguarded(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	comesToBe := func(state store.MachineState, fault string) (machine store.JoinedMachine) {
		t.Helper()
		testkit.Eventually(t, "her machine is "+string(state)+" "+fault, func() bool {
			machine = decoded[[]store.JoinedMachine](team.Sandbox, "machine", "list")[0]
			return machine.State == state && strings.Contains(strings.Join(machine.Status.Faults, "\n"), fault)
		})
		return machine
	}
	comesToBe(store.MachineUnguarded, "")
	ana.CLI("install", "--yes", "--client", "claude")
	if clients := comesToBe(store.MachineGuarded, "").Clients; len(clients) != 1 || clients[0] != "claude" {
		t.Errorf("got %v", clients)
	}
	ana.Write(".env.production", "DATABASE_URL=postgres://shop@ledger.prod.example/shop")
	ana.Send(ana.Event("SessionStart"))
	comesToBe(store.MachineUnguarded, "ledger.prod.example")
}

func TestTheSyncProcessIsStartedOnDemandAndGoesWhenIdle(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	killSync(ana)
	team.CLI("env", "set", "production", "--level", "none")
	ana.CLI("sync", "--follow", "--idle", "1ms")
	team.CLI("env", "set", "production", "--level", "ask", "--yes")
	team.CLI("policy", "set", "guard.mode", "block")
	if lock := membership.SyncLock(home.Dir(ana.Data)); syncProcess(ana) != nil || lock.Lock() != nil || lock.Unlock() != nil {
		t.Fatal("a sync process is still running")
	}
	comesToAnswer(ana, "a change made while it was gone", restart, "ask")
}

const standIn = `{ echo "$*"; cat; echo; } >>"$HOME/runs.log"
case $(tail -n 1 "$HOME/runs.log") in *"take your time"*) echo $$ >"$HOME/pid"; exec sleep 120;; esac
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"all done"}]}}'`

func TestASpawnedAgentRunsWhereItWasStartedAndIsDirectedFromAnywhere(t *testing.T) {
	team := onSQLite(t)
	ana, ben := join(team, "ana", access.RoleMember), join(team, "ben", access.RoleMember)
	for _, s := range []*testkit.Sandbox{team.Sandbox, ana.Sandbox, ben.Sandbox} {
		s.StandIn("claude", standIn)
	}
	isIdle := func() bool { return decoded[store.Agent](ben.Sandbox, "agent", "show", "job").State == store.Idle }
	ana.CLI("spawn", "job", "the first prompt")
	testkit.Eventually(t, "it is idle", isIdle)
	has(t, ben.CLI("agent", "history", "job"), "all done")
	refused(ben.AsPerson(), "on another machine", "agent", "attach", "job")

	ben.AsPerson().CLI("agent", "send", "job", "take your time")
	testkit.Eventually(t, "it has been resumed", func() bool { return ana.Exists("~/pid") && strings.HasSuffix(ana.Read("~/pid"), "\n") })
	if has(t, ana.Read("~/runs.log"), "the first prompt", "--resume", "follow-up from ben"); isIdle() || ben.Exists("~/runs.log") || team.Exists("~/runs.log") {
		t.Error("it is shown as idle, or ran on another machine")
	}
	ben.AsPerson().CLI("agent", "stop", "job")
	testkit.Eventually(t, "its process has ended", func() bool {
		state := ana.Run("ps", "-o", "stat=", "-p", strings.TrimSpace(ana.Read("~/pid"))).Stdout
		return state == "" || strings.Contains(state, "Z")
	})
}
