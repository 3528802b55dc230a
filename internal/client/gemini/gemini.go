// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/gemini/geminihook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ geminihook.Protocol }

func userFolder(m client.Machine) string {
	return filepath.Join(m.Folder(geminihook.HomeVariable, ""), ".gemini")
}

func settingsFile(m client.Machine, scope client.Scope) string {
	switch scope {
	case client.Project:
		return filepath.Join(m.Project, ".gemini", "settings.json")
	case client.Managed:
		folder := m.SystemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
		return cmp.Or(m.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(folder, "settings.json"))
	default:
		return filepath.Join(userFolder(m), "settings.json")
	}
}

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool { return m.Has(userFolder(m), "gemini") }

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"session_id":%s,"cwd":%s,"hook_event_name":"BeforeTool","tool_name":"run_shell_command",`+
		`"tool_input":{"command":%s}}`, client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter.
func (Adapter) Verdict(reply []byte) (policy.Verdict, string, error) {
	var out claudehook.Output
	err := json.Unmarshal(reply, &out)
	switch {
	case out.Decision == "deny":
		return policy.Deny, out.Reason, err
	case out.SystemMessage != "":
		return policy.Warn, out.SystemMessage, err
	}
	return policy.Pass, "", err
}
