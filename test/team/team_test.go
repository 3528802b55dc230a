package team

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

func TestAChangeOnOneMachineReachesAnother(t *testing.T) {
	onBoth(t, func(t *testing.T, team *testkit.Team) {
		ana, ben := join(team, "ana", access.RoleAdmin), join(team, "ben", access.RoleMember)
		answers(ben, look, "silent")
		has(t, ben.Send(ben.Event("SessionStart")).Context, "acme-shop") // his checkout is known by its remote

		const drop = "psql -h ledger.acme.example -c 'DROP TABLE entries'"
		answers(ben, drop, "silent")
		refused(ana.Sandbox, "your own token", "env", "set", "production", "--host", "ledger.acme.example")
		refused(ben.AsPerson(), `"environment.edit" denied`, "env", "set", "production", "--host", "ledger.acme.example")
		ana.AsPerson().CLI("env", "set", "production", "--host", "ledger.acme.example")
		answers(ana, drop, "ask") // on her own machine it holds as soon as the command has returned
		comesToAnswer(ben, "a map change", drop, "ask")

		ana.AsPerson().CLI("unlock", "production", "--for", "10m", "--yes")
		comesToAnswer(ben, "an unlock", restart, "silent")
		ana.AsPerson().CLI("lock", "production")
		comesToAnswer(ben, "a lock", restart, "ask")

		his := decoded[[]store.Agent](ben.Sandbox, "agent", "list")
		if len(his) != 1 || his[0].Owner != "ben" || his[0].Machine != "ben-laptop" {
			t.Fatalf("he should see his own session alone: %+v", his)
		}
		ben.CLI("agent", "send", his[0].Slug, "mind the gap")
		has(t, ben.Ask("ls").Context, "mind the gap")
		refused(ana.Sandbox, "your own token", "agent", "stop", his[0].Slug)
		ana.AsPerson().CLI("agent", "stop", his[0].Slug)
		comesToAnswer(ben, "a stop", "ls", "deny")
		answers(ana, "ls", "silent") // her session has the same id

		for _, event := range journal(ana.Sandbox, "--person", "ben") {
			if event.Person != "ben" || event.Machine != "ben-laptop" || event.Type == store.LiveAction && event.Client != "claude" {
				t.Errorf("got %+v", event)
			}
		}
		if his, hers := timesJournalled(ana.Sandbox, "--machine", "ben-laptop"), timesJournalled(ana.Sandbox, "--person", "ana"); his[look] != 1 ||
			hers[drop] != 1 || len(hers) != 1 {
			t.Errorf("he has %v, and she %v", his, hers)
		}
	})
}

// chat is a webhook that fails once, and then keeps the texts that it is sent.
func chat(t *testing.T) (url string, texts chan string) {
	var tries atomic.Int64
	texts = make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		body, _ := io.ReadAll(r.Body)
		if tries.Add(1) == 1 || json.Unmarshal(body, &message) != nil {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		texts <- message.Text
	}))
	t.Cleanup(server.Close)
	return server.URL, texts
}

// hears waits for a message that holds a text. It keeps the others, since a retry changes their order.
func hears(t *testing.T, texts chan string, wanted string) (text string) {
	t.Helper()
	testkit.Eventually(t, "the webhook is told of "+wanted, func() bool {
		select {
		case text = <-texts:
			texts <- text
			return strings.Contains(text, wanted)
		default:
			return false
		}
	})
	return text
}

func TestASecondPersonApprovesACallOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, team *testkit.Team) {
		url, texts := chat(t)
		team.Write("~/webhook", url+"\n")
		team.CLI("policy", "set", "notify.webhook", `{ file = "~/webhook" }`)
		team.CLI("policy", "set", "guard.approval", "other")
		ana, ben := join(team, "ana", access.RoleAdmin), join(team, "ben", access.RoleAdmin)
		ana.SetPolicy("guard.approval = 'self'")
		secret := "ghp_" + strings.Repeat("aB3dE6", 6)
		call := "kubectl --context acme-prod --token " + secret + " delete pod '<!channel>'"

		code := regexp.MustCompile(`inbox accept (\w+)`).FindStringSubmatch(answers(ana, call, "deny").Reason)[1]
		told := hears(t, texts, "delete pod")
		if has(t, told, "of ana, on ana-laptop", "&lt;!channel&gt;", team.URL+"/inbox#a1"); strings.Contains(told, secret) {
			t.Errorf("the webhook was sent a secret: %s", told)
		}
		refused(ana.AsPerson(), "second person", "inbox", "accept", code)
		refused(ben.Sandbox, "your own token", "inbox", "accept", code)
		ben.AsPerson().CLI("inbox", "accept", code)
		answers(ben, call, "deny") // it is bound to her machine
		ana.CLI("sync")
		answers(ana, call, "allow")
		answers(ana, call, "deny")
		has(t, ana.CLI("inbox", "show", "a1"), "used")

		ana.AsPerson().CLI("unlock", "production", "--for", "10m", "--yes")
		hears(t, texts, "ana unlocked acme-shop production")
		comesToAnswer(ben, "her unlock", restart, "silent")
		answers(ana, restart, "deny")
		team.CLI("policy", "set", "--yes", "notify.webhook", "")
		hears(t, texts, "a webhook is no longer told")
	})
}

