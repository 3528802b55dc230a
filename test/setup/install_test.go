package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/doctor"
	"relaybay/internal/testkit"
)

const (
	claudeSettings = "~/.claude/settings.json"
	otherTool      = `{
	"permissions": {"allow": ["Bash(ls *)"]},
	"hooks": {
		"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "other-guard && true"}]}]
	}
}`
)

var programs = []string{"relaybay", "relaybay-hook", "relaybay-mcp"}

// linkPrograms makes relaybay's programs reachable through another folder, as a package manager does.
func linkPrograms(s *testkit.Sandbox, folder string) {
	s.T.Helper()
	testkit.Must(s.T, os.MkdirAll(s.Path(folder), 0o755))
	for _, name := range programs {
		testkit.Must(s.T, os.Symlink(filepath.Join(testkit.Bin(s.T), name), filepath.Join(s.Path(folder), name)))
	}
	s.UseBin(s.Path(folder))
}

func TestUninstallLeavesTheSettingsAsTheyBegan(t *testing.T) {
	t.Parallel()
	s := bareWorld(t)
	s.Write(claudeSettings, otherTool)
	s.CLI("init", "--yes")
	s.CLI("init", "--yes")
	wantText(t, s.Read(claudeSettings), "other-guard && true", filepath.Join(s.Bin, "relaybay-hook"))
	wantText(t, s.CLI("doctor"), "has not called the hook yet", "The guard is in force.")
	s.Ask("ls")
	wantText(t, s.CLI("doctor"), "last called the hook at")

	wantText(t, s.Run("relaybay", "uninstall").Stderr, "--yes")
	s.CLI("uninstall", "--yes")
	if s.Read(claudeSettings) != otherTool || s.Exists("~/.claude.json") {
		t.Errorf("the settings ended as\n%s", s.Read(claudeSettings))
	}
	if after := s.Run("relaybay", "doctor"); after.Status != 1 || !strings.Contains(after.Stdout, "relaybay install") {
		t.Errorf("doctor after uninstall: %+v", after)
	}
	wantText(t, s.CLI("project", "list"), "shop")
}

func TestInstallGoesWhereClaudeCodeLooks(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	linkPrograms(s, "~/my bin")
	s.Setenv("CLAUDE_CONFIG_DIR", s.Path("~/work"))
	s.CLI("install", "--dry-run")
	if s.Exists("~/work") {
		t.Error("a dry run wrote something")
	}
	s.CLI("install")
	wantText(t, s.Read("~/work/settings.json"), s.Path("~/my bin/relaybay-hook"))
	wantText(t, s.Read("~/work/.claude.json"), s.Path("~/my bin/relaybay-mcp"))
	s.CLI("uninstall", "--yes")

	s.CLI("install", "--scope", "project")
	wantText(t, s.Read(".mcp.json"), "relaybay-mcp")
	wantText(t, s.CLI("doctor"), "skips when it starts in a subfolder")
	if strings.Contains(s.Read(".claude/settings.json"), "onFailure") {
		t.Error("a shared file would lock out teammates who lack relaybay")
	}
	s.CLI("uninstall", "--scope", "project", "--yes")
	if slices.ContainsFunc([]string{".claude", ".mcp.json", "~/work", "~/.claude", "~/.claude.json"}, s.Exists) {
		t.Error("something was left behind")
	}
}

func TestDoctorFindsEachFault(t *testing.T) {
	t.Parallel()
	edit := func(old, replacement string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) {
			s.Write(claudeSettings, strings.Replace(s.Read(claudeSettings), old, replacement, 1))
		}
	}
	write := func(name, text string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) { s.Write(name, text) }
	}
	replace := func(program, script string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) {
			testkit.Must(s.T, os.Remove(s.Path("~/bin/"+program)))
			if script != "" {
				s.Write("~/bin/"+program, "#!/bin/sh\n"+strings.ReplaceAll(script, "REAL", filepath.Join(testkit.Bin(s.T), program)))
			}
		}
	}
	cli := func(args ...string) func(*testkit.Sandbox) { return func(s *testkit.Sandbox) { s.CLI(args...) } }
	for _, fault := range []struct {
		want    string
		inForce bool
		cause   func(*testkit.Sandbox)
	}{
		{"disableAllHooks", false, write(".claude/settings.local.json", `{"disableAllHooks": true}`)},
		{"has been moved", false, replace("relaybay-hook", "")},
		{"answered pass", false, replace("relaybay-hook", "exit 0")},
		{"gave no answer", false, replace("relaybay-hook", `echo hello; exec 'REAL' "$@"`)},
		{"does not know that", false, func(s *testkit.Sandbox) { edit("{", `{"env": {"RELAYBAY_HOME": "`+s.Path("~/other")+`"},`)(s) }},
		{"matcher misses PowerShell", false, edit(`"*"`, `"Bash"`)},
		{"not plain JSON", false, edit("{", "{,")},
		{"mode is off", false, cli("policy", "set", "guard.mode", "off", "--yes")},
		{"has no identifier", false, cli("env", "add", "europe", "--kind", "live")},
		{`says "0.0.1"`, true, replace("relaybay-hook", `[ "$1" = --version ] && echo 0.0.1 || exec 'REAL'`)},
		{"does not answer", true, replace("relaybay-mcp", "exit 1")},
		{"policy.toml is broken", true, func(s *testkit.Sandbox) { s.SetPolicy("[guard\n") }},
		{"alone: warehouse", true, write(".mcp.json", `{"mcpServers": {"live-db": {}, "warehouse": {}}}`)},
		{"was not run", true, write(".mcp.json", `{"mcpServers": {"relaybay": {"command": "sh", "args": ["-c", "exit"]}}}`)},
	} {
		t.Run(fault.want, func(t *testing.T) {
			t.Parallel()
			s := testkit.World(t)
			linkPrograms(s, "~/bin")
			s.CLI("install")
			fault.cause(s)
			result := s.Run("relaybay", "doctor", "--json")
			var report doctor.Report
			testkit.Must(t, json.Unmarshal([]byte(result.Stdout), &report))
			found := slices.ContainsFunc(report.Checks, func(c doctor.Check) bool {
				return strings.Contains(c.Detail, fault.want) && c.Fix != ""
			})
			if !found || report.InForce != fault.inForce || (result.Status == 0) != fault.inForce {
				t.Errorf("status %d:\n%s", result.Status, result.Stdout)
			}
		})
	}
}
