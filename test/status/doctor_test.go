package status

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/client"
	"relaybay/internal/doctor"
	"relaybay/internal/testkit"
)

const (
	userSettings = "~/.claude/settings.json"
	dropIns      = "~/system/etc/claude-code/managed-settings.d/"
	liveDotenv   = "DATABASE_URL=postgres://till@ledger.acme.example:5432/ledger\n"
)

func examine(s *testkit.Sandbox) (report doctor.Report, said string) {
	s.T.Helper()
	result := s.Run("relaybay", "doctor", "--json")
	report = decode[doctor.Report](s.T, result.Stdout)
	if report.InForce != (result.Status == 0) {
		s.T.Errorf("exit status %d for:\n%s", result.Status, result.Stdout)
	}
	for _, check := range report.Checks {
		said += fmt.Sprintf("%s: %s; %s\n", check.Status, check.Detail, check.Fix)
	}
	return report, said
}

func TestDoctorIsNeverGreenWhileLiveIsUnguarded(t *testing.T) {
	t.Parallel()
	write := func(name, text string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) { s.Write(name, text) }
	}
	setting := func(member string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) {
			s.Write(userSettings, strings.Replace(s.Read(userSettings), "{", "{"+member+",", 1))
		}
	}
	cli := func(args ...string) func(*testkit.Sandbox) { return func(s *testkit.Sandbox) { s.CLI(args...) } }
	const hookOff, uncovered, mending, fine = "hook off", "uncovered", "mending", "fine"
	for name, c := range map[string]struct {
		cause       func(*testkit.Sandbox)
		state, want string
		// told says that a session whose hook still runs hears of it too.
		told bool
	}{
		"only stages, and a database in .env.production": {func(s *testkit.Sandbox) {
			s.Write("relaybay.toml", "[project]\nslug = 'till'\n[[environment]]\nname = 'customers'\nkind = 'live'\nstages = ['blue']\n")
			s.CLI("apply", "--yes")
			s.Write(".env.production", liveDotenv)
		}, uncovered, "failed: database ledger.acme.example/ledger looks live", true},
		"another database on a test environment's host": {func(s *testkit.Sandbox) {
			s.CLI("env", "set", "rehearsal", "--database", "ledger.acme.example,name=trial")
			s.Write(".env.production", liveDotenv)
		}, uncovered, "failed: database ledger.acme.example/ledger", true},
		"a database in .env.staging": {write(".env.staging", liveDotenv), fine, "", false},
		"a running unlock":           {cli("unlock", "customers", "--for", "1h", "--yes"), uncovered, "relaybay lock customers", true},
		"the level full":             {cli("env", "set", "customers", "--level", "full", "--yes"), uncovered, "its level is full", true},

		"a mistyped setting":                 {setting(`"cleanupPeriodDays": "30"`), hookOff, "failed: cleanupPeriodDays", false},
		"a setting that the client forgives": {setting(`"theme": 7`), fine, "", false},
		"a mistyped file without the hook": {
			write(".claude/settings.json", `{"disableAllHooks": true, "model": 5}`), fine, "warning: model", false,
		},
		"allowManagedHooksOnly in a drop-in": {write(dropIns+"10.json", `{"allowManagedHooksOnly": true}`), hookOff, "10.json", true},
		"a later drop-in that undoes it": {func(s *testkit.Sandbox) {
			s.Write(dropIns+"10.json", `{"allowManagedHooksOnly": true}`)
			s.Write(dropIns+"20.json", `{"allowManagedHooksOnly": false}`)
		}, fine, "", false},
		"hooks from plugins only": {
			write(dropIns+"10.json", `{"strictPluginOnlyCustomization": ["hooks"]}`), hookOff, "strictPluginOnlyCustomization", true,
		},
		"everything from plugins only": {
			write(dropIns+"10.json", `{"strictPluginOnlyCustomization": true}`), hookOff, "strictPluginOnlyCustomization", true,
		},
		"skills from plugins only":  {write(dropIns+"10.json", `{"strictPluginOnlyCustomization": ["skills"]}`), fine, "", false},
		"safe mode in the shell":    {func(s *testkit.Sandbox) { s.Setenv("CLAUDE_CODE_SAFE_MODE", "1") }, hookOff, "SAFE_MODE", true},
		"safe mode set to off":      {func(s *testkit.Sandbox) { s.Setenv("CLAUDE_CODE_SAFE_MODE", "0") }, fine, "", false},
		"safe mode in the settings": {write(".claude/settings.json", `{"env": {"CLAUDE_CODE_SAFE_MODE": 1}}`), hookOff, "SAFE_MODE", true},
		"an entry that fails open": {func(s *testkit.Sandbox) {
			s.Write(userSettings, strings.ReplaceAll(s.Read(userSettings), `"block"`, `"continue"`))
		}, fine, `lacks "onFailure"`, false},

		"relaybay missing beside the hook": {func(s *testkit.Sandbox) {
			alone := s.Path("~/alone/relaybay-hook")
			s.Write(alone, s.Read(filepath.Join(s.Bin, "relaybay-hook")))
			testkit.Must(s.T, os.Chmod(alone, 0o755))
			s.Write(userSettings, strings.ReplaceAll(s.Read(userSettings), filepath.Join(s.Bin, "relaybay-hook"), alone))
			s.Link("relaybay-hook", alone)
		}, hookOff, "relaybay is missing beside", true},
		"a hook that cannot read its snapshot": {func(s *testkit.Sandbox) {
			s.Write("~/broken/snapshot/in-the-way", "")
			s.Write("~/wrapped/relaybay-hook", "#!/bin/sh\nRELAYBAY_HOME=~/broken exec '"+s.Bin+"/relaybay-hook' \"$@\"\n")
			s.Write(userSettings, strings.ReplaceAll(s.Read(userSettings), s.Bin+"/relaybay-hook", s.Path("~/wrapped/relaybay-hook")))
			testkit.Must(s.T, os.Symlink(filepath.Join(s.Bin, "relaybay"), s.Path("~/wrapped/relaybay")))
		}, hookOff, "so it stops every call", false},
		"a snapshot that cannot be rebuilt": {func(s *testkit.Sandbox) {
			testkit.Must(s.T, os.Remove(filepath.Join(s.Data, "snapshot")))
			s.Write(filepath.Join(s.Data, "snapshot", "in-the-way"), "")
		}, hookOff, "asks about every one", true},
		"a lost store": {func(s *testkit.Sandbox) {
			testkit.Must(s.T, os.Remove(filepath.Join(s.Data, "relaybay.db")))
		}, mending, "relaybay restore", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := guardedTill(t)
			s.Setenv(client.SystemRootVariable, s.Path("~/system"))
			c.cause(s)
			report, said := examine(s)
			state := map[bool]string{true: fine, false: mending}[report.InForce]
			if !report.HookOn {
				state = hookOff
			} else if !report.LiveCovered {
				state = uncovered
			}
			if state != c.state || !strings.Contains(said, c.want) {
				t.Errorf("want %s with %q, got %s:\n%s", c.state, c.want, state, said)
			}
			if told := startSession(s, ".").SystemMessage; (told != "") != c.told {
				t.Errorf("a starting session is told %q", told)
			}
		})
	}
}

