package opencode

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/opencode/opencodehook"
	"relaybay/internal/client/settings"
)

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	changed := ""
	for _, scope := range []client.Scope{client.User, client.Project, client.Managed} {
		var listed []string
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			config, owner := s.Read(filepath.Join(configFolder(m, scope), name), settings.JSONWithComments, scope), ""
			if scope == client.Project {
				owner = m.Project
			}
			s.AddServers(config, owner, "mcp")
			config.Decode(&listed, "plugin")
		}
		if scope == client.Managed && !slices.Contains(listed, pluginEntry(m).Value) {
			continue
		}
		f := s.Read(pluginFile(m, scope), settings.Text, scope)
		if plugin, whole := readPlugin(f.String()); !whole && f.String() != "" {
			changed = f.Path
		} else if whole && (s.Hook == nil || !s.Hook.Trusted) {
			s.Hook = &client.Program{File: f.Path, Argv: plugin.Argv, Trusted: scope != client.Project}
		}
	}
	switch {
	case s.Hook != nil:
	case changed != "":
		s.Off(s.Reinstall(), "%s is not as this relaybay writes it, and OpenCode skips a broken plugin without a word", changed)
	default:
		s.Off(s.Reinstall(), "the plugin is not installed in %s", pluginFile(m, client.User))
	}
	if opencodehook.IsOn(m.Getenv(opencodehook.PureVariable)) {
		s.Off("unset it", "%s switches the plugin off", opencodehook.PureVariable)
	}
	return s.Done()
}

// readPlugin reports whether a text is the plugin, unchanged but for its settings and line endings.
func readPlugin(text string) (plugin pluginSettings, whole bool) {
	head, tail, _ := strings.Cut(pluginSource, settingsMark)
	text, begins := strings.CutPrefix(strings.ReplaceAll(text, "\r\n", "\n"), head)
	text, ends := strings.CutSuffix(text, tail)
	whole = begins && ends && json.Unmarshal([]byte(text), &plugin) == nil
	return plugin, whole && len(plugin.Argv) > 0
}
