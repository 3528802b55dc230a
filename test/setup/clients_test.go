package setup

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/client/codex"
	"relaybay/internal/client/settings"
	"relaybay/internal/doctor"
	"relaybay/internal/testkit"
)

const (
	codexHooks     = "~/.codex/hooks.json"
	codexConfig    = "~/.codex/config.toml"
	geminiSettings = "~/.gemini/settings.json"
	copilotHooks   = "~/.copilot/hooks/relaybay.json"
	opencodePlugin = "~/.config/opencode/plugins/relaybay.js"
	cursorHooks    = "~/.cursor/hooks.json"
)

var everyClient = append([]string{"claude"}, testkit.OtherClients...)

// withClients puts a stand-in for each client on the PATH, and relaybay's programs in ~/my bin.
func withClients(t *testing.T, clients ...string) *testkit.Sandbox {
	t.Helper()
	s := testkit.World(t)
	linkPrograms(s, "~/my bin")
	for _, client := range clients {
		s.StandIn(client, "exit 1")
	}
	return s
}

// trustCodexHooks writes what Codex does when a person has reviewed the hooks.
func trustCodexHooks(s *testkit.Sandbox) {
	file, err := settings.Read(s.Path(codexHooks), settings.JSON)
	testkit.Must(s.T, err)
	for _, hook := range file.Hooks() {
		s.Write(codexConfig, fmt.Sprintf("%s\n[hooks.state.%q]\ntrusted_hash = %q\n", s.Read(codexConfig), codex.TrustKey(hook), codex.TrustHash(hook.Hook)))
	}
}

// failures gives the failed checks of a run of doctor, by their names.
func failures(s *testkit.Sandbox) map[string]string {
	s.T.Helper()
	result := s.Run("relaybay", "doctor", "--json")
	var report doctor.Report
	testkit.Must(s.T, json.Unmarshal([]byte(result.Stdout), &report))
	failed := map[string]string{}
	for _, check := range report.Checks {
		if check.Status == doctor.Failed {
			failed[check.Name] += check.Detail + "\n"
		}
	}
	if (result.Status == 0) != (len(failed) == 0) {
		s.T.Errorf("status %d with the failures %v", result.Status, failed)
	}
	return failed
}

func TestEveryClientIsSetUpAndThenLeftAsItWas(t *testing.T) {
	t.Parallel()
	s := withClients(t, everyClient...)
	s.Setenv("RELAYBAY_HOME", s.Path("~/other data"))
	s.CLI("apply", "--yes", "relaybay.toml")
	theirs := map[string]string{
		codexHooks:                          `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "other-guard"}]}]}}`,
		codexConfig:                         "# mine\r\nmodel = 'o3'\r\n\r\n[mcp_servers.docs]\r\ncommand = 'docs' # a remark",
		geminiSettings:                      "{\n\t// mine\n\t\"theme\": \"dark\" // a remark\n}\n",
		"~/.copilot/mcp-config.json":        "\ufeff{\"mcpServers\": {}}",
		"~/.config/opencode/opencode.jsonc": "{\n  \"mcp\": {\n    // none yet\n  },\n}\n",
		cursorHooks:                         "{\n  \"version\": 1,\n  \"hooks\": {\"stop\": [{\"command\": \"./notify.sh\"}]}\n}",
	}
	for name, text := range theirs {
		s.Write(name, text)
	}
	wantText(t, s.Run("relaybay", "install").Stderr, "trust relaybay's hooks")
	wantText(t, s.CLI("install"), "already installed")
	wantText(t, s.Read(geminiSettings), "// mine\n\t\"theme\": \"dark\", // a remark\n")
	if failed := failures(s); len(failed) != 1 || !strings.Contains(failed["codex"], "not trusted") {
		t.Errorf("before Codex's hooks are trusted: %v", failed)
	}
	untrusted := s.Read(codexConfig)
	trustCodexHooks(s)
	s.SendAs("gemini", s.CallIn("gemini", testkit.Case{Command: "ls"}))
	report := s.CLI("doctor")
	wantText(t, report, "Gemini CLI last called the hook at", "Codex has not called the hook yet", "The guard is in force")
	if strings.Count(report, "relaybay-mcp answers") != len(everyClient) {
		t.Error(report)
	}

	s.Write(codexConfig, untrusted)
	s.CLI("uninstall", "--yes")
	for name, text := range theirs {
		if got := s.Read(name); got != text {
			t.Errorf("%s began as %q and ended as %q", name, text, got)
		}
	}
	if left := slices.IndexFunc([]string{"~/.claude", "~/.copilot/hooks", "~/.config/opencode/plugins", "~/.cursor/mcp.json"}, s.Exists); left >= 0 {
		t.Errorf("file %d was left behind", left)
	}
}

func TestOnlyTheClientsThatAreFoundOrNamedAreSetUp(t *testing.T) {
	t.Parallel()
	s := withClients(t, "gemini")
	s.CLI("install")
	s.CLI("install", "--client", "Cursor")
	if !s.Exists(geminiSettings) || !s.Exists(cursorHooks) || s.Exists("~/.claude") || s.Exists("~/.codex") {
		t.Error(s.CLI("doctor"))
	}
	s.CLI("uninstall", "--client", "gemini", "--yes")
	if failed := failures(s); len(failed) != 1 || failed["gemini"] == "" || !s.Exists(cursorHooks) {
		t.Errorf("with one client unguarded: %v", failed)
	}
	wantText(t, s.Run("relaybay", "install", "--client", "vim").Stderr, "codex, gemini")
}