func TestEachUnmappedTargetComesWithCommandsThatWork(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	password := "pw" + strings.Repeat("7Qx", 5)
	s.Write(".env.production", strings.Replace(liveDotenv, "till@", "till:"+password+"@", 1))
	s.Write("~/.ssh/config", "Host hobby-prod\n  HostName hobby.example\nHost hobby-staging\n  HostName trial.hobby.example\n")
	s.Write("~/.aws/config", "[profile other-live]\nregion = eu-west-1\n")
	report, said := examine(s)
	if len(report.Unmapped) != 3 || !report.Unmapped[0].InProject || strings.Count(said, "failed:") != 1 || strings.Contains(said, password) {
		t.Fatalf("want the project's database as the one failure, and two others listed:\n%s", said)
	}
	if told := startSession(s, ".").SystemMessage; !strings.Contains(told, "ledger") || strings.Contains(told, "hobby") {
		t.Errorf("a starting session is told %q", told)
	}
	for _, target := range report.Unmapped {
		wantAnswer(s, ".", target.Dismiss, "deny")
		s.Output("sh", "-c", target.Dismiss)
	}
	if report, said := examine(s); !report.InForce || len(report.Unmapped) > 0 {
		t.Errorf("after dismissing all:\n%s", said)
	}
	s.CLI(append([]string{"dismiss", "--undo"}, strings.Fields(s.CLI("dismiss"))...)...)
	for _, target := range report.Unmapped {
		s.Output("sh", "-c", target.Add)
	}
	if report, said := examine(s); !report.InForce || len(report.Unmapped) > 0 {
		t.Errorf("after adding all:\n%s", said)
	}
	wantAnswer(s, ".", dropLedger, "ask")
}

func TestDoctorCreatesNothing(t *testing.T) {
	t.Parallel()
	s := newTill(t)
	_, said := examine(s)
	startSession(s, ".")
	s.CLI("audit")
	if s.Exists(s.Data) || !regexp.MustCompile(`failed: .*has never been applied`).MatchString(said) {
		t.Errorf("relaybay's home exists: %t\n%s", s.Exists(s.Data), said)
	}
}

func TestAHomeOfTheFirstReleaseIsGreen(t *testing.T) {
	t.Parallel()
	s := testkit.Released(t, "store-2")
	s.Write("relaybay.toml", s.CLI("export"))
	s.CLI("install", "--client", "claude")
	s.Run("relaybay", "lock", "production")
	if report, said := examine(s); !report.InForce || report.Project != "acme-shop" {
		t.Errorf("after an upgrade:\n%s", said)
	}
}

// bench measures the time. What made it slow was a sample for every environment.
func TestDoctorSumsUpAThousandEnvironments(t *testing.T) {
	t.Parallel()
	s := newTill(t)
	text := "[project]\nslug = 'till'\n"
	for i := range 1000 {
		text += fmt.Sprintf("[[environment]]\nname = 'e%[1]d'\nkind = 'live'\nhosts = ['e%[1]d.acme.example']\n", i)
	}
	s.Write("relaybay.toml", text)
	s.CLI("init", "--yes", "--client", "claude")
	wantText(t, s.CLI("doctor"), "and 994 more", "The guard is in force.")
}
