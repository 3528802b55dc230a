package claudehook

import (
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
)

// Action decodes a call of one of Claude Code's tools, made in dir. With an error the action still has its kind.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	switch tool {
	case "Bash", "Monitor":
		if input.Get("command").Str == "" && input.Get("ws").Exists() {
			return call.Fetch(call.Text("ws.url"))
		}
		return call.Script(guard.Bash, "command", "")
	case "PowerShell":
		return call.Script(guard.PowerShell, "command", "")
	case "WebFetch":
		return call.Fetch(call.Text("url"))
	case "Write":
		return call.Write("file_path", "content")
	case "Edit", "MultiEdit", "NotebookEdit":
		return call.Edit("file_path notebook_path", "old_string", "new_string", "replace_all")
	case "Read":
		return call.Read(guard.FileRead{Path: call.Text("file_path")})
	case "Grep":
		return call.Read(guard.FileRead{
			Path: call.Text("path"), Pattern: call.Text("pattern"), Glob: call.Text("glob"),
			NamesOnly: call.Text("output_mode") != "content", IgnoreCase: input.Get(`\-i`).Bool(),
			Context: int(max(input.Get(`\-A`).Int(), input.Get(`\-B`).Int(), input.Get(`\-C`).Int(), input.Get("context").Int())),
		})
	}
	return ServerAction(call)
}

// ServerAction decodes a call of a tool named mcp__SERVER__TOOL. Any other is not judged.
func ServerAction(call *client.ToolCall) (guard.Action, error) {
	name, isServer := strings.CutPrefix(call.Tool, "mcp__")
	if !isServer {
		return call.Unjudged()
	}
	server, tool, _ := strings.Cut(name, "__")
	return call.Server(guard.ServerCall{Name: server, Tool: tool})
}
