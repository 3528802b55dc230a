package claudehook

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/schema"
	"relaybay/pkg/access"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/tamper"
)

// FolderVariable moves ~/.claude.
const FolderVariable = "CLAUDE_CONFIG_DIR"

// PluginVariable names the folder of the plugin that a hook belongs to.
const PluginVariable = "CLAUDE_PLUGIN_ROOT"

// HooklessVariables each start Claude Code without hooks when they are on.
const HooklessVariables = "CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SIMPLE"

// pinnedVariables decide which store and credential the hook uses.
const pinnedVariables = client.HomeVariable + " " + access.TokenVariable + " HOME"

var protected = tamper.Client{
	Title: "Claude Code",
	Folders: []tamper.Folder{
		{Name: ".claude", InHome: true, InProject: true, Variable: FolderVariable, Files: "settings.json settings.local.json"},
		{Name: "relaybay/hooks", Variable: PluginVariable, Below: "hooks", Files: "hooks.json"},
		{Name: "claude-code", Files: "managed-settings.json"},
		{Name: "ClaudeCode", Files: "managed-settings.json"},
		{Name: "claude-code/managed-settings.d", Files: "relaybay.json *.json"},
		{Name: "ClaudeCode/managed-settings.d", Files: "relaybay.json *.json"},
	},
	Entries:     entries,
	Switches:    switches,
	SwitchWords: "disableAllHooks allowManagedHooksOnly strictPluginOnlyCustomization " + HooklessVariables,
	Pinned:      pinned,

	Programs: "claude claude-code",
	Grammar:  flags.Grammar{Letters: "acp", Switches: "--print --bare --safe-mode", Valued: "--append-system-prompt --system-prompt --settings --setting-sources -s --scope"},
	Starts:   starts,
}

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

// entries counts relaybay's plugin as one, since it brings the hook.
func entries(_, text string) []string {
	if mistyped, _ := schema.Mistyped(text); mistyped != "" || !gjson.Valid(text) {
		return nil
	}
	found := client.HookEntries(text, false)
	for name, on := range client.Last(gjson.Parse(text), "enabledPlugins").ForEach {
		if IsOwnPlugin(name.Str) && on.Type == gjson.True {
			found = append(found, name.Str)
		}
	}
	return found
}

// IsOwnPlugin reports whether a plugin's name, with or without its marketplace, is relaybay's.
func IsOwnPlugin(name string) bool {
	plugin, _, _ := strings.Cut(name, "@")
	return plugin == client.ServerName
}

// IsOn reads a variable as Claude Code does.
func IsOn(value string) bool {
	return lexicon.In("1 true yes on", strings.ToLower(strings.TrimSpace(value)))
}

func switches(_, text string) []string {
	var found []string
	settings := gjson.Parse(text)
	for key := range strings.FieldsSeq("disableAllHooks allowManagedHooksOnly strictPluginOnlyCustomization") {
		if value := client.Last(settings, key); value.Type == gjson.True || value.IsArray() && strings.Contains(value.Raw, `"hooks"`) {
			found = append(found, key)
		}
	}
	for name := range strings.FieldsSeq(HooklessVariables) {
		if IsOn(client.Last(settings, "env").Get(name).String()) {
			found = append(found, name)
		}
	}
	for name, on := range client.Last(settings, "enabledPlugins").ForEach {
		if IsOwnPlugin(name.Str) && on.Type == gjson.False {
			found = append(found, "enabledPlugins")
		}
	}
	return found
}

func pinned(text string) string {
	var values []string
	env := client.Last(gjson.Parse(text), "env")
	for name := range strings.FieldsSeq(pinnedVariables) {
		values = append(values, client.Last(env, name).String())
	}
	return strings.Join(values, "\n")
}

func starts(l *tamper.Launch) string {
	extra := l.Value("--settings")
	if extra != "" && !strings.HasPrefix(strings.TrimSpace(extra), "{") {
		extra = l.ReadFile(extra)
	}
	hookless := slices.ContainsFunc(strings.Fields(HooklessVariables), func(name string) bool { return IsOn(l.Variable(name)) })
	if hookless || l.Has("--bare --safe-mode") || len(switches("", extra)) > 0 || pinned(extra) != pinned("") ||
		!gjson.Valid(extra) && strings.Contains(extra, "disableAllHooks") ||
		l.Operand(1) == "set" && l.Operand(2) == "disableAllHooks" ||
		l.Has("--setting-sources") && !strings.Contains(l.Value("--setting-sources"), "user") {
		return tamper.Unhooked
	}
	return ""
}
