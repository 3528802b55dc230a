// Package opencodehook speaks to relaybay's plugin for OpenCode, which has no hooks that run a program.
package opencodehook

import (
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/lexicon"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "opencode" }

// Recognises implements client.Protocol. The plugin always says whose it is.
func (Protocol) Recognises(client.Payload) bool { return false }

// Action decodes a call of one of OpenCode's tools, made in dir.
func Action(tool string, input gjson.Result, dir string) (guard.Action, error) {
	call := &client.ToolCall{Tool: tool, Input: input, Dir: dir}
	switch tool {
	case "bash":
		return call.Script(client.NativeShell(), "command", "workdir")
	case "write":
		return call.Write("filePath", "content")
	case "edit", "multiedit":
		return call.Edit("filePath", "oldString", "newString", "replaceAll")
	case "apply_patch", "patch":
		return call.Patch("patchText")
	case "read":
		return call.Read(guard.FileRead{Path: call.Text("filePath")})
	case "grep":
		return call.Read(guard.FileRead{Path: call.Text("path"), Pattern: call.Text("pattern"), Glob: call.Text("include")})
	case "webfetch":
		return call.Fetch(call.Text("url"))
	}
	if strings.Contains(tool, "_") && !lexicon.In("plan_enter plan_exit", tool) {
		return call.Server(guard.ServerCall{Name: tool})
	}
	return call.Unjudged()
}

// Decode implements client.Protocol. A plugin has no way to ask anyone.
func (Protocol) Decode(p client.Payload) client.Event {
	event := claudehook.Common(p)
	event.Incidental = "description timeout format"
	event.Action, event.Undecoded = Action(p.Text("tool_name"), event.Arguments, event.Dir)
	either := func(ofSession, ofSubagent client.Kind) client.Kind {
		if event.Subagent != "" {
			return ofSubagent
		}
		return ofSession
	}
	switch event.Name {
	case "tool.execute.before":
		event.Kind = client.BeforeCall
	case "tool.execute.after":
		event.Kind, event.TakesContext, event.Failed, event.Output = client.AfterCall, true, p.Get("failed").Bool(), p.Text("output")
	case "session.created":
		event.Kind, event.TakesContext = either(client.SessionStart, client.SubagentStart), true
	case "session.idle":
		event.Kind, event.Final = either(client.TurnEnd, client.SubagentEnd), p.Get("final").Bool()
	case "session.ended":
		event.Kind = client.SessionEnd
	}
	return event
}

// Output is what the plugin is told to do.
type Output struct {
	// Deny is the reason for refusing a call, and Stop also ends the turn.
	Deny     string `json:"deny,omitempty"`
	Stop     bool   `json:"stop,omitempty"`
	Context  string `json:"context,omitempty"`
	Message  string `json:"message,omitempty"`
	FollowUp string `json:"followUp,omitempty"`
}

// Encode implements client.Protocol.
func (Protocol) Encode(_ *client.Event, reply *client.Reply) any {
	out := Output{Stop: reply.EndTurn != "", Context: reply.ToAgent, Message: reply.ToPerson, FollowUp: reply.KeepGoing}
	if reply.Stops() {
		out.Deny = reply.Reason
	}
	if out == (Output{}) {
		return nil
	}
	return out
}
