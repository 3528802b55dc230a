// Package codex is the adapter for OpenAI's Codex CLI.
package codex

import (
	"fmt"

	"relaybay/internal/client"
	"relaybay/internal/client/claude"
	"relaybay/internal/client/codex/codexhook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ codexhook.Protocol }

func userFolder(m client.Machine) string { return m.Folder(codexhook.FolderVariable, ".codex") }

func managedFolder(m client.Machine) string {
	return m.SystemFolder("/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`)
}

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool { return m.Has(userFolder(m), "codex") }

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"session_id":%s,"turn_id":"1","cwd":%s,"hook_event_name":"PreToolUse","tool_name":"Bash",`+
		`"tool_input":{"command":%s}}`, client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter.
func (Adapter) Verdict(reply []byte) (policy.Verdict, string, error) {
	verdict, reason, err := claude.Adapter{}.Verdict(reply)
	if verdict == policy.Ask {
		verdict = policy.Pass
	}
	return verdict, reason, err
}
