package testkit

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// OtherClients names the coding agents beside Claude Code.
var OtherClients = []string{"codex", "gemini", "copilot", "opencode", "cursor"}

type arguments = map[string]any

// tools says what a client calls each of Claude Code's tools, and then each of that tool's arguments.
var tools = map[string]map[string][]string{
	"codex": {"Bash": {"Bash", "command"}},
	"gemini": {
		"Bash": {"run_shell_command", "command"}, "Write": {"write_file", "file_path", "content"}, "Read": {"read_file", "file_path"},
		"Edit": {"replace", "file_path", "old_string", "new_string", "allow_multiple"}, "WebFetch": {"web_fetch", "prompt"},
	},
	"copilot": {
		"Bash": {"Bash", "command"}, "Write": {"Write", "path", "file_text"}, "Read": {"Read", "path"},
		"Edit": {"Edit", "path", "old_str", "new_str"}, "WebFetch": {"WebFetch", "url"},
	},
	"opencode": {
		"Bash": {"bash", "command"}, "Write": {"write", "filePath", "content"}, "Read": {"read", "filePath"},
		"Edit": {"edit", "filePath", "oldString", "newString", "replaceAll"}, "WebFetch": {"webfetch", "url"},
	},
	"cursor": {
		"Bash": {"Shell", "command"}, "Write": {"Write", "file_path", "content"}, "Read": {"Read", "file_path"},
		"Edit": {"Write", "file_path", "old_string", "new_string", "replace_all"}, "WebFetch": {"WebFetch", "url"},
	},
	"claude": {
		"Bash": {"Bash", "command"}, "Write": {"Write", "file_path", "content"}, "Read": {"Read", "file_path"},
		"Edit": {"Edit", "file_path", "old_string", "new_string", "replace_all"}, "WebFetch": {"WebFetch", "url"},
	},
}

// CallIn gives the event by which a client would announce a case's call, or nil if it has no such tool.
func (s *Sandbox) CallIn(client string, c Case) Event {
	original := s.ToolCall(c)
	text, _ := json.Marshal(original["tool_input"]) // strings and raw JSON always encode
	tool, input, dir := cmp.Or(c.Tool, "Bash"), gjson.ParseBytes(text), s.Path(c.Cwd)
	name, translated := translate(client, tool, input)
	if name == "" {
		return nil
	}
	event := Event{"session_id": SessionID, "cwd": dir, "hook_event_name": "PreToolUse", "tool_name": name, "tool_input": translated}
	id, now := "call_"+rand.Text(), time.Now().Format(time.RFC3339Nano)
	// Where a shell call can name its own folder, it does, and the client's is another.
	ownFolder := func(key, value string) {
		if tool == "Bash" {
			translated[key], event["cwd"] = value, s.Home
		}
	}
	relative, _ := filepath.Rel(s.Home, dir)
	switch client {
	case "claude":
		return original
	case "codex":
		event["turn_id"], event["permission_mode"], event["tool_use_id"] = "1", "default", id
	case "gemini":
		event["hook_event_name"], event["timestamp"] = "BeforeTool", now
		ownFolder("dir_path", relative)
	case "copilot":
		event["timestamp"] = now
	case "opencode":
		event["hook_event_name"], event["tool_use_id"] = "tool.execute.before", id
		ownFolder("workdir", relative)
	case "cursor":
		event["hook_event_name"], event["tool_use_id"], event["conversation_id"] = "preToolUse", id, SessionID
		event["cursor_version"], event["workspace_roots"], event["cwd"] = "2026.08.31", []string{dir}, ""
		ownFolder("working_directory", dir)
		delete(event, "session_id")
	}
	return event
}

func translate(client, tool string, input gjson.Result) (name string, translated arguments) {
	if client == "codex" && (tool == "Write" || tool == "Edit") {
		marked := func(mark, key string) string {
			return mark + strings.ReplaceAll(strings.TrimSuffix(input.Get(key).Str, "\n"), "\n", "\n"+mark)
		}
		change := fmt.Sprintf("*** Add File: %s\n%s", input.Get("file_path").Str, marked("+", "content"))
		if tool == "Edit" {
			change = fmt.Sprintf("*** Update File: %s\n@@\n%s\n%s", input.Get("file_path").Str, marked("-", "old_string"), marked("+", "new_string"))
		}
		return "apply_patch", arguments{"command": "*** Begin Patch\n" + change + "\n*** End Patch"}
	}
	names := tools[client][tool]
	if names == nil {
		return "", nil
	}
	translated = arguments{}
	for i, key := range names[1:] {
		if value := input.Get(tools["claude"][tool][i+1]); value.Exists() {
			translated[key] = value.Value()
		}
	}
	return names[0], translated
}

// After gives the event by which a client says that a call has run.
func (e Event) After() Event {
	return e.With("hook_event_name", map[any]string{
		"PreToolUse": "PostToolUse", "BeforeTool": "AfterTool", "tool.execute.before": "tool.execute.after", "preToolUse": "postToolUse",
	}[e["hook_event_name"]])
}

// SendFrom gives an event to the hook under a command line, and reads the reply as a client would.
// A reply that the client would not take, or that it must never get, is an error.
func (s *Sandbox) SendFrom(client string, event Event, args []string, env ...string) Reply {
	payload, _ := json.Marshal(event) // tests' events always encode
	hook := s.Command("relaybay-hook", args...)
	hook.Stdin, hook.Env = strings.NewReader(string(payload)), append(hook.Env, env...)
	result := Finish(hook)
	reply, out := ReplyOf(result), gjson.Parse(result.Stdout)
	denies := func(denied bool, reason, context string) {
		reply.Answer, reply.Reason, reply.Context = "silent", out.Get(reason).Str, out.Get(context).Str
		if denied {
			reply.Answer = "deny"
		}
	}
	switch {
	case reply.Answer == "error" || client == "claude":
	case strings.Contains(result.Stdout, `"allow"`), client == "codex" && (reply.Answer == "ask" || out.Get("continue").Exists()),
		client == "gemini" && out.Get("decision").Str == "ask":
		reply.Answer = "error"
	case client == "gemini":
		denies(out.Get("decision").Str == "deny", "reason", "hookSpecificOutput.additionalContext")
	case client == "opencode":
		denies(out.Get("deny").Exists(), "deny", "context")
	case client == "cursor":
		denies(out.Get("permission").Str == "deny", "user_message", "additional_context")
	}
	return reply
}

// SendAs is SendFrom through the client's own entry.
func (s *Sandbox) SendAs(client string, event Event, env ...string) Reply {
	return s.SendFrom(client, event, []string{"--client", client}, env...)
}

// Verdict gives the guard's verdict behind a reply: a refusal that waits for approval is an ask.
func (r Reply) Verdict() string {
	if r.Answer == "deny" && strings.Contains(r.Reason, "relaybay inbox accept") {
		return "ask"
	}
	return r.Answer
}
