package cursor

import (
	"path/filepath"
	"runtime"

	"relaybay/internal/client"
	"relaybay/internal/client/cursor/cursorhook"
	"relaybay/internal/client/settings"
)

func (a Adapter) hooks(setup settings.Setup) []settings.Hook {
	line := setup.Line(a.Name())
	judging := line
	if setup.FailsClosed() && runtime.GOOS != "windows" {
		judging += " || exit 2" // Cursor's own failClosed would also block each call that passes in silence
	}
	on := func(event, command string) settings.Hook {
		return settings.Hook{Event: event, Entry: settings.Entry{Command: command, Timeout: settings.HookTimeout}}
	}
	return []settings.Hook{
		on(cursorhook.PreToolUse, judging),
		on(cursorhook.BeforeMCPExecution, judging),
		on(cursorhook.PostToolUse, line),
		on(cursorhook.PostToolUseFailure, line),
		on(cursorhook.AfterMCPExecution, line),
		on(cursorhook.SessionStart, line),
		on(cursorhook.Stop, line),
		on(cursorhook.SessionEnd, line),
	}
}

func hooksFile(m client.Machine, scope client.Scope) string {
	return filepath.Join(cursorhook.Folder(m, scope), "hooks.json")
}

func serversFile(m client.Machine, scope client.Scope) string {
	return filepath.Join(cursorhook.Folder(m, scope), "mcp.json")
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
		Parts: []settings.Part{setup.ServerPart(settings.ServerEntry{})},
	})
}

// Advice implements adapters.Adapter.
func (Adapter) Advice(_ client.Machine, scope client.Scope) string {
	if scope == client.Project {
		return "Cursor skips a project's hooks until the workspace is trusted"
	}
	return ""
}
