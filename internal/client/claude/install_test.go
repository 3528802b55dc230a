package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"relaybay/internal/client"
	"relaybay/internal/client/settings"
	"relaybay/internal/testkit"
	"relaybay/pkg/home"
)

var sampleSetup = settings.Setup{Scope: client.User, Hook: "/opt/a&b/relaybay-hook", Server: "/opt/a&b/relaybay-mcp", Home: "/data/relaybay"}

type fixture struct {
	*testing.T
	Settings, Servers string
	top               string
	data              home.Dir
}

func newFixture(t *testing.T) fixture {
	top := t.TempDir()
	return fixture{t, filepath.Join(top, ".claude", "settings.json"), filepath.Join(top, ".claude.json"), top, home.Dir(t.TempDir())}
}

func (f fixture) machine() client.Machine {
	return client.Machine{Home: f.top, Project: filepath.Join(f.top, "shop"), SystemRoot: f.top, Getenv: func(string) string { return "" }}
}

func (f fixture) plan(setup settings.Setup) (*settings.Plan, error) {
	return settings.PlanInstall(f.data, Adapter{}.Targets(f.machine(), setup))
}

func (f fixture) write(path, text string) {
	testkit.Must(f, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Must(f, os.WriteFile(path, []byte(text), 0o640))
}

func (f fixture) read(path string) string {
	text, err := os.ReadFile(path)
	testkit.Must(f, err)
	return string(text)
}

func (f fixture) apply(plan *settings.Plan, err error) int {
	f.Helper()
	testkit.Must(f, err)
	testkit.Must(f, plan.Apply())
	return len(plan.Changes)
}

func (f fixture) install(setup settings.Setup) int { return f.apply(f.plan(setup)) }

func (f fixture) uninstall() {
	f.apply(settings.PlanUninstall(f.data, Adapter{}.Targets(f.machine(), settings.Setup{Scope: client.User})))
}

// roundTrip installs, installs again from another folder, uninstalls, and wants the very bytes back.
func (f fixture) roundTrip(text string) {
	f.Helper()
	f.write(f.Settings, text)
	f.write(f.Servers, text)
	f.install(settings.Setup{Scope: client.User, Hook: "/old/relaybay-hook", Server: "/old/relaybay-mcp", Home: "/old/data"})
	f.install(sampleSetup)
	in := Adapter{}.Inspect(f.machine())
	if len(in.Faults) > 0 || in.Hook.Argv[0] != sampleSetup.Hook || in.Env[client.HomeVariable] != sampleSetup.Home {
		f.Fatalf("after install into %q: %+v", text, in)
	}
	if n := f.install(sampleSetup); n != 0 {
		f.Fatalf("a second install changed %d files that began as %q", n, text)
	}
	f.uninstall()
	for _, path := range []string{f.Settings, f.Servers} {
		if got := f.read(path); got != text {
			f.Fatalf("%s began as\n%q\nand ended as\n%q", path, text, got)
		}
	}
}

const otherTool = `{
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "other-guard --ü \u00fc" }] }
        ],
        "Stop": [ ]
    },
    "big": 12345678901234567890.10
}
`

func TestUninstallGivesBackEveryByte(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(otherTool)
	testkit.Must(t, err)
	for _, text := range []string{
		otherTool, strings.ReplaceAll(otherTool, "\n", "\r\n"), "\ufeff" + otherTool, utf16,
		"", " \n", "{}", "{\n}\n", `{"a":1}`, `{"hooks":{},"env":{ },"mcpServers":{}}`, `{"hooks":{"Stop":[]},"hooks":{}}`,
		"{\n\t\"a\": \"caf\xe9\"\n}",
	} {
		newFixture(t).roundTrip(text)
	}
}

func TestAnyLayoutSurvives(t *testing.T) {
	f := newFixture(t)
	testkit.Property(t, func(r *rapid.T) {
		members := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
			`"a" : [ 1 , 2 ]`, `"hooks" : { }`, `"hooks" : { "Stop" : [ ] , "PreToolUse" : [ { "hooks" : [ ] } ] }`,
			`"env" : { }`, `"env" : { "A" : "b" }`, `"mcpServers" : { }`, `"mcpServers" : { "x" : { } }`,
		}), 0, 4, rapid.ID).Draw(r, "members")
		var text strings.Builder
		for token := range strings.FieldsSeq("{ " + strings.Join(members, " , ") + " }") {
			text.WriteString(token + rapid.SampledFrom([]string{"", " ", "\n", "\n  ", "\r\n\t"}).Draw(r, "space"))
		}
		f.roundTrip(text.String())
	})
}

