package claude

import (
	"path/filepath"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/settings"
)

// judgedTools matches the tools whose calls can be journalled.
const judgedTools = "^(Bash|Monitor|PowerShell|WebFetch|Read|Grep|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)$"

func hooks(setup settings.Setup) []settings.Hook {
	on := func(event, matcher, onFailure string) settings.Hook {
		return settings.Hook{Event: event, Entry: settings.Entry{
			Type: "command", Command: setup.Hook, Args: []string{}, Matcher: matcher, Timeout: settings.HookTimeout, OnFailure: onFailure,
		}}
	}
	return []settings.Hook{
		on(claudehook.PreToolUse, "*", setup.OnFailure()), // a stopped or sleeping agent is held at any call
		on(claudehook.PreSkillShellCommand, "", setup.OnFailure()),
		on(claudehook.PostToolUse, judgedTools, ""),
		on(claudehook.PostToolUseFailure, judgedTools, ""),
		on(claudehook.SessionStart, "", ""),
		on(claudehook.SubagentStart, "", ""),
		on(claudehook.SubagentStop, "", ""),
		on(claudehook.Stop, "", ""),
		on(claudehook.SessionEnd, "", ""),
		on(claudehook.ConfigChange, "", ""),
	}
}

// Targets implements adapters.Adapter.
func (Adapter) Targets(m client.Machine, setup settings.Setup) []settings.Target {
	hook := settings.Target{What: "hook", Parts: []settings.Part{settings.Hooks{Wanted: hooks(setup)}}}
	home := settings.HomeInEnv(setup.Home)
	setup.Home = "" // the server inherits the settings' variables
	server := settings.Target{What: "MCP server", Parts: []settings.Part{setup.ServerPart(settings.ServerEntry{Type: "stdio"})}}
	switch setup.Scope {
	case client.User:
		if setup.Hook != "" && hasPlugin(m) {
			hook.Path, hook.What, hook.Parts = userSettings(m), "name of relaybay's folder", []settings.Part{home}
			return []settings.Target{hook}
		}
		hook.Path, server.Path = userSettings(m), stateFile(m)
		hook.Parts = append(hook.Parts, home)
	case client.Project:
		hook.Path, server.Path = filepath.Join(m.Project, ".claude", "settings.json"), filepath.Join(m.Project, ".mcp.json")
	case client.Managed:
		// An administrator's list of servers would become the only ones allowed, so the server is left to the plugin.
		hook.Path = filepath.Join(claudehook.ManagedFolder(m), "managed-settings.d", "relaybay.json")
		return []settings.Target{hook}
	}
	return []settings.Target{hook, server}
}

// Advice implements adapters.Adapter.
func (Adapter) Advice(_ client.Machine, scope client.Scope) string {
	if scope == client.Project {
		return "Claude Code skips a project's settings when it starts in a subfolder; `relaybay install` covers every folder"
	}
	return ""
}
