package opencode

import (
	_ "embed"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/settings"
)

//go:embed plugin.js
var pluginSource string

// settingsMark stands in the plugin's source where its pluginSettings go.
const settingsMark = "SETTINGS"

type pluginSettings struct {
	Argv        []string `json:"argv"`
	Timeout     int      `json:"timeout"`
	FailsClosed bool     `json:"failsClosed"`
}

func (p pluginSettings) source() string {
	text, _ := json.Marshal(p) // strings and numbers always encode
	return strings.Replace(pluginSource, settingsMark, string(text), 1)
}

type serverEntry struct {
	Type        string            `json:"type"`
	Command     []string          `json:"command"`
	Environment map[string]string `json:"environment,omitempty"`
}

// pluginEntry lists the administrator's plugin in their settings, since OpenCode looks for none in their folder.
func pluginEntry(m client.Machine) settings.Listed {
	m.SystemRoot = "" // the entry is for the machine that the files end up on
	path := "/" + strings.TrimPrefix(filepath.ToSlash(pluginFile(m, client.Managed)), "/")
	return settings.Listed{Under: "plugin", Value: (&url.URL{Scheme: "file", Path: path}).String()}
}

// Targets implements adapters.Adapter.
func (a Adapter) Targets(m client.Machine, setup settings.Setup) []settings.Target {
	plugin := pluginSettings{setup.Argv(a.Name()), settings.HookTimeout, setup.FailsClosed()}
	config := []settings.Part{settings.Server{
		Under: "mcp", Entry: serverEntry{"local", []string{setup.Server}, setup.ServerEnv()}, Program: setup.Server, Env: setup.ServerEnv(),
	}}
	if setup.Scope == client.Managed {
		config = append(config, pluginEntry(m))
	}
	return []settings.Target{
		{Path: pluginFile(m, setup.Scope), Format: settings.Text, What: "plugin", Parts: []settings.Part{settings.WholeFile(plugin.source())}},
		{Path: configFile(m, setup.Scope), Format: settings.JSONWithComments, What: "MCP server", Parts: config},
	}
}

// Advice implements adapters.Adapter.
func (Adapter) Advice(client.Machine, client.Scope) string { return "" }
