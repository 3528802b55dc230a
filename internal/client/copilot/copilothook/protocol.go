// Package copilothook speaks the hook protocol of GitHub's Copilot CLI, and of VS Code where that runs Copilot's entries.
package copilothook

import (
	"cmp"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "copilot" }

// Recognises implements client.Protocol. Claude Code sends no time, and Copilot none of these other fields.
func (Protocol) Recognises(p client.Payload) bool {
	return p.Has("timestamp") && !p.Has("permission_mode") && !p.Has("prompt_id")
}

// Decode implements client.Protocol.
func (Protocol) Decode(p client.Payload) client.Event {
	event := claudehook.Common(p)
	tool, result := p.Text("tool_name"), p.Get("tool_result")
	if event.Name == "" {
		tool, result = p.Text("toolName"), p.Get("toolResult")
		decodeCamelCase(p, &event)
	}
	event.Session = cmp.Or(p.Text("parent_agent_id"), event.Session) // a subagent's session id is its own
	event.Audience, event.Stamp, event.Entry = client.PersonOrNobody, p.Get("timestamp").Raw, os.Getenv("COPILOT_HOOK_DIR")
	event.Incidental = "description explanation goal shellId mode initial_wait detach"
	event.Action, event.Undecoded = Action(tool, event.Arguments, event.Dir)
	switch {
	case event.Kind == client.AfterCall:
		event.Output = cmp.Or(result.Get("text_result_for_llm").Str, result.Get("textResultForLlm").Str)
		event.Failed = event.Failed || hasFailed(event.Output)
	case event.Kind == client.TurnEnd && event.Subagent != "":
		event.Kind = client.Ignored // SubagentStop follows
	}
	return event
}

// decodeCamelCase reads the other form of payload, which does not name its event. SubagentStart always has this form.
func decodeCamelCase(p client.Payload, event *client.Event) {
	event.Session, event.Arguments = p.Text("sessionId"), p.Get("toolArgs")
	if text := event.Arguments.Str; strings.HasPrefix(text, "{") {
		event.Arguments = gjson.Parse(text)
	}
	switch {
	case p.Has("toolResult") || p.Has("toolName") && p.Has("error"):
		event.Name, event.Kind, event.Failed = claudehook.PostToolUse, client.AfterCall, p.Has("error")
	case p.Has("toolName"):
		event.Name, event.Kind, event.TakesContext = claudehook.PreToolUse, client.BeforeCall, true
	case p.Has("agentName") && !p.Has("stopReason"):
		event.Name, event.Kind, event.TakesContext = claudehook.SubagentStart, client.SubagentStart, true
	case p.Has("source"):
		event.Name, event.Kind, event.TakesContext = claudehook.SessionStart, client.SessionStart, true
	}
}

// hasFailed reads the line with which Copilot ends a shell's output, since it calls every result a success.
func hasFailed(output string) bool {
	const mark = "with exit code "
	at := strings.LastIndex(output, mark)
	return at >= 0 && strings.HasSuffix(output, ">") && output[at+len(mark):] != "0>"
}

// Encode implements client.Protocol. Outside a call, Copilot takes context only at the top level and VS Code only nested.
func (Protocol) Encode(event *client.Event, reply *client.Reply) any {
	out := claudehook.OutputOf(event, reply)
	if event.Kind == client.BeforeCall || reply.ToAgent == "" {
		return out.OrSilence()
	}
	return struct {
		claudehook.Output
		Context string `json:"additionalContext"`
	}{out, reply.ToAgent}
}

// Session implements client.SessionTeller.
func (Protocol) Session(meta func(string) string) string {
	if claudehook.MarksCall(meta) {
		return ""
	}
	return os.Getenv("COPILOT_AGENT_SESSION_ID")
}
