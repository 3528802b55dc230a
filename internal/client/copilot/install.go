package copilot

import (
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/settings"
)

func (a Adapter) hooks(setup settings.Setup) []settings.Hook {
	var hooks []settings.Hook
	for _, event := range []string{
		claudehook.PreToolUse, claudehook.PostToolUse, claudehook.PostToolUseFailure, claudehook.SessionStart,
		claudehook.SubagentStart, claudehook.SubagentStop, claudehook.Stop, claudehook.SessionEnd,
	} {
		// Of the ways to name a program, only "command" is known to VS Code too.
		hooks = append(hooks, settings.Hook{Event: event, Entry: settings.Entry{
			Type: "command", Command: setup.Line(a.Name()), TimeoutSec: settings.HookTimeout,
		}})
	}
	return hooks
}

func hooksFile(m client.Machine, scope client.Scope) string {
	return filepath.Join(hooksFolder(m, scope), "relaybay.json")
}

func serversFile(m client.Machine, scope client.Scope) string {
	if scope == client.Project {
		return filepath.Join(m.Project, ".mcp.json") // which Claude Code reads too
	}
	return filepath.Join(userFolder(m), "mcp-config.json")
}

// Targets implements adapters.Adapter.
func (a Adapter) Targets(m client.Machine, setup settings.Setup) []settings.Target {
	targets := []settings.Target{{
		Path: hooksFile(m, setup.Scope), What: "hook",
		Parts: []settings.Part{settings.Version(1), settings.Hooks{Wanted: a.hooks(setup), Flat: true}},
	}}
	if setup.Scope == client.Managed {
		return targets
	}
	return append(targets, settings.Target{
		Path: serversFile(m, setup.Scope), Format: settings.JSONWithComments, What: "MCP server",
		Parts: []settings.Part{setup.ServerPart(settings.ServerEntry{Type: "stdio"})},
	})
}

// Advice implements adapters.Adapter.
func (Adapter) Advice(_ client.Machine, scope client.Scope) string {
	if scope == client.Project {
		return "Copilot CLI skips a project's hooks until the folder is trusted"
	}
	return ""
}
