// Package tamper knows which changes would take the guard out of force.
package tamper

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// HookName is the hook's program.
const HookName = "relaybay-hook"

// Lookup finds a variable of the hook's process.
type Lookup func(name string) (string, bool)

func isConfigDir(dir string, env Lookup) bool {
	configured, _ := env("CLAUDE_CONFIG_DIR")
	return path.Base(dir) == ".claude" || configured != "" && dir == path.Clean(filepath.ToSlash(configured))
}

// UserSettings gives the file that `relaybay install` writes by default.
func UserSettings(env Lookup) string {
	configured, _ := env("CLAUDE_CONFIG_DIR")
	home, _ := env("HOME")
	return path.Join(filepath.ToSlash(cmp.Or(configured, home+"/.claude")), "settings.json")
}

// IsSettings reports whether Claude Code reads hooks from a file.
func IsSettings(file string, env Lookup) bool {
	name := path.Base(file)
	return name == "managed-settings.json" ||
		(name == "settings.json" || name == "settings.local.json") && isConfigDir(path.Dir(file), env)
}

// SettingsFiles gives the settings that a file is, or that a folder of Claude Code's holds.
func SettingsFiles(file string, env Lookup) []string {
	switch {
	case IsSettings(file, env):
		return []string{file}
	case isConfigDir(file, env):
		return []string{file + "/settings.json", file + "/settings.local.json"}
	}
	return nil
}

// HoldsHook reports whether a settings file names the hook.
func HoldsHook(text string) bool { return strings.Contains(text, HookName) }

// IsInstalledHook reports whether a file is a copy of the hook outside the folder being worked in.
func IsInstalledHook(file, workDir string) bool {
	return strings.TrimSuffix(path.Base(file), ".exe") == HookName && path.Base(path.Dir(file)) == "bin" &&
		!strings.HasPrefix(file, workDir+"/")
}

// settings is the part of the file that bears on the hook. Its types matter: the client drops a file with a mistyped field.
type settings struct {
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
func (s *settings) entries() []string {
	var entries []string
	for event, groups := range s.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				if entry, _ := json.Marshal(hook); HoldsHook(string(entry)) {
					entries = append(entries, event+" "+group.Matcher+" "+string(entry))
				}
			}
		}
	}
	return entries
}

// SettingsChange says how a new text for a settings file would take the guard out of force, or gives "".
// Hole stands in the new text for what cannot be known.
func SettingsChange(before, after, hole string) string {
	var old, next settings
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