// The entries are run as their clients run them, through a shell, by someone who lacks relaybay.
func TestWithTheHookRemovedDoctorFailsForEachClient(t *testing.T) {
	t.Parallel()
	s := withClients(t, everyClient...)
	s.CLI("install")
	s.CLI("install", "--scope", "project")
	trustCodexHooks(s)
	testkit.Must(t, os.Remove(s.Path("~/my bin/relaybay-hook")))
	failed := failures(s)
	for _, client := range everyClient {
		wantText(t, failed[client], "has been moved, removed")
	}
	for path, status := range map[string]int{cursorHooks: 2, ".cursor/hooks.json": 0, ".gemini/settings.json": 0, ".github/hooks/relaybay.json": 0} {
		file, err := settings.Read(s.Path(path), settings.JSON)
		testkit.Must(t, err)
		if got := s.Run("sh", "-c", file.Hooks()[0].Command); got.Status != status {
			t.Errorf("the entry in %s ends with %+v", path, got)
		}
	}
}

func TestDoctorKnowsEachClientsOffSwitches(t *testing.T) {
	t.Parallel()
	edit := func(name, old, replacement string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) { s.Write(name, strings.Replace(s.Read(name), old, replacement, 1)) }
	}
	write := func(name, text string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) { s.Write(name, strings.ReplaceAll(text, "PROJECT", s.Project)) }
	}
	for _, c := range []struct {
		client, want string
		cause        func(*testkit.Sandbox)
	}{
		{"codex", "features.hooks", write(".codex/config.toml", "[features]\nhooks = false\n")},
		{"codex", "not trusted", edit(codexHooks, `"timeout": 10`, `"timeout": 11`)},
		{"codex", "not trusted", edit(codexHooks, `"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`)},
		{"codex", "disabled", edit(codexConfig, "trusted_hash", "enabled = false\ntrusted_hash")},
		{"codex", "not installed", edit(codexHooks, "{", `{"$schema": "",`)},
		{"codex", "allow_managed_hooks_only", write("~/root/etc/codex/requirements.toml", "allow_managed_hooks_only = true")},
		{"gemini", "hooksConfig.enabled", write(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)},
		{"gemini", "hooksConfig.disabled", edit(geminiSettings, "{", `{"hooksConfig": {"disabled": ["relaybay"]},`)},
		{"gemini", "milliseconds", edit(geminiSettings, "10000", "10")},
		{"gemini", "does not trust", write("~/.gemini/trustedFolders.json", `{"/": "TRUST_FOLDER", "PROJECT": "DO_NOT_TRUST"}`)},
		{"copilot", "disableAllHooks", write(".claude/settings.json", `{"disableAllHooks": true}`)},
		{"copilot", "disableAllHooks", write("~/.copilot/settings.json", "// mine\n{\"disableAllHooks\": true}")},
		{"copilot", "not installed", edit(copilotHooks, "{", "{,")},
		{"opencode", "broken plugin", edit(opencodePlugin, "const run =", "const run")},
		{"opencode", "OPENCODE_PURE", func(s *testkit.Sandbox) { s.Setenv("OPENCODE_PURE", "1") }},
		{"cursor", "not installed", edit(cursorHooks, `"stop": [`, `"stop": [{},`)},
		{"cursor", "not installed", func(s *testkit.Sandbox) {
			testkit.Must(s.T, os.Rename(s.Path(cursorHooks), s.Path("~/hooks.json")))
			testkit.Must(s.T, os.Symlink(s.Path("~/hooks.json"), s.Path(cursorHooks)))
		}},
	} {
		t.Run(c.client+" "+c.want, func(t *testing.T) {
			t.Parallel()
			s := withClients(t, c.client)
			s.Setenv("RELAYBAY_SYSTEM_ROOT", s.Path("~/root"))
			s.CLI("install")
			trustCodexHooks(s)
			c.cause(s)
			wantText(t, failures(s)[c.client], c.want)
		})
	}
}

func TestAnAdministratorsFilesAreWrittenOrPrinted(t *testing.T) {
	t.Parallel()
	s := withClients(t, everyClient...)
	s.Setenv("RELAYBAY_SYSTEM_ROOT", s.Path("~/root"))
	const required = "allowed_sandbox_modes = ['read-only']\n"
	s.Write("~/root/etc/codex/requirements.toml", required)
	before := files(t, s.Path("~/root"))
	printed := s.CLI("install", "--scope", "managed", "--dry-run")
	s.CLI("install", "--scope", "managed")
	written := files(t, s.Path("~/root"))
	for path, text := range written {
		wantText(t, printed, "==> "+path+" <==\n"+text)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o644 {
			t.Errorf("not everyone can read %s", path)
		}
	}
	// A project cannot switch off an administrator's hook, and Codex's needs no trust.
	s.Write(".claude/settings.json", `{"disableAllHooks": true}`)
	if failed := failures(s); len(failed) > 0 {
		t.Error(failed)
	}
	s.CLI("uninstall", "--scope", "managed", "--yes")
	if after := files(t, s.Path("~/root")); !maps.Equal(after, before) {
		t.Errorf("left behind: %v", after)
	}
}

func TestCursorsTranscriptsAreAudited(t *testing.T) {
	t.Parallel()
	s := withClients(t)
	workspace := strings.ReplaceAll(strings.Trim(s.Project, "/"), "/", "-")
	s.Write("~/.cursor/projects/"+workspace+"/agent-transcripts/c1/c1.jsonl", `{"role":"user","message":{"content":[{"type":"text","text":"go"}]}}
{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Shell","input":{"command":"npm run db:migrate:live"}}]}}
`)
	wantText(t, s.CLI("audit", "--json"), "db:migrate:live", "cursor", s.Project, `"would_stop": 1`)
}
