package claude

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/settings"
	"relaybay/pkg/home"
)

//go:embed launcher.sh
var launcher string

// pluginRoot stands in a plugin's files for the folder that Claude Code has copied it to.
const pluginRoot = "${" + claudehook.PluginVariable + "}"

const pluginDescription = "Stops coding agents from wrecking production by mistake."

// WriteMarketplace writes a marketplace that holds relaybay's plugin. The builds go into plugin/libexec/OS_ARCH.
func WriteMarketplace(folder, version string) error {
	plugin := filepath.Join(folder, "plugin")
	setup := settings.Setup{Scope: client.User, Hook: pluginRoot + "/bin/" + client.HookProgram, Server: pluginRoot + "/bin/" + client.ServerProgram}
	file := func(part settings.Part, format settings.Format, path ...string) settings.Target {
		return settings.Target{Path: filepath.Join(path...), Format: format, Parts: []settings.Part{part}, Public: true}
	}
	targets := []settings.Target{
		file(settings.Hooks{Wanted: hooks(setup)}, settings.JSON, plugin, "hooks", "hooks.json"),
		file(setup.ServerPart(settings.ServerEntry{Type: "stdio"}), settings.JSON, plugin, ".mcp.json"),
		file(settings.WholeFile(fmt.Sprintf(`{"name": "relaybay", "version": %s, "description": %s, "author": {"name": "relaybay"}}`+"\n",
			client.Quoted(strings.TrimPrefix(version, "v"), pluginDescription)...)), settings.Text, plugin, ".claude-plugin", "plugin.json"),
		file(settings.WholeFile(fmt.Sprintf(`{"name": "relaybay", "description": %s, "owner": {"name": "relaybay"}, `+
			`"plugins": [{"name": "relaybay", "source": "./plugin"}]}`+"\n", client.Quoted(pluginDescription)...)),
			settings.Text, folder, ".claude-plugin", "marketplace.json"),
	}
	receipts, err := os.MkdirTemp("", "relaybay-plugin") // nothing will be uninstalled from here
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(receipts) }()
	plan, err := settings.PlanInstall(home.Dir(receipts), targets)
	if err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Join(plugin, "bin"), 0o755)
	for _, program := range []string{"relaybay", client.HookProgram, client.ServerProgram} {
		err = errors.Join(err, os.WriteFile(filepath.Join(plugin, "bin", program), []byte(launcher), 0o755))
	}
	return err
}

// enabledPlugin is relaybay's plugin, as some settings switch it on.
type enabledPlugin struct {
	folder string
	scope  client.Scope
}

// findPlugin goes by the last layer that says anything of the plugin. It gives nil unless that is installed and on.
func findPlugin(s *settings.Survey, m client.Machine, layers []layer) *enabledPlugin {
	for _, l := range slices.Backward(layers) {
		var plugins map[string]bool
		l.Decode(&plugins, "enabledPlugins")
		for name, on := range plugins {
			if !claudehook.IsOwnPlugin(name) {
				continue
			}
			var installs []struct{ InstallPath string }
			list := s.Read(filepath.Join(claudehook.UserFolder(m), "plugins", "installed_plugins.json"), settings.JSON, client.User)
			if list.Decode(&installs, "plugins", name); !on || len(installs) == 0 {
				return nil
			}
			return &enabledPlugin{installs[0].InstallPath, l.scope}
		}
	}
	return nil
}

// addTo notes the plugin's hooks and server as the user's own, since the user has installed it.
func (p *enabledPlugin) addTo(s *settings.Survey) {
	for _, hook := range s.Read(filepath.Join(p.folder, "hooks", "hooks.json"), settings.JSON, client.User).Hooks() {
		hook.Command = strings.ReplaceAll(hook.Command, pluginRoot, p.folder)
		s.Hooks = append(s.Hooks, hook)
	}
	servers := s.Read(filepath.Join(p.folder, ".mcp.json"), settings.JSON, client.User)
	var command string
	if servers.Decode(&command, "mcpServers", client.ServerName, "command") {
		s.AddServer(client.Server{Name: client.ServerName, File: servers.Path, Command: strings.ReplaceAll(command, pluginRoot, p.folder)}, "")
	}
}

// hasPlugin reports whether the plugin already brings the hook and the server to every folder.
func hasPlugin(m client.Machine) bool {
	s := settings.NewSurvey(Adapter{}.Name())
	layers := slices.DeleteFunc(readLayers(s, m), func(l layer) bool { return l.scope == client.Project })
	return findPlugin(s, m, layers) != nil
}
