package guard

import (
	"encoding/json"
	"strings"
)

// ActionKind says what a tool call asks for.
type ActionKind int

// The kinds of action. The zero value is a call that the guard has no interest in.
const (
	Unjudged ActionKind = iota
	RunScript
	ChangeFiles
	ReadFiles
	Fetch
	CallServer
)

// Shell is the language of a script.
type Shell int

// The shells.
const (
	Bash Shell = iota
	PowerShell
)

// Action is what a tool call asks for, in no client's words. Kind says which of the fields below Dir count.
// Relative paths start at Dir.
type Action struct {
	Kind ActionKind
	// Tool is the client's name for the tool. It stands in messages and decides nothing.
	Tool string
	Dir  string

	Shell  Shell
	Script string

	Changes []FileChange
	Read    FileRead
	URLs    []string
	Server  ServerCall
}

// FileChange is one file that is written, edited, moved or removed.
type FileChange struct {
	Path string
	// Content is the whole new text, unless the file is edited or removed.
	Content string
	Edits   []Edit
	Remove  bool
	// MoveTo is where the file lies afterwards, if not at Path.
	MoveTo string
}

// Edit replaces the first place where Old stands in a file, or all of them.
type Edit struct {
	Old, New string
	All      bool
}

// FileRead shows the agent a file or, with a Pattern, the matching lines of the files in a folder.
type FileRead struct {
	Path, Pattern string
	// Glob narrows a search to files of some names.
	Glob string
	// NamesOnly says that a search shows only the names of files, or counts.
	NamesOnly  bool
	IgnoreCase bool
	// Context is how many lines a search shows on either side of a match.
	Context int
}

// ServerCall is a call to a tool of an MCP server. Name is the server's as the client spells it.
// With no Tool, Name holds both, joined by a dash or an underscore.
type ServerCall struct {
	Name, Tool string
	Arguments  json.RawMessage
}

// Command is the action of running a Bash command in a folder.
func Command(text, dir string) Action {
	return Action{Kind: RunScript, Tool: "shell", Dir: dir, Script: text}
}

// subject gives the action as the journal shows it, before masking.
func (a *Action) subject() string {
	words := []string{a.Tool}
	switch a.Kind {
	case RunScript:
		return a.Script
	case ChangeFiles:
		for _, change := range a.Changes {
			words = append(words, change.Path)
		}
	case ReadFiles:
		words = append(words, a.Read.Path)
	case Fetch:
		words = append(words, a.URLs...)
	case CallServer:
		words = append(words, string(a.Server.Arguments))
	case Unjudged:
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
