package claude

import (
	"path/filepath"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/settings"
)

// layer is one of the settings files in force.
type layer struct {
	*settings.File
	scope client.Scope
}

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	s.Asks = true
	layers := readLayers(s, m)
	plugin := findPlugin(s, m, layers)
	if plugin != nil {
		plugin.addTo(s)
	}
	checkSwitches(s, m, layers, plugin)
	s.RequireHooks(userSettings(m), hooks(settings.Setup{}),
		"Bash", "Monitor", "PowerShell", "WebFetch", "Read", "Grep", "Write", "Edit", "NotebookEdit", "mcp__server__tool")
	checkFailsClosed(s)
	if s.Hook != nil && !s.Hook.Trusted && filepath.Base(s.Hook.File) == "settings.json" {
		s.Warn(s.Reinstall(), "the hook is only in %s, which Claude Code skips when it starts in a subfolder", s.Hook.File)
	}

	state := s.Read(stateFile(m), settings.JSON, client.User)
	s.AddServers(state, "", "mcpServers")
	s.AddServers(s.Read(filepath.Join(m.Project, ".mcp.json"), settings.JSON, client.Project), m.Project, "mcpServers")
	s.AddServers(state, m.Project, "projects", filepath.ToSlash(m.Project), "mcpServers")
	return s.Done()
}

// readLayers notes the hooks and variables of each settings file that Claude Code takes, and gives those files, weakest first.
func readLayers(s *settings.Survey, m client.Machine) []layer {
	var layers []layer
	for _, path := range claudehook.SettingsFiles(m) {
		scope := client.Project
		if path == userSettings(m) {
			scope = client.User
		} else if strings.HasPrefix(path, claudehook.ManagedFolder(m)) {
			scope = client.Managed
		}
		f := s.Read(path, settings.JSON, scope)
		if isIgnored(s, f, scope) {
			continue
		}
		s.Hooks = append(s.Hooks, f.Hooks()...)
		f.Decode(&s.Env, "env")
		layers = append(layers, layer{f, scope})
	}
	return layers
}
