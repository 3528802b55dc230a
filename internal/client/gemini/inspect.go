package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/gemini/geminihook"
	"relaybay/internal/client/settings"
)

// shortestTimeout, in milliseconds, is what the hook may need to rebuild a snapshot. A call runs once its hook has timed out.
const shortestTimeout = 5000

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	offIn, trustMatters := "", true
	for _, scope := range []client.Scope{client.User, client.Project, client.Managed} {
		if scope == client.Project && settingsFile(m, scope) == settingsFile(m, client.User) {
			continue
		}
		f := s.ReadHooks(settingsFile(m, scope), settings.JSONWithComments, scope)
		if scope == client.Project {
			s.AddServers(f, m.Project, "mcpServers")
		} else {
			s.AddServers(f, "", "mcpServers")
			f.Decode(&trustMatters, "security", "folderTrust", "enabled")
		}
		var on bool
		if f.Decode(&on, "hooksConfig", "enabled") {
			offIn = ""
			if !on {
				offIn = f.Path
			}
		}
		if slices.Contains(geminihook.Switches(f.Path, f.String()), "hooksConfig.disabled") {
			s.SwitchedOff(f.Path, "hooksConfig.disabled")
		}
	}
	if offIn != "" {
		s.SwitchedOff(offIn, "hooksConfig.enabled")
	}
	s.RequireHooks(settingsFile(m, client.User), a.hooks(settings.Setup{}),
		"run_shell_command", "write_file", "replace", "read_file", "grep_search", "web_fetch", "mcp_server_tool")
	if entry := s.Entry(geminihook.BeforeTool, "run_shell_command"); entry != nil && entry.Timeout > 0 && entry.Timeout < shortestTimeout {
		s.Off(s.Reinstall(), "the hook's timeout in %s is %g, which Gemini CLI takes as milliseconds, and then runs the call",
			entry.File, entry.Timeout)
	}
	checkTrust(s, m, trustMatters)
	return s.Done()
}

// checkTrust looks at whether Gemini trusts the project's folder. In one that it does not, it runs no hook at all.
func checkTrust(s *settings.Survey, m client.Machine, trustMatters bool) {
	const fix = "start `gemini` here and trust the folder, or change that with /permissions"
	forced := m.Getenv("GEMINI_CLI_TRUST_WORKSPACE")
	switch {
	case m.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		s.Off("unset it", "GEMINI_RESTRICTED_MODE switches the hook off")
	case forced == "false":
		s.Off("unset it", "GEMINI_CLI_TRUST_WORKSPACE=false switches the hook off")
	case forced != "true" && trustMatters:
		path := cmp.Or(m.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(userFolder(m), "trustedFolders.json"))
		var rules map[string]string
		s.Read(path, settings.JSONWithComments, client.User).Decode(&rules)
		switch level := trustIn(rules, m.Project); {
		case level == "DO_NOT_TRUST", level == "" && s.Hook != nil && !s.Hook.Trusted:
			s.Off(fix, "Gemini CLI does not trust %s, and so skips the hook there", m.Project)
		case level == "":
			s.Warn(fix, "Gemini CLI has not been told to trust %s, and runs no hook there if you decline", m.Project)
		}
	}
}

// trustIn gives the level of the longest rule that covers a folder.
func trustIn(rules map[string]string, folder string) (level string) {
	longest := ""
	for rule, ruled := range rules {
		covered := rule
		if ruled == "TRUST_PARENT" {
			covered = filepath.Dir(rule)
		}
		relative, err := filepath.Rel(realPath(covered), realPath(folder))
		if err == nil && !strings.HasPrefix(relative, "..") && len(rule) > len(longest) {
			longest, level = rule, ruled
		}
	}
	return level
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
