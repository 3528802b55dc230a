package gemini

import (
	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/gemini/geminihook"
	"relaybay/internal/client/settings"
)

const millisecondsPerSecond = 1000

func (a Adapter) hooks(setup settings.Setup) []settings.Hook {
	var hooks []settings.Hook
	for _, event := range []string{
		geminihook.BeforeTool, geminihook.AfterTool, claudehook.SessionStart, geminihook.AfterAgent, claudehook.SessionEnd,
	} {
		hooks = append(hooks, settings.Hook{Event: event, Entry: settings.Entry{
			Name: client.ServerName, Type: "command", Command: setup.Line(a.Name()), Timeout: settings.HookTimeout * millisecondsPerSecond,
		}})
	}
	return hooks
}

// Targets implements adapters.Adapter.
func (a Adapter) Targets(m client.Machine, setup settings.Setup) []settings.Target {
	return []settings.Target{{
		Path: settingsFile(m, setup.Scope), Format: settings.JSONWithComments, What: "hook and the MCP server",
		Parts: []settings.Part{settings.Hooks{Wanted: a.hooks(setup)}, setup.ServerPart(settings.ServerEntry{})},
	}}
}

// Advice implements adapters.Adapter.
func (Adapter) Advice(_ client.Machine, scope client.Scope) string {
	if scope == client.Project {
		return "Gemini CLI skips a project's settings when it starts in a subfolder, or until the folder is trusted"
	}
	return ""
}
