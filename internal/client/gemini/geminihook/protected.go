package geminihook

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard/tamper"
)

// HomeVariable names the folder that holds .gemini in the place of the user's home.
const HomeVariable = "GEMINI_CLI_HOME"

var protected = tamper.Client{
	Title: "Gemini CLI",
	Folders: []tamper.Folder{
		{Name: ".gemini", InHome: true, InProject: true, Variable: HomeVariable, Below: ".gemini", Files: "settings.json trustedFolders.json"},
		{Name: "gemini-cli", Files: "settings.json"},
		{Name: "GeminiCli", Files: "settings.json"},
	},
	Entries:     func(_, text string) []string { return client.HookEntries(client.WithoutComments(text), false) },
	Switches:    Switches,
	SwitchWords: "hooksConfig DO_NOT_TRUST",

	Programs: "gemini gemini-cli",
	Starts:   starts,
}

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

// Switches names the settings in a file that turn hooks off. Gemini runs none in a folder that it does not trust.
func Switches(file, text string) []string {
	var found []string
	settings := gjson.Parse(client.WithoutComments(text))
	if path.Base(file) == "trustedFolders.json" {
		for folder, level := range settings.ForEach {
			if level.Str == "DO_NOT_TRUST" {
				found = append(found, "DO_NOT_TRUST for "+folder.Str)
			}
		}
		return found
	}
	config := client.Last(settings, "hooksConfig")
	if config.Get("enabled").Type == gjson.False {
		found = append(found, "hooksConfig.enabled")
	}
	if strings.Contains(config.Get("disabled").Raw, client.ServerName) { // it lists hooks by name, or else by command
		found = append(found, "hooksConfig.disabled")
	}
	return found
}

// starts takes other files for the administrator's settings or for trust as able to switch hooks off.
func starts(l *tamper.Launch) string {
	if l.Variable("GEMINI_RESTRICTED_MODE") == "true" || l.Variable("GEMINI_CLI_TRUST_WORKSPACE") == "false" {
		return tamper.Unhooked
	}
	if l.Variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")+l.Variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")+l.Variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH") != "" {
		return "would start an agent under other settings, which may switch relaybay's hook off"
	}
	return ""
}
