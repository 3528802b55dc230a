// Package tamper knows which changes would take the guard out of force.
package tamper

import (
	"path"
	"strings"
)

// HookName is the hook's program.
const HookName = "relaybay-hook"

// Lookup finds a variable of the hook's process.
type Lookup func(name string) (string, bool)

// Clients is what the guard needs to know of the coding agents' settings, whose names and formats are the adapters' business.
type Clients interface {
	// SettingsFiles gives the settings that a path is, or that it holds as a client's folder.
	SettingsFiles(path string, env Lookup) []string
	// UserSettings gives the files that `relaybay install` writes by default.
	UserSettings(env Lookup) []string
	// SettingsChange says how a new text for a settings file would take the guard out of force, or gives "".
	// Hole stands in the new text for what cannot be known.
	SettingsChange(file, before, after, hole string) string
}

// NoClients protects no settings.
type NoClients struct{}

// SettingsFiles implements Clients.
func (NoClients) SettingsFiles(string, Lookup) []string { return nil }

// UserSettings implements Clients.
func (NoClients) UserSettings(Lookup) []string { return nil }

// SettingsChange implements Clients.
func (NoClients) SettingsChange(_, _, _, _ string) string { return "" }

// HoldsHook reports whether a settings file names the hook.
func HoldsHook(text string) bool { return strings.Contains(text, HookName) }

// IsInstalledHook reports whether a file is a copy of the hook outside the folder being worked in.
func IsInstalledHook(file, workDir string) bool {
	return strings.TrimSuffix(path.Base(file), ".exe") == HookName && path.Base(path.Dir(file)) == "bin" &&
		!strings.HasPrefix(file, workDir+"/")
}
