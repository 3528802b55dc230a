package copilothook

import (
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
)

// Action decodes a call, made in dir. Copilot gives each tool Claude Code's name or its own, by how the event is spelled,
// and VS Code reads the same file of hooks and has tools of its own.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	const path = "path filePath file_path"
	switch strings.ToLower(tool) {
	case "bash", "run_in_terminal":
		return call.Script(client.NativeShell(), "command", "")
	case "powershell":
		return call.Script(guard.PowerShell, "command", "")
	case "write", "create", "create_file":
		return call.Write(path, "file_text content")
	case "edit", "replace_string_in_file":
		if input.Type == gjson.String { // from a model that changes files by patches
			return call.Patch("")
		}
		return call.Edit(path, "old_str oldString old_string", "new_str newString new_string", "replace_all")
	case "apply_patch":
		return call.Patch("input patch")
	case "read", "view", "read_file":
		return call.Read(guard.FileRead{Path: call.Text(path)})
	case "grep", "rg":
		return call.Read(search(call))
	case "webfetch", "web_fetch":
		return call.Fetch(call.Text("url"))
	case "fetch_webpage":
		var urls []string
		for _, url := range input.Get("urls").Array() {
			urls = append(urls, url.Str)
		}
		return call.Fetch(urls...)
	}
	if name, inEditor := strings.CutPrefix(tool, "mcp_"); inEditor || strings.Contains(tool, "-") { // no tool of its own has a dash
		return call.Server(guard.ServerCall{Name: name})
	}
	return call.Unjudged()
}

// search takes a search of several paths as one of the whole folder.
func search(call *client.ToolCall) guard.FileRead {
	read := guard.FileRead{
		Path: call.Text("path"), Pattern: call.Text("pattern"), Glob: call.Text("glob"), NamesOnly: call.Text("output_mode") != "content",
	}
	if paths := call.Input.Get("paths").Array(); len(paths) == 1 {
		read.Path = paths[0].Str
	}
	return read
}
