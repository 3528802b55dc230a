// Package cursor is the adapter for Cursor, the editor and its CLI. It is built from Cursor's documentation and has not been run against it.
package cursor

import (
	"encoding/json"
	"fmt"

	"relaybay/internal/client"
	"relaybay/internal/client/cursor/cursorhook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ cursorhook.Protocol }

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool {
	return m.Has(cursorhook.Folder(m, client.User), "cursor", "cursor-agent")
}

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"conversation_id":%s,"hook_event_name":"preToolUse","cursor_version":"","cwd":%s,"tool_name":"Shell",`+
		`"tool_input":{"command":%s}}`, client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter. A warning shows only once the call has run.
func (Adapter) Verdict(reply []byte) (policy.Verdict, string, error) {
	var out cursorhook.Output
	if err := json.Unmarshal(reply, &out); err != nil || out.Permission != "deny" {
		return policy.Pass, "", err
	}
	return policy.Deny, out.ToAgent, nil
}
