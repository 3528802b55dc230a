// Package opencode is the adapter for OpenCode.
package opencode

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/opencode/opencodehook"
	"relaybay/pkg/policy"
)

// Adapter implements adapters.Adapter.
type Adapter struct{ opencodehook.Protocol }

// configFolder gives the folder of a scope's opencode.json.
func configFolder(m client.Machine, scope client.Scope) string {
	switch scope {
	case client.Project:
		return m.Project
	case client.Managed:
		return m.SystemFolder("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`)
	default:
		return filepath.Join(m.Folder(opencodehook.ConfigVariable, ".config"), "opencode")
	}
}

func configFile(m client.Machine, scope client.Scope) string {
	plain := filepath.Join(configFolder(m, scope), "opencode.json")
	if _, err := os.Stat(plain); err != nil && m.Has(plain+"c") {
		return plain + "c"
	}
	return plain
}

func pluginFile(m client.Machine, scope client.Scope) string {
	switch scope {
	case client.Project:
		return filepath.Join(m.Project, ".opencode", "plugins", opencodehook.PluginFile)
	case client.Managed:
		return filepath.Join(configFolder(m, scope), opencodehook.PluginFile)
	default:
		return filepath.Join(configFolder(m, scope), "plugins", opencodehook.PluginFile)
	}
}

// Present implements adapters.Adapter.
func (Adapter) Present(m client.Machine) bool { return m.Has(configFolder(m, client.User), "opencode") }

// Probe implements adapters.Adapter.
func (Adapter) Probe(session, command, dir string) []byte {
	return fmt.Appendf(nil, `{"hook_event_name":"tool.execute.before","session_id":%s,"cwd":%s,"tool_name":"bash",`+
		`"tool_input":{"command":%s}}`, client.Quoted(session, dir, command)...)
}

// Verdict implements adapters.Adapter.
func (Adapter) Verdict(reply []byte) (policy.Verdict, string, error) {
	var out opencodehook.Output
	err := json.Unmarshal(reply, &out)
	switch {
	case out.Deny != "":
		return policy.Deny, out.Deny, err
	case out.Message != "":
		return policy.Warn, out.Message, err
	}
	return policy.Pass, "", err
}
