package opencodehook

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard/tamper"
)

// PluginFile is the name of relaybay's plugin.
const PluginFile = "relaybay.js"

// The variables that move ~/.config, and that start OpenCode without plugins.
const (
	ConfigVariable = "XDG_CONFIG_HOME"
	PureVariable   = "OPENCODE_PURE"
)

var protected = tamper.Client{
	Title: "OpenCode",
	Folders: []tamper.Folder{
		{Name: ".config/opencode/plugins", InHome: true, Variable: ConfigVariable, Below: "opencode/plugins", Files: PluginFile},
		{Name: ".opencode/plugins", InProject: true, Files: PluginFile},
		{Name: "etc/opencode", Files: PluginFile + " opencode.json"},
		{Name: "Application Support/opencode", Files: PluginFile + " opencode.json"},
	},
	Entries:  entries,
	Switches: func(_, _ string) []string { return nil },

	Programs: "opencode opencode-ai",
	Starts: func(l *tamper.Launch) string {
		if l.Has("--pure") || IsOn(l.Variable(PureVariable)) {
			return tamper.Unhooked
		}
		return ""
	},
}

// IsOn reads a variable as OpenCode does.
func IsOn(value string) bool { return value == "1" || strings.EqualFold(value, "true") }

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

// entries takes the whole plugin as one, since OpenCode skips it without a word for any slip.
func entries(file, text string) []string {
	if path.Base(file) == PluginFile && tamper.HoldsHook(text) {
		return []string{text}
	}
	var found []string
	for _, plugin := range gjson.Get(client.WithoutComments(text), "plugin").Array() {
		if strings.HasSuffix(plugin.Str, "/"+PluginFile) {
			found = append(found, plugin.Str)
		}
	}
	return found
}
