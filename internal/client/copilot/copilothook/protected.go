package copilothook

import (
	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard/tamper"
)

// FolderVariable moves ~/.copilot.
const FolderVariable = "COPILOT_HOME"

// hookFiles names relaybay's own first, so that it is known without listing the folder.
const hookFiles = "relaybay.json *.json"

var protected = tamper.Client{
	Title: "Copilot CLI",
	Folders: []tamper.Folder{
		{Name: ".copilot/hooks", InHome: true, Variable: FolderVariable, Below: "hooks", Files: hookFiles},
		{Name: ".copilot", InHome: true, Variable: FolderVariable, Files: "settings.json config.json"},
		{Name: ".github/hooks", InProject: true, Files: hookFiles},
		{Name: ".github/copilot", InProject: true, Files: "settings.json settings.local.json"},
		{Name: "github-copilot/policy.d", Files: hookFiles},
	},
	Entries:     entries,
	Switches:    Switches,
	SwitchWords: "disableAllHooks",

	Programs: "copilot",
	Verbs:    "mcp plugin skill login", // AWS has a copilot too
	Starts: func(l *tamper.Launch) string {
		if l.Has("--config-dir") {
			return tamper.Unhooked
		}
		return ""
	},
}

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

func entries(_, text string) []string {
	text = client.WithoutComments(text)
	found := client.HookEntries(text, false)
	if version := gjson.Get(text, "version"); len(found) > 0 && version.Exists() {
		found = append(found, "version "+version.Raw)
	}
	return found
}

// Switches names the setting in a file that turns hooks off.
func Switches(_, text string) []string {
	if client.Last(gjson.Parse(client.WithoutComments(text)), "disableAllHooks").Type == gjson.True {
		return []string{"disableAllHooks"}
	}
	return nil
}
