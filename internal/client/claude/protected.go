package claude

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/tamper"
)

// Protected tells the guard which files hold the hook, and which changes to them would switch it off.
type Protected struct{}

func isConfigDir(dir string, env tamper.Lookup) bool {
	configured, _ := env("CLAUDE_CONFIG_DIR")
	return path.Base(dir) == ".claude" || configured != "" && dir == path.Clean(filepath.ToSlash(configured))
}

// UserSettings implements tamper.Clients.
func (Protected) UserSettings(env tamper.Lookup) []string {
	configured, _ := env("CLAUDE_CONFIG_DIR")
	home, _ := env("HOME")
	return []string{path.Join(filepath.ToSlash(cmp.Or(configured, home+"/.claude")), "settings.json")}
}

// isSettings reports whether Claude Code reads hooks from a file.
func isSettings(file string, env tamper.Lookup) bool {
	name := path.Base(file)
	return name == "managed-settings.json" ||
		(name == "settings.json" || name == "settings.local.json") && isConfigDir(path.Dir(file), env)
}

// SettingsFiles implements tamper.Clients.
func (Protected) SettingsFiles(file string, env tamper.Lookup) []string {
	switch {
	case isSettings(file, env):
		return []string{file}
	case isConfigDir(file, env):
		return []string{file + "/settings.json", file + "/settings.local.json"}
	}
	return nil
}

// hookSettings is the part of the file that bears on the hook. Its types matter: the client drops a file with a mistyped field.
type hookSettings struct {
	DisableAllHooks bool                       `json:"disableAllHooks"`
	Env             map[string]json.RawMessage `json:"env"`
	Hooks           map[string][]struct {
		Matcher string                       `json:"matcher"`
		Hooks   []map[string]json.RawMessage `json:"hooks"`
	} `json:"hooks"`
	Permissions struct {
		Allow, Deny, Ask []string
	} `json:"permissions"`
}

// entries gives each entry of relaybay's, with its event and matcher, in one spelling.
func (s *hookSettings) entries() []string {
	var entries []string
	for event, groups := range s.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				if entry, _ := json.Marshal(hook); tamper.HoldsHook(string(entry)) {
					entries = append(entries, event+" "+group.Matcher+" "+string(entry))
				}
			}
		}
	}
	return entries
}

// SettingsChange implements tamper.Clients.
func (Protected) SettingsChange(_, before, after, hole string) string {
	var old, next hookSettings
	_ = json.Unmarshal([]byte(before), &old) // a file that does not parse has no hook in force
	parsed := json.Unmarshal([]byte(after), &next) == nil
	if !parsed && strings.Contains(after, hole) {
		next.DisableAllHooks = strings.Count(after, "disableAllHooks") > strings.Count(before, "disableAllHooks")
	}
	kept := next.entries()
	lost := func(entry string) bool { return !parsed || !slices.Contains(kept, entry) }
	switch {
	case next.DisableAllHooks && !old.DisableAllHooks:
		return "would switch off all hooks"
	case slices.ContainsFunc(old.entries(), lost):
		return "would remove or change relaybay's hook entry"
	}
	for _, name := range []string{"RELAYBAY_HOME", "RELAYBAY_TOKEN", "HOME"} {
		if parsed && string(old.Env[name]) != string(next.Env[name]) {
			return "would point relaybay's hook at another store or credential"
		}
	}
	return ""
}
