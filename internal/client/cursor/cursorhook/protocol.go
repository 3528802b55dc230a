// Package cursorhook speaks Cursor's hook protocol, as its documentation describes it.
package cursorhook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
	"relaybay/pkg/textfile"
)

// The events that the hook acts on.
const (
	PreToolUse           = "preToolUse"
	PostToolUse          = "postToolUse"
	PostToolUseFailure   = "postToolUseFailure"
	BeforeShellExecution = "beforeShellExecution"
	AfterShellExecution  = "afterShellExecution"
	BeforeMCPExecution   = "beforeMCPExecution"
	AfterMCPExecution    = "afterMCPExecution"
	SessionStart         = "sessionStart"
	SessionEnd           = "sessionEnd"
	Stop                 = "stop"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "cursor" }

// Recognises implements client.Protocol.
func (Protocol) Recognises(p client.Payload) bool {
	return p.Has("cursor_version") || p.Has("conversation_id") && p.Has("workspace_roots")
}

// Action decodes a call of one of Cursor's tools, made in dir.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	const path = "file_path path"
	switch tool {
	case "Shell":
		return call.Script(client.NativeShell(), "command", "working_directory cwd")
	case "Write", "StrReplace", "Edit": // hooks are shown an edit as a Write too
		if input.Get("old_string").Exists() || input.Get("edits").Exists() {
			return call.Edit(path, "old_string", "new_string", "replace_all")
		}
		return call.Write(path, "content contents")
	case "ApplyPatch":
		return call.Patch("patch input")
	case "Delete":
		return call.Remove(path)
	case "Read", "ReadFile":
		return call.Read(guard.FileRead{Path: call.Text(path)})
	case "Grep":
		mode := call.Text("output_mode")
		return call.Read(guard.FileRead{
			Path: call.Text(path), Pattern: call.Text("pattern"), Glob: call.Text("glob"), NamesOnly: mode != "" && mode != "content",
		})
	case "CallMcpTool": // as transcripts have it
		server := guard.ServerCall{Name: strings.TrimPrefix(call.Text("server"), "user-"), Tool: call.Text("toolName")}
		call.Input = input.Get("arguments")
		return call.Server(server)
	case "WebFetch":
		return call.Fetch(call.Text("url"))
	}
	return call.Unjudged()
}

// Decode implements client.Protocol. Nobody can be asked: preToolUse does not enforce an ask, and no event says
// whether a person is there.
func (Protocol) Decode(p client.Payload) client.Event {
	event := client.Event{
		Name: p.Text("hook_event_name"), Session: cmp.Or(p.Text("conversation_id"), p.Text("session_id")), CallID: p.Text("tool_use_id"),
		Dir:       cmp.Or(p.Text("cwd"), p.Get("workspace_roots").Get("0").Str, os.Getenv("CURSOR_PROJECT_DIR")),
		Arguments: p.Get("tool_input"), Incidental: "description explanation timeout block_until_ms is_background",
	}
	if event.Name != "" { // an entry of Claude Code's may be shown its own spelling
		event.Name = strings.ToLower(event.Name[:1]) + event.Name[1:]
	}
	if text := event.Arguments.Str; strings.HasPrefix(text, "{") {
		event.Arguments = gjson.Parse(text)
	}
	switch event.Name {
	case PreToolUse, BeforeShellExecution, BeforeMCPExecution:
		event.Kind = client.BeforeCall
	case PostToolUse, PostToolUseFailure:
		output := gjson.Parse(p.Text("tool_output"))
		event.Kind, event.TakesContext, event.Output = client.AfterCall, true, output.Get("stdout").Str
		event.Failed = event.Name == PostToolUseFailure || output.Get("exitCode").Int() != 0
		if p.Text("failure_type") == "permission_denied" {
			event.Kind = client.Ignored // the call never ran
		}
	case AfterShellExecution, AfterMCPExecution:
		event.Kind, event.Output = client.AfterCall, p.Text("output")
	case SessionStart:
		event.Kind, event.TakesContext = client.SessionStart, true
	case SessionEnd:
		event.Kind = client.SessionEnd
	case Stop:
		event.Kind, event.Final = client.TurnEnd, p.Text("status") != "completed"
	}
	event.Action, event.Undecoded = actionOf(p, &event)
	return event
}

func actionOf(p client.Payload, event *client.Event) (guard.Action, error) {
	call := &client.ToolCall{Tool: p.Text("tool_name"), Input: event.Arguments, Dir: event.Dir}
	tool, isServer := strings.CutPrefix(call.Tool, "MCP:")
	switch {
	case event.Name == BeforeShellExecution || event.Name == AfterShellExecution:
		return Action("Shell", gjson.Parse(`{"command":`+cmp.Or(p.Get("command").Raw, "null")+"}"), event.Dir)
	case event.Name == BeforeMCPExecution || event.Name == AfterMCPExecution:
		return call.Server(guard.ServerCall{Name: p.Text("mcp_server_name"), Tool: tool})
	case isServer && event.Kind == client.BeforeCall && !seesServers():
		return call.Server(guard.ServerCall{Tool: tool})
	}
	return Action(call.Tool, event.Arguments, event.Dir)
}

// seesServers reports whether the hook is installed for the one event that names a call's server, and so will get to judge it there.
func seesServers() bool {
	machine, err := client.ThisMachine(os.Getenv("CURSOR_PROJECT_DIR"))
	return err == nil && slices.ContainsFunc([]client.Scope{client.User, client.Managed, client.Project}, func(scope client.Scope) bool {
		text, _ := textfile.Read(filepath.Join(Folder(machine, scope), "hooks.json"), 1<<20)
		return slices.ContainsFunc(entries("", text), func(entry string) bool { return strings.HasPrefix(entry, BeforeMCPExecution+" ") })
	})
}

// Output is a reply.
type Output struct {
	Permission string `json:"permission,omitempty"`
	// The CLI shows the model only what is meant for the person, so a reason goes to both.
	ToPerson string `json:"user_message,omitempty"`
	ToAgent  string `json:"agent_message,omitempty"`
	Context  string `json:"additional_context,omitempty"`
	FollowUp string `json:"followup_message,omitempty"`
}

// Encode implements client.Protocol. Before a call Cursor takes a decision or silence, and blocks on anything else.
func (Protocol) Encode(event *client.Event, reply *client.Reply) any {
	switch {
	case reply.Stops():
		return Output{Permission: "deny", ToPerson: reply.Reason, ToAgent: reply.Reason}
	case event.TakesContext && reply.ToAgent != "":
		return Output{Context: reply.ToAgent}
	case reply.KeepGoing != "":
		return Output{FollowUp: reply.KeepGoing}
	}
	return nil
}