func TestNewEntriesFollowTheFilesStyle(t *testing.T) {
	f := newFixture(t)
	f.write(f.Servers, "{\r\n\t\"a\": 1\r\n}\r\n")
	f.install(sampleSetup)
	want := strings.ReplaceAll(`{
	"a": 1,
	"mcpServers": {
		"relaybay": {
			"type": "stdio",
			"command": "/opt/a&b/relaybay-mcp",
			"args": []
		}
	}
}
`, "\n", "\r\n")
	if got := f.read(f.Servers); got != want {
		t.Errorf("got\n%s", got)
	}
	if info, _ := os.Stat(f.Servers); info.Mode().Perm() != 0o640 {
		t.Errorf("permissions became %v", info.Mode())
	}
}

func TestWhatInstallMadeIsGone(t *testing.T) {
	f := newFixture(t)
	f.install(sampleSetup)
	f.uninstall()
	if left, _ := os.ReadDir(f.top); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestLaterEditsAreKept(t *testing.T) {
	f := newFixture(t)
	f.install(settings.Setup{Scope: client.User, Hook: sampleSetup.Hook, Server: sampleSetup.Server})
	f.write(f.Settings, strings.Replace(f.read(f.Settings), `"hooks": [`, `"hooks": [{"command": "other"}, `, 1))
	f.uninstall()
	var got any
	testkit.Must(t, json.Unmarshal([]byte(f.read(f.Settings)), &got))
	if text, _ := json.Marshal(got); string(text) != `{"hooks":{"PreToolUse":[{"hooks":[{"command":"other"}],"matcher":"*"}]}}` {
		t.Errorf("got %s", text)
	}
}

func TestALinkedFileStaysLinked(t *testing.T) {
	f := newFixture(t)
	target := filepath.Join(f.top, "dotfiles", "settings.json")
	f.write(target, otherTool)
	testkit.Must(t, os.Mkdir(filepath.Dir(f.Settings), 0o755))
	testkit.Must(t, os.Symlink("../dotfiles/settings.json", f.Settings))
	f.install(sampleSetup)
	if _, err := os.Readlink(f.Settings); err != nil || !strings.Contains(f.read(target), sampleSetup.Hook) {
		t.Errorf("link: %v; target:\n%s", err, f.read(target))
	}
}

func TestAFileThatClaudeCodeWouldIgnoreIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// note\n}": "line 2", "{\"a\": 1,\n}": "line 2", "{": "line 1", "[]": "JSON object", "null": "JSON object",
		`{"hooks": []}`: `"hooks" should start with {`, `{"hooks": {"Stop": {}}}`: `"hooks.Stop" should start with [`,
		strings.Repeat(`{"a":`, 100_000): "line 1",
	} {
		f := newFixture(t)
		f.write(f.Settings, text)
		if _, err := f.plan(sampleSetup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestAWriteByTheClientIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	plan, err := f.plan(sampleSetup)
	testkit.Must(t, err)
	f.write(f.Servers, `{"numStartups": 2}`)
	if err := plan.Apply(); err == nil || f.read(f.Servers) != `{"numStartups": 2}` {
		t.Errorf("got %v and %s", err, f.read(f.Servers))
	}
}
