package claudehook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/schema"
	"relaybay/pkg/textfile"
)

const maxSettingsBytes = 16 << 20

// unguards is the second line of defence, for a change to the settings that the guard did not see coming.
// The event comes after the file has changed, so what it held before is not known.
func unguards(source, file, dir string) string {
	if source != "user_settings" && source != "project_settings" && source != "local_settings" {
		return "" // an administrator's change cannot be held back, and a skill's holds no such setting
	}
	text, _ := textfile.Read(file, maxSettingsBytes) // a file that is gone holds nothing
	if off := switches(file, text); len(off) > 0 {
		return "switches off hooks with " + off[0]
	}
	env := client.Last(gjson.Parse(text), "env")
	for name := range strings.FieldsSeq(pinnedVariables) {
		if value := client.Last(env, name); value.Exists() && value.String() != os.Getenv(name) {
			return "points relaybay's hook at another store or credential"
		}
	}
	if source == "local_settings" || holdsGuard(file) || slices.ContainsFunc(settingsInForce(dir), holdsGuard) {
		return ""
	}
	if key, _ := schema.Mistyped(text); key != "" {
		return "gives " + key + " a value for which Claude Code ignores the whole file, and relaybay's hook with it"
	}
	return "leaves no entry of relaybay's hook in force"
}

func holdsGuard(file string) bool {
	text, _ := textfile.Read(file, maxSettingsBytes)
	return slices.ContainsFunc(entries(file, text), func(entry string) bool {
		return strings.HasPrefix(entry, PreToolUse+" ") || IsOwnPlugin(entry)
	})
}

func settingsInForce(dir string) []string {
	machine, _ := client.ThisMachine(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), dir))
	machine.Getenv = os.Getenv
	return SettingsFiles(machine)
}

// UserFolder is ~/.claude, or what stands for it.
func UserFolder(m client.Machine) string { return m.Folder(FolderVariable, ".claude") }

// ManagedFolder is where an organisation sets policy for the whole machine.
func ManagedFolder(m client.Machine) string {
	return m.SystemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
}

// SettingsFiles gives the files that Claude Code takes hooks from, weakest first.
func SettingsFiles(m client.Machine) []string {
	dropIns, _ := filepath.Glob(filepath.Join(ManagedFolder(m), "managed-settings.d", "*.json")) // the pattern is well formed
	// A project in the home folder shares the user's file.
	return slices.Compact(append([]string{
		filepath.Join(UserFolder(m), "settings.json"),
		filepath.Join(m.Project, ".claude", "settings.json"),
		filepath.Join(m.Project, ".claude", "settings.local.json"),
		filepath.Join(ManagedFolder(m), "managed-settings.json"),
	}, dropIns...))
}
