// Package copilot is the adapter for GitHub's Copilot CLI.
package copilot

import (
	"fmt"
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/claude"
	"relaybay/internal/client/copilot/copilothook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ copilothook.Protocol }

func userFolder(m client.Machine) string { return m.Folder(copilothook.FolderVariable, ".copilot") }

func hooksFolder(m client.Machine, scope client.Scope) string {
	switch scope {
	case client.Project:
		return filepath.Join(m.Project, ".github", "hooks")
	case client.Managed:
		return m.SystemFolder("/etc/github-copilot/policy.d", "/etc/github-copilot/policy.d", `C:\ProgramData\GitHub\Copilot\policy.d`)
	default:
		return filepath.Join(userFolder(m), "hooks")
	}
}

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool { return m.Has(userFolder(m), "copilot") }

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","session_id":%s,"timestamp":"","cwd":%s,"tool_name":"Bash",`+
		`"tool_input":{"command":%s}}`, client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter.
func (Adapter) Verdict(reply []byte) (policy.Verdict, string, error) {
	return claude.Adapter{}.Verdict(reply)
}
