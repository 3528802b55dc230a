// Package claude is the adapter for Claude Code.
package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ claudehook.Protocol }

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool {
	return m.Has(claudehook.UserFolder(m), "claude") || m.Has(stateFile(m))
}

func userSettings(m client.Machine) string {
	return filepath.Join(claudehook.UserFolder(m), "settings.json")
}

// stateFile holds the user's MCP servers, among much else.
func stateFile(m client.Machine) string {
	older := filepath.Join(claudehook.UserFolder(m), ".config.json") // the client prefers this name where it exists
	if _, err := os.Stat(older); err == nil {
		return older
	}
	return filepath.Join(m.Folder(claudehook.FolderVariable, ""), ".claude.json")
}

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"session_id":%s,"cwd":%s,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s}}`,
		client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter.
func (Adapter) Verdict(reply []byte) (verdict policy.Verdict, reason string, err error) {
	var out claudehook.Output
	if err := json.Unmarshal(reply, &out); err != nil {
		return policy.Pass, "", err
	}
	switch {
	case out.Specific.Decision != "":
		err = verdict.UnmarshalText([]byte(out.Specific.Decision))
		return verdict, out.Specific.Reason, err
	case out.Specific.Context != "":
		return policy.Warn, out.Specific.Context, nil
	}
	return policy.Pass, "", nil
}
