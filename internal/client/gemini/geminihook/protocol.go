// Package geminihook speaks the hook protocol of Google's Gemini CLI.
package geminihook

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/lexicon"
)

// The events that have names of Gemini's own.
const (
	BeforeTool = "BeforeTool"
	AfterTool  = "AfterTool"
	AfterAgent = "AfterAgent"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "gemini" }

// Recognises implements client.Protocol.
func (Protocol) Recognises(p client.Payload) bool {
	return lexicon.In(BeforeTool+" "+AfterTool+" "+AfterAgent, p.Text("hook_event_name")) ||
		p.Has("timestamp") && p.Text("session_id") != "" && p.Text("session_id") == os.Getenv("GEMINI_SESSION_ID")
}

// Action decodes a call of one of Gemini's tools, made in dir.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	switch tool {
	case "run_shell_command":
		return call.Script(client.NativeShell(), "command", "dir_path directory")
	case "write_file":
		return call.Write("file_path", "content")
	case "replace":
		return call.Edit("file_path", "old_string", "new_string", "allow_multiple")
	case "read_file":
		return call.Read(guard.FileRead{Path: call.Text("file_path absolute_path")})
	case "grep_search", "search_file_content":
		return call.Read(guard.FileRead{
			Path: call.Text("dir_path"), Pattern: call.Text("pattern"), Glob: call.Text("include_pattern include"),
			NamesOnly: input.Get("names_only").Bool(),
		})
	case "web_fetch":
		return call.Fetch(urlsIn(call.Text("url") + " " + call.Text("prompt"))...)
	}
	if name, isServer := strings.CutPrefix(tool, "mcp_"); isServer {
		return call.Server(guard.ServerCall{Name: name})
	}
	return call.Unjudged()
}

// urlsIn finds the addresses in the prose that web_fetch takes.
func urlsIn(prose string) []string {
	var urls []string
	for word := range strings.FieldsSeq(prose) {
		if start := strings.Index(strings.ToLower(word), "http"); start >= 0 && strings.Contains(word[start:], "://") {
			urls = append(urls, strings.TrimRight(word[start:], ".,;:!?)]>\"'`"))
		}
	}
	return urls
}

// HasFailed reports whether the shell's output, as the model gets it, ends with a status other than 0.
func HasFailed(output string) bool {
	_, status, found := strings.Cut(output, "\nExit Code: ")
	return found && !strings.HasPrefix(status, "0")
}

// Decode implements client.Protocol. Nobody can be asked: nothing says whether a person is there, and with none Gemini waits for ever.
func (Protocol) Decode(p client.Payload) client.Event {
	event := claudehook.Common(p)
	event.Stamp, event.Incidental = p.Text("timestamp"), "description instruction prompt is_background delay_ms wait_for_previous"
	event.Action, event.Undecoded = Action(p.Text("tool_name"), event.Arguments, event.Dir)
	if server := p.Get("mcp_context"); server.Get("server_name").Str != "" {
		call := &client.ToolCall{Tool: p.Text("tool_name"), Input: event.Arguments, Dir: event.Dir}
		event.Action, event.Undecoded = call.Server(guard.ServerCall{Name: server.Get("server_name").Str, Tool: server.Get("tool_name").Str})
	}
	switch event.Name {
	case BeforeTool:
		event.Kind = client.BeforeCall
	case AfterTool:
		response := p.Get("tool_response")
		event.Kind, event.TakesContext, event.Output = client.AfterCall, true, response.Get("returnDisplay").Str
		event.Failed = response.Get("error").IsObject() || HasFailed(response.Get("llmContent").Str)
	case AfterAgent:
		event.Kind = client.TurnEnd
	}
	return event
}

// Encode implements client.Protocol. Gemini ignores a decision that is nested as Claude Code's is.
func (Protocol) Encode(event *client.Event, reply *client.Reply) any {
	out := claudehook.OutputOf(event, reply)
	if reply.Stops() {
		out.Specific, out.Decision, out.Reason = claudehook.Specific{}, "deny", reply.Reason
	}
	if reply.EndTurn != "" {
		out.Continue, out.StopReason = new(false), reply.EndTurn
	}
	return out.OrSilence()
}
