// Package codexhook speaks the hook protocol of OpenAI's Codex CLI.
package codexhook

import (
	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "codex" }

// Recognises implements client.Protocol.
func (Protocol) Recognises(p client.Payload) bool { return p.Has("turn_id") && !p.Has("prompt_id") }

// Action decodes a call as the hook is shown it. A command's own working folder arrives as dir.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	switch tool {
	case "Bash":
		return call.Script(client.NativeShell(), "command", "")
	case "apply_patch":
		return call.Patch("command")
	}
	return claudehook.ServerAction(call)
}

// Decode implements client.Protocol. Nobody can be asked: Codex runs a call that its hook asks about.
func (Protocol) Decode(p client.Payload) client.Event {
	event := claudehook.Common(p)
	event.Action, event.Undecoded = Action(p.Text("tool_name"), event.Arguments, event.Dir)
	event.Output = p.Text("tool_response")
	return event
}

// Encode implements client.Protocol. Codex drops a whole reply for a field or decision that it does not take, and then runs the call.
func (Protocol) Encode(event *client.Event, reply *client.Reply) any {
	out := claudehook.OutputOf(event, reply)
	if reply.Stops() {
		out.Specific.Decision = policy.Deny.String()
	}
	return out.OrSilence()
}

// Session implements client.SessionTeller.
func (Protocol) Session(meta func(string) string) string { return meta("sessionId") }
