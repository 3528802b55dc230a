package client

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard"
)

var errArguments = errors.New("its arguments are not in the form that relaybay knows for this tool")

// ToolCall builds the Action of a call. Clients differ in little but the names of their tools and arguments,
// so each method takes the keys under which a client sends the parts. Of several, parted by spaces, the first present counts.
type ToolCall struct {
	Tool, Dir string
	Input     gjson.Result

	mistyped bool
}

// NativeShell is the shell of a client that runs PowerShell on Windows.
func NativeShell() guard.Shell {
	if runtime.GOOS == "windows" {
		return guard.PowerShell
	}
	return guard.Bash
}

// Text gives an argument that is a string.
func (c *ToolCall) Text(keys string) string { return c.textIn(c.Input, keys) }

func (c *ToolCall) textIn(object gjson.Result, keys string) string {
	for key := range strings.FieldsSeq(keys) {
		if value := object.Get(key); value.Type != gjson.Null {
			c.mistyped = c.mistyped || value.Type != gjson.String
			return value.Str
		}
	}
	return ""
}

// required is Text for an argument without which the call is not understood, as when a client has renamed it.
func (c *ToolCall) required(keys string) string {
	text := c.Text(keys)
	if text == "" && !c.has(keys) && len(c.Input.Map()) > 0 {
		c.mistyped = true
	}
	return text
}

func (c *ToolCall) has(keys string) bool {
	for key := range strings.FieldsSeq(keys) {
		if c.Input.Get(key).Exists() {
			return true
		}
	}
	return false
}

// done fills in the rest of an action. With an error the action still has its kind.
func (c *ToolCall) done(action guard.Action) (guard.Action, error) {
	action.Tool, action.Dir = c.Tool, c.Dir
	if c.mistyped || c.Input.Type != gjson.Null && !c.Input.IsObject() {
		return action, errArguments
	}
	return action, nil
}

// Unjudged is a call of a tool that the guard has no interest in.
func (c *ToolCall) Unjudged() (guard.Action, error) {
	return guard.Action{Tool: c.Tool, Dir: c.Dir}, nil
}

// Script is a call of a shell, which may name a working folder of its own.
func (c *ToolCall) Script(shell guard.Shell, script, dir string) (guard.Action, error) {
	if own := c.Text(dir); filepath.IsAbs(own) {
		c.Dir = own
	} else if own != "" {
		c.Dir = filepath.Join(c.Dir, own)
	}
	return c.done(guard.Action{Kind: guard.RunScript, Shell: shell, Script: c.required(script)})
}

func (c *ToolCall) change(change guard.FileChange) (guard.Action, error) {
	return c.done(guard.Action{Kind: guard.ChangeFiles, Changes: []guard.FileChange{change}})
}

// Write is a call that gives a file its whole text.
func (c *ToolCall) Write(path, content string) (guard.Action, error) {
	return c.change(guard.FileChange{Path: c.required(path), Content: c.Text(content)})
}

// Remove is a call that deletes a file.
func (c *ToolCall) Remove(path string) (guard.Action, error) {
	return c.change(guard.FileChange{Path: c.required(path), Remove: true})
}

// Edit is a call that replaces text in a file, once or for each member of a list named "edits".
func (c *ToolCall) Edit(path, old, replacement, all string) (guard.Action, error) {
	change := guard.FileChange{Path: c.required(path)}
	for _, edit := range append(c.Input.Get("edits").Array(), c.Input) {
		change.Edits = append(change.Edits,
			guard.Edit{Old: c.textIn(edit, old), New: c.textIn(edit, replacement), All: edit.Get(all).Bool()})
	}
	return c.change(change)
}

// Patch is a call that applies a patch, which is an argument or else the whole input.
func (c *ToolCall) Patch(patch string) (guard.Action, error) {
	text := c.Input.Str
	if c.Input.Type == gjson.String {
		c.Input = gjson.Result{}
	} else {
		text = c.required(patch)
	}
	changes := parsePatch(text)
	c.mistyped = c.mistyped || len(changes) == 0 && strings.TrimSpace(text) != ""
	return c.done(guard.Action{Kind: guard.ChangeFiles, Changes: changes})
}

// Read is a call that shows the agent a file, or searches files.
func (c *ToolCall) Read(read guard.FileRead) (guard.Action, error) {
	if read.Path == "" && read.Pattern != "" {
		read.Path = "."
	}
	return c.done(guard.Action{Kind: guard.ReadFiles, Read: read})
}

// Fetch is a call that gets pages.
func (c *ToolCall) Fetch(urls ...string) (guard.Action, error) {
	return c.done(guard.Action{Kind: guard.Fetch, URLs: urls})
}

// Server is a call to a tool of an MCP server, whose arguments may be anything.
func (c *ToolCall) Server(server guard.ServerCall) (guard.Action, error) {
	if c.Input.Raw != "" {
		server.Arguments = json.RawMessage(c.Input.Raw)
	}
	return guard.Action{Kind: guard.CallServer, Tool: c.Tool, Dir: c.Dir, Server: server}, nil
}
