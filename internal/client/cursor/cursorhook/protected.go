package cursorhook

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard/tamper"
)

// Folder gives where a scope's hooks.json lies.
func Folder(m client.Machine, scope client.Scope) string {
	switch scope {
	case client.Project:
		return filepath.Join(m.Project, ".cursor")
	case client.Managed:
		return m.SystemFolder("/etc/cursor", "/Library/Application Support/Cursor", `C:\ProgramData\Cursor`)
	default:
		return filepath.Join(m.Home, ".cursor")
	}
}

var protected = tamper.Client{
	Title: "Cursor",
	Folders: []tamper.Folder{
		{Name: ".cursor", InHome: true, InProject: true, Files: "hooks.json"},
		{Name: "etc/cursor", Files: "hooks.json"},
		{Name: "Cursor", Files: "hooks.json"},
	},
	Entries:  entries,
	Switches: func(_, _ string) []string { return nil },

	Programs: "cursor-agent",
	Starts:   func(*tamper.Launch) string { return "" },
}

// Protected implements client.Protocol.
func (Protocol) Protected() *tamper.Client { return &protected }

func entries(_, text string) []string {
	if Malformed(text) != "" {
		return nil
	}
	return client.HookEntries(text, false)
}

// Malformed says for what Cursor would ignore the whole of a hooks.json, or gives "".
func Malformed(text string) string {
	file := gjson.Parse(text)
	if file.Get("version").Type != gjson.Number {
		return `it has no "version"`
	}
	for event, list := range file.Get("hooks").ForEach {
		for _, entry := range list.Array() {
			if !list.IsArray() || entry.Get("command").Str == "" && entry.Get("prompt").Str == "" {
				return "an entry for " + event.Str + " is not a command in a list"
			}
		}
	}
	return ""
}
