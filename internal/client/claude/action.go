package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard"
)

const serverPrefix = "mcp__"

var errArguments = errors.New("its arguments are not in the form that Claude Code sends")

// Action decodes a call of one of Claude Code's tools, made in dir. With an error the action still has its kind.
func Action(tool string, input json.RawMessage, dir string) (guard.Action, error) {
	action := guard.Action{Tool: tool, Dir: dir}
	arguments, mistyped := gjson.ParseBytes(input), false
	text := func(from gjson.Result, key string) string {
		value := from.Get(key)
		mistyped = mistyped || value.Type != gjson.String && value.Type != gjson.Null
		return value.Str
	}
	switch tool {
	case "Bash", "Monitor":
		action.Kind, action.Script = guard.RunScript, text(arguments, "command")
		if action.Script == "" {
			action.Kind, action.URLs = guard.Fetch, []string{text(arguments, "ws.url")}
		}
	case "PowerShell":
		action.Kind, action.Shell, action.Script = guard.RunScript, guard.PowerShell, text(arguments, "command")
	case "WebFetch":
		action.Kind, action.URLs = guard.Fetch, []string{text(arguments, "url")}
	case "Write":
		action.Kind = guard.ChangeFiles
		action.Changes = []guard.FileChange{{Path: text(arguments, "file_path"), Content: text(arguments, "content")}}
	case "Edit", "MultiEdit", "NotebookEdit":
		change := guard.FileChange{Path: cmp.Or(text(arguments, "file_path"), text(arguments, "notebook_path"))}
		for _, edit := range append(arguments.Get("edits").Array(), arguments) {
			change.Edits = append(change.Edits,
				guard.Edit{Old: text(edit, "old_string"), New: text(edit, "new_string"), All: edit.Get("replace_all").Bool()})
		}
		action.Kind, action.Changes = guard.ChangeFiles, []guard.FileChange{change}
	default:
		name, isServer := strings.CutPrefix(tool, serverPrefix)
		if isServer {
			action.Kind, action.Server.Arguments = guard.CallServer, input
			action.Server.Name, action.Server.Tool, _ = strings.Cut(name, "__")
		}
		return action, nil
	}
	if mistyped || arguments.Type != gjson.Null && !arguments.IsObject() {
		return action, errArguments
	}
	return action, nil
}
