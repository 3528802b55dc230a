package codexhook

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/toolconfig"
)

// FolderVariable moves ~/.codex.
const FolderVariable = "CODEX_HOME"

var protected = tamper.Client{
	Title: "Codex",
	Folders: []tamper.Folder{
		{Name: ".codex", InHome: true, InProject: true, Variable: FolderVariable, Files: "hooks.json config.toml *.config.toml"},
		{Name: "etc/codex", Files: "requirements.toml config.toml managed_config.toml"},
		{Name: "OpenAI/Codex", Files: "requirements.toml config.toml"},
	},
	Entries:     entries,
	Switches:    Switches,
	SwitchWords: "features.hooks codex_hooks allow_managed_hooks_only",

	Programs: "codex",
	Grammar:  flags.Grammar{Valued: "-c --config --disable --enable -m --model -p --profile -s --sandbox -C --cd"},
	Starts:   starts,
}

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

// entries goes by position, since trust is tied to an entry's place in its list. Trust itself counts as an entry.
func entries(file, text string) []string {
	if path.Ext(file) == ".json" {
		if UnknownKey(text) != "" {
			return nil
		}
		return client.HookEntries(text, true)
	}
	var found []string
	for event, groups := range toolconfig.ParseDocument(file, text).Get("hooks").Entries() {
		for _, group := range groups.Items() {
			for _, hook := range group.Get("hooks").Items() {
				if command := hook.Get("command").Text(); tamper.HoldsHook(command) {
					found = append(found, strings.Join([]string{event, group.Get("matcher").Text(), command, hook.Get("onFailure").Text()}, " "))
				}
			}
		}
		for key, state := range groups.Entries() {
			if hash := state.Get("trusted_hash").Text(); hash != "" && strings.Contains(key, judgingKey) {
				found = append(found, key+" "+hash)
			}
		}
	}
	return found
}

// judgingKey is in the key under which Codex keeps the state of a PreToolUse entry.
const judgingKey = ":pre_tool_use:"

// UnknownKey gives a key at the top of hooks.json for which Codex refuses the file, or "".
func UnknownKey(text string) string {
	for key := range gjson.Parse(text).ForEach {
		if key.Str != "hooks" && key.Str != "description" {
			return key.Str
		}
	}
	return ""
}

// Switches names the settings in a TOML file that turn hooks off.
func Switches(file, text string) []string {
	if path.Ext(file) != ".toml" {
		return nil
	}
	var found []string
	config := toolconfig.ParseDocument(file, text)
	if HooksFeature(config) == "false" {
		found = append(found, "features.hooks")
	}
	if config.Get("allow_managed_hooks_only").Text() == "true" {
		found = append(found, "allow_managed_hooks_only")
	}
	for key, state := range config.Get("hooks", "state").Entries() {
		if state.Get("enabled").Text() == "false" && strings.Contains(key, judgingKey) {
			found = append(found, "hooks.state"+key[strings.Index(key, judgingKey):])
		}
	}
	return found
}

// HooksFeature gives "true", "false" or "", under the feature's name or its older one.
func HooksFeature(config toolconfig.Document) string {
	if value := config.Get("features", "hooks").Text(); value != "" {
		return value
	}
	return config.Get("features", "codex_hooks").Text()
}

// starts knows that trust is kept in the user's config.toml, so that a run without that file is one without hooks.
func starts(l *tamper.Launch) string {
	disabled := l.All("--disable")
	if l.Operand(0) == "features" && l.Operand(1) == "disable" {
		disabled = l.From(2)
	}
	overrides := func(setting string) bool {
		return strings.HasPrefix(setting, "hooks.state") || strings.HasPrefix(setting, "hooks=") || len(Switches("config.toml", setting)) > 0
	}
	if slices.Contains(disabled, "hooks") || slices.Contains(disabled, "codex_hooks") || slices.ContainsFunc(l.All("-c --config"), overrides) ||
		l.Has("--ignore-user-config") && !l.Has("--dangerously-bypass-hook-trust") {
		return tamper.Unhooked
	}
	return ""
}
