package codex

import (
	"fmt"
	"path/filepath"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/settings"
	"relaybay/pkg/access"
)

// endTimeout, in seconds, is the most that Codex gives a hook when a session ends.
const endTimeout = 3

func (a Adapter) hooks(setup settings.Setup) []settings.Hook {
	on := func(event string, timeout float64, onFailure string) settings.Hook {
		return settings.Hook{Event: event, Entry: settings.Entry{
			Type: "command", Command: setup.Line(a.Name()), Timeout: timeout, OnFailure: onFailure,
		}}
	}
	return []settings.Hook{
		on(claudehook.PreToolUse, settings.HookTimeout, setup.OnFailure()),
		on(claudehook.PostToolUse, settings.HookTimeout, ""),
		on(claudehook.SessionStart, settings.HookTimeout, ""),
		on(claudehook.SubagentStart, settings.HookTimeout, ""),
		on(claudehook.SubagentStop, settings.HookTimeout, ""),
		on(claudehook.Stop, settings.HookTimeout, ""),
		on(claudehook.SessionEnd, endTimeout, ""),
	}
}

// Targets implements adapters.Adapter.
func (a Adapter) Targets(m client.Machine, setup settings.Setup) []settings.Target {
	hook := settings.Target{What: "hook", Parts: []settings.Part{settings.Hooks{Wanted: a.hooks(setup)}}}
	folder := userFolder(m)
	if setup.Scope == client.Project {
		folder = filepath.Join(m.Project, ".codex")
	}
	hook.Path = filepath.Join(folder, "hooks.json")
	if setup.Scope == client.Managed {
		folder = managedFolder(m)
		hook.Path, hook.Format, hook.Parts = filepath.Join(folder, "requirements.toml"), settings.Text, []settings.Part{a.hookTables(setup)}
	}
	return []settings.Target{hook,
		{Path: filepath.Join(folder, "config.toml"), Format: settings.Text, What: "MCP server", Parts: []settings.Part{serverTable(setup)}}}
}

// serverTable names each variable that the server needs, since Codex passes on almost none.
func serverTable(setup settings.Setup) settings.Tables {
	const header = "mcp_servers." + client.ServerName
	text := fmt.Sprintf("[%s]\ncommand = %s\n", header, quoted(setup.Server))
	text += fmt.Sprintf("env_vars = [%s, %s]\n", quoted(client.HomeVariable), quoted(access.TokenVariable))
	if setup.Home != "" {
		text += fmt.Sprintf("env = { %s = %s }\n", client.HomeVariable, quoted(setup.Home))
	}
	return settings.Tables{Text: text, Owns: func(name, _ string) bool { return name == header || strings.HasPrefix(name, header+".") }}
}

func (a Adapter) hookTables(setup settings.Setup) settings.Tables {
	var tables []string
	for _, hook := range a.hooks(setup) {
		fields := fmt.Sprintf(`type = "command", command = %s, timeout = %g`, quoted(hook.Command), hook.Timeout)
		if hook.OnFailure != "" {
			fields += ", onFailure = " + quoted(hook.OnFailure)
		}
		tables = append(tables, fmt.Sprintf("[[hooks.%s]]\nhooks = [{ %s }]\n", hook.Event, fields))
	}
	return settings.Tables{Text: strings.Join(tables, "\n"), Owns: func(name, body string) bool {
		return strings.HasPrefix(name, "hooks.") && strings.Contains(body, client.HookProgram)
	}}
}

// quoted gives a JSON string, which is a TOML string too.
func quoted(text string) string { return fmt.Sprintf("%s", client.Quoted(text)...) }

// Advice implements adapters.Adapter.
func (a Adapter) Advice(m client.Machine, scope client.Scope) string {
	if scope == client.Managed {
		return ""
	}
	for _, fault := range a.Inspect(m).Faults {
		if fault.Fix == grantTrust {
			return "Codex skips a hook until you have trusted it, and relaybay does not do that for you: " + grantTrust
		}
	}
	return ""
}
