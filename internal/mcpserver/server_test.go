package mcpserver_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite testdata/tools.json")

type args = map[string]any

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("expected %s in:\n%s", part, text)
		}
	}
}

func request(t *testing.T, m *testkit.MCP, method string, params args) string {
	t.Helper()
	result, err := m.Request(method, params)
	testkit.Must(t, err)
	return string(result)
}

func TestToolsMatchTheGoldenList(t *testing.T) {
	var list struct{ Tools json.RawMessage }
	testkit.Must(t, json.Unmarshal([]byte(request(t, testkit.New(t).MCP(), "tools/list", nil)), &list))
	var got bytes.Buffer
	testkit.Must(t, json.Indent(&got, append(list.Tools, '\n'), "", "  "))
	if *update {
		testkit.Must(t, os.WriteFile("testdata/tools.json", got.Bytes(), 0o644))
	}
	want, err := os.ReadFile("testdata/tools.json")
	testkit.Must(t, err)
	if got.String() != string(want) {
		t.Errorf("tools/list has changed; if that is meant, run this test with -update:\n%s", &got)
	}
}

func TestBothKindsOfClientReadTheMap(t *testing.T) {
	s := testkit.World(t)
	modern, older := s.MCP(), s.MCP()
	for m, greeting := range map[*testkit.MCP]string{modern: request(t, modern, "server/discover", nil), older: string(older.Initialize())} {
		var server struct{ Instructions string }
		testkit.Must(t, json.Unmarshal([]byte(greeting), &server))
		holds(t, server.Instructions, "Live is read-only", "project_snapshot")
		if len(server.Instructions) > 4000 {
			t.Error("Claude Code would cut the instructions")
		}
		const uri = "relaybay://project/acme-shop/environments"
		holds(t, m.Call("project_snapshot", nil), `"mode":"ask"`, uri,
			`{"name":"production","kind":"live","base_url":"https://shop.acme.example","level":"read"}`)
		holds(t, request(t, m, "resources/list", nil), uri)
		holds(t, request(t, m, "resources/templates/list", nil), "relaybay://project/{slug}/environments")
		holds(t, request(t, m, "resources/read", args{"uri": uri}), "db.prod.acme.example", "LIVE_DATABASE_URL", "changed_by", "built-in")
		if _, err := m.Request("resources/read", args{"uri": "relaybay://project/other/environments"}); err == nil {
			t.Error("a project that does not exist was read")
		}
	}
}

func TestRequestsSentJustBeforeTheInputEndsAreAnswered(t *testing.T) {
	cmd := testkit.World(t).Command("relaybay-mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_snapshot"}}` + "\n")
	holds(t, testkit.Finish(cmd).Stdout, `"project":"acme-shop"`)
}

func TestTheServerFollowsChangesInMidSession(t *testing.T) {
	s := testkit.UnregisteredWorld(t)
	m := s.MCP("CLAUDE_PROJECT_DIR=" + s.Path("db"))
	_, err := m.Try("project_snapshot", nil)
	holds(t, fmt.Sprint(err), "no project is registered")

	s.Write("~/blog/relaybay.toml", "[project]\nslug = 'a-blog'")
	s.CLI("apply", s.Path("~/blog/relaybay.toml"))
	s.CLI("apply", "relaybay.toml")
	s.CLI("unlock", "production", "--yes", "--for", "10m", "--capability", "ssh")
	holds(t, m.Call("project_snapshot", nil), `"project":"acme-shop"`, `"levels":{"ssh":"full"}`, `"unlocks":[{"capability":"ssh"`)
	holds(t, m.Call("project_snapshot", args{"project": "a-blog"}), `"environments":[]`)
	holds(t, request(t, m, "resources/list", nil), `"resources":[{"uri":"relaybay://project/acme-shop/`, "a-blog")
}

func TestAProposalChangesNothingUntilAccepted(t *testing.T) {
	s := testkit.World(t)
	m, before := s.MCP(), s.CLI("export")
	propose := func(environment string, change args) string {
		return m.Call("environment_propose", args{"environment": environment, "change": change, "reason": "needed \x1b[2J"})
	}
	holds(t, propose("production", args{"level": "ask"}), `"id":1`, `"loosens_live":true`)
	holds(t, propose("production", args{"level": "ASK"}), `"id":1`)
	propose("production", args{"database": []args{{"host": "replica.acme.example", "port": 5433}}})
	propose("preview", args{"kind": "test", "hosts": "preview.acme.example"})
	propose("production", args{"level": "full"})
	if s.CLI("export") != before {
		t.Fatal("a proposal changed the map")
	}
	holds(t, s.CLI("inbox", "list"), "waiting, loosens live", `needed \x1b[2J`)
	holds(t, s.Run("relaybay", "inbox", "accept", "1").Stderr, "--yes")
	holds(t, s.CLI("inbox", "accept", "1", "--yes"), "level goes from read to ask")
	s.CLI("inbox", "accept", "2")
	s.CLI("inbox", "reject", "3", "--note", "use staging")
	holds(t, s.Run("relaybay", "inbox", "accept", "4", "--yes").Stderr, "is stale")
	holds(t, s.Run("relaybay", "inbox", "accept", "3").Stderr, "already rejected")
	holds(t, s.CLI("export"), `level = "ask"`, `{ host = "replica.acme.example", port = 5433 }`, "db.prod.acme.example")
	holds(t, m.Call("project_snapshot", nil), `"status":"stale"`, `"status":"accepted"`, `"status":"rejected","note":"use staging"`)
}

func TestBadProposalsSayWhatToDo(t *testing.T) {
	m := testkit.World(t).MCP()
	for want, given := range map[string]args{
		`did you mean "hosts"`: {"change": args{"host": "a.example"}},
		"can never be on":      {"change": args{"sign_in": args{"allowed": true}}},
		"kind: is missing":     {"environment": "new"},
		"already says this":    {"change": args{"kind": "live"}},
		"reason: is missing":   {"reason": " "},
		"wrong type":           {"change": "level=full"},
		"unknown argument":     {"level": "full"},
		"unknown key":          {"change": args{"unlocks": []args{{"capability": "ssh"}}}},
		"leave it out":         {"change": args{"name": "other"}},
	} {
		call := args{"environment": "production", "change": args{"notes": "n"}, "reason": "r"}
		for name, value := range given {
			call[name] = value
		}
		_, err := m.Try("environment_propose", call)
		holds(t, fmt.Sprint(err), want)
	}
}

func TestCommandCheckJudgesAndJournalsNothing(t *testing.T) {
	s := testkit.World(t)
	m := s.MCP()
	holds(t, m.Call("command_check", args{"command": "kubectl --context acme-prod delete ns shop"}), `"verdict":"ask"`, `"effect":"destroy"`)
	holds(t, m.Call("command_check", args{"command": "ls"}), `"verdict":"pass"`, `"findings":[]`)
	holds(t, s.CLI("journal", "--type", "live.action", "--json"), "[]")
}

func TestALargeProjectFitsInOneResult(t *testing.T) {
	s := testkit.New(t)
	text := "[project]\nslug = 'big'\n"
	for i := range 1000 {
		text += fmt.Sprintf("[[environment]]\nname = 'customer-%d'\nkind = 'test'\nbase_url = 'https://customer-%[1]d.example'\n", i)
	}
	s.Write("relaybay.toml", text)
	s.CLI("apply")
	result := s.MCP().Call("project_snapshot", nil)
	holds(t, result, `"more_environments":900`)
	if len(result) > 49_000 {
		t.Errorf("Claude Code would show only a preview of %d characters", len(result))
	}
}
