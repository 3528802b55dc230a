package claude

import (
	"reflect"
	"slices"
)

// ServerName is the MCP server's name in Claude Code, and so the prefix of its tools.
const ServerName = "relaybay"

// PreToolUse is the event at which the guard judges a call.
const PreToolUse = "PreToolUse"

// Events lists the events that the hook is installed for.
var Events = []string{
	PreToolUse, "PostToolUse", "PostToolUseFailure", "SessionStart", "SubagentStart", "SubagentStop", "Stop", "SessionEnd",
}

// judgedTools matches the tools whose calls can reach an environment or relaybay's own files.
const judgedTools = "^(Bash|Monitor|PowerShell|WebFetch|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)$"

// hookTimeout, in seconds, is well past the hook's own deadline.
const hookTimeout = 10

// HomeVariable names relaybay's folder.
const HomeVariable = "RELAYBAY_HOME"

// Command is a hook or a stdio server as Claude Code's files describe it.
type Command struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, even empty, makes Claude Code run a hook directly. Without it a shell comes between.
	Args      []string `json:"args"`
	Timeout   float64  `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
	// If and Async are never installed: either one keeps a hook from stopping a call.
	If    string `json:"if,omitempty"`
	Async bool   `json:"async,omitempty"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Command `json:"hooks"`
}

// Setup is what gets installed.
type Setup struct {
	Hook, Server string // absolute paths
	// Home is relaybay's folder where it is not the default. It goes into the settings, because a client
	// started from a desktop or an editor does not have the shell's variables.
	Home string
}

func (s Setup) group(event string, shared bool) hookGroup {
	group := hookGroup{Hooks: []Command{{Type: "command", Command: s.Hook, Args: []string{}, Timeout: hookTimeout}}}
	switch event {
	case PreToolUse:
		group.Matcher = "*" // a stopped or sleeping agent is held at any call
		if !shared {
			// A hook that is missing or hangs would let every call run. In a shared file this would lock out
			// each teammate whose programs are elsewhere.
			group.Hooks[0].OnFailure = "block"
		}
	case "PostToolUse", "PostToolUseFailure":
		group.Matcher = judgedTools
	}
	return group
}

// Hook is one entry of relaybay's hook in a settings file.
type Hook struct {
	Command
	File, Event, Matcher string
	path                 []string
}

// hooks lists relaybay's entries and nobody else's.
func (f *file) hooks() []Hook {
	var found []Hook
	for _, event := range items(f.find("hooks")) {
		for _, group := range items(f.find("hooks", event.key)) {
			for _, entry := range items(f.find("hooks", event.key, group.key, "hooks")) {
				hook := Hook{File: f.path, Event: event.key, path: []string{"hooks", event.key, group.key, "hooks", entry.key}}
				if f.decode(&hook.Command, hook.path...) && runs(hook.Command.Command, HookProgram) {
					f.decode(&hook.Matcher, "hooks", event.key, group.key, "matcher")
					found = append(found, hook)
				}
			}
		}
	}
	return found
}

func (f *file) hasHooks(setup Setup, shared bool) bool {
	installed := f.hooks()
	return len(installed) == len(Events) && !slices.ContainsFunc(Events, func(event string) bool {
		want := setup.group(event, shared)
		return !slices.ContainsFunc(installed, func(have Hook) bool {
			return have.Event == event && have.Matcher == want.Matcher && reflect.DeepEqual(have.Command, want.Hooks[0])
		})
	})
}

func (f *file) removeHooks() {
	for installed := f.hooks(); len(installed) > 0; installed = f.hooks() {
		path := installed[0].path
		if len(items(f.find(path[:4]...))) == 1 {
			path = path[:3] // the whole group, with its matcher
		}
		f.remove(path...)
	}
}

func (f *file) addHooks(setup Setup, shared bool) error {
	for _, event := range Events {
		if err := f.push([]string{"hooks", event}, setup.group(event, shared)); err != nil {
			return err
		}
	}
	return nil
}

// server gives the entry under relaybay's name, and whether it is relaybay's program.
func (f *file) server() (server Command, ours bool) {
	ours = f.decode(&server, "mcpServers", ServerName) && runs(server.Command, ServerProgram)
	return server, ours
}