func TestTheWebhookAndTheSecondPersonNeedNoServer(t *testing.T) {
	t.Parallel()
	url, texts := chat(t)
	s := &testkit.Laptop{Sandbox: testkit.World(t)}
	s.Setenv("CHAT_URL", url)
	s.SetPolicy("guard.approval = 'other'\nnotify.webhook = { env = 'CHAT_URL' }")
	answers(s, restart, "deny")
	has(t, hears(t, texts, restart), "/inbox#a1")
	refused(s.Sandbox, "second person", "inbox", "accept", "a1")
	s.CLI("unlock", "production", "--for", "10m", "--yes")
	hears(t, texts, "unlocked acme-shop production")
	answers(s, restart, "deny")
	if others := s.Send(s.ToolCall(testkit.Case{Command: restart}), "RELAYBAY_TOKEN="+(&testkit.Team{Sandbox: s.Sandbox}).AddPerson("ana", access.RoleMember)); others.Answer != "silent" {
		t.Errorf("the unlock does not count for another person's agent: %+v", others)
	}
}

func TestTheTeamsJournalShowsACallAsTheMachinesOwnWould(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	password := "correct-" + "horse-staple"
	for _, command := range []string{
		"PGPASSWORD=" + password + " psql -h db.prod.acme.example -c 'SELECT 1' | head",
		"psql postgres://shop:" + password + "@db.prod.acme.example/shop -c 'SELECT 1'; echo done",
		"curl -H 'Authorization: Bearer " + password + "' -u ana:" + password + " https://db.prod.acme.example/ && ls",
	} {
		team.Ask(command)
		ana.Ask(command)
		ana.CLI("sync")
		both := journal(team.Sandbox, "--search", "db.prod")
		if len(both) < 2 || both[0].Command != both[1].Command || both[0].Route != both[1].Route || strings.Contains(both[0].Command, password) {
			t.Errorf("got %+v", both)
		}
	}
}

func TestNothingOnAMachineGoesBelowTheFloor(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleAdmin)
	ana.SetPolicy("[guard]\nmode = 'off'\ndisable_rules = ['kubectl']\n[levels.live]\ndefault = 'full'")
	ana.AsPerson().CLI("policy", "set", "--yes", "--project", "acme-shop", "guard.mode", "off")
	ana.AsPerson().CLI("env", "set", "--yes", "production", "--level", "full")
	answers(ana, restart, "silent")

	team.SetPolicy("[floor]\nmode = 'block'\nlevels.live.default = 'read'") // an edit by hand, on the server
	comesToAnswer(ana, "the floor", restart, "deny")
	answers(ana, look, "silent")
	has(t, ana.CLI("policy", "show"), "block", "floor")
	refused(ana.AsPerson(), "--local", "policy", "set", "--yes", "floor.mode", "off")
	ana.CLI("policy", "set", "--local", "--yes", "floor.mode", "off")
	answers(ana, restart, "deny")
	ana.AsPerson().CLI("unlock", "production", "--for", "10m", "--yes")
	answers(ana, restart, "silent")
}

func TestAnAgentsToolsWorkAgainstTheServer(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	ana.Send(ana.Event("SessionStart"))
	agent := ana.MCP("CLAUDE_CODE_SESSION_ID=" + testkit.SessionID)
	has(t, agent.Call("project_snapshot", nil), "production")
	has(t, agent.Call("command_check", map[string]any{"command": restart}), `"ask"`)
	has(t, agent.Call("agent_tasks", map[string]any{"tasks": []any{map[string]any{"title": "Mend it"}}}), "Mend it")
	agent.Call("environment_propose", map[string]any{
		"environment": "production", "reason": "Reports need it.", "change": map[string]any{"hosts": []string{"replica.acme.example"}},
	})
	has(t, team.CLI("inbox", "show", "1"), "Reports need it.")
	refused(ana.AsPerson(), `"proposal.decide" denied`, "inbox", "accept", "1")
	for _, read := range [][]string{{"export"}, {"env", "show", "production"}, {"env", "list", "--json"}} {
		if here, there := ana.CLI(read...), team.CLI(read...); here != there {
			t.Errorf("%v differs between her machine and the server:\n%s\n%s", read, here, there)
		}
	}

	testkit.Must(t, team.Stop())
	has(t, agent.Call("project_snapshot", nil), "production", "keeps the team's map")
	has(t, ana.CLI("check", "--", restart), "ask")
	has(t, ana.CLI("policy", "show"), "acme-shop")
	refused(ana.AsPerson(), "cannot be reached", "env", "set", "production", "--level", "none")
	refused(ana.Sandbox, "cannot be reached", "inbox", "list")
}
