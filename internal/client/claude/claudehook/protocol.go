// Package claudehook speaks Claude Code's hook protocol. Several other clients took it as their pattern,
// so their adapters build on the parts that are exported here.
package claudehook

import (
	"cmp"
	"os"
	"strconv"

	"relaybay/internal/client"
	"relaybay/pkg/policy"
)

// The events that the hook acts on.
const (
	PreToolUse           = "PreToolUse"
	PreSkillShellCommand = "PreSkillShellCommand"
	PostToolUse          = "PostToolUse"
	PostToolUseFailure   = "PostToolUseFailure"
	SessionStart         = "SessionStart"
	SessionEnd           = "SessionEnd"
	SubagentStart        = "SubagentStart"
	SubagentStop         = "SubagentStop"
	Stop                 = "Stop"
	ConfigChange         = "ConfigChange"
)

// Protocol implements client.Protocol.
type Protocol struct{}

// Name implements client.Protocol.
func (Protocol) Name() string { return "claude" }

// Recognises takes whatever no other client has.
func (Protocol) Recognises(client.Payload) bool { return true }

// Common reads the fields that keep their names in every client that follows this protocol.
func Common(p client.Payload) client.Event {
	event := client.Event{
		Name: p.Text("hook_event_name"), Session: p.Text("session_id"), Subagent: p.Text("agent_id"), AgentType: p.Text("agent_type"),
		Dir: p.Text("cwd"), CallID: p.Text("tool_use_id"), Arguments: p.Get("tool_input"),
	}
	switch event.Name {
	case PreToolUse:
		event.Kind, event.TakesContext = client.BeforeCall, true
	case PostToolUse, PostToolUseFailure:
		event.Kind, event.Failed = client.AfterCall, event.Name == PostToolUseFailure
	case SessionStart:
		event.Kind, event.TakesContext = client.SessionStart, true
	case SubagentStart:
		event.Kind, event.TakesContext = client.SubagentStart, true
	case SessionEnd:
		event.Kind = client.SessionEnd
	case SubagentStop:
		event.Kind = client.SubagentEnd
	case Stop:
		event.Kind = client.TurnEnd
	}
	if event.Dir == "" {
		event.Dir, _ = os.Getwd()
	}
	return event
}

// Decode implements client.Protocol.
func (Protocol) Decode(p client.Payload) client.Event {
	event := Common(p)
	event.Action, event.Undecoded = Action(p.Text("tool_name"), event.Arguments, event.Dir)
	event.Incidental = "description prompt timeout timeout_ms run_in_background"
	if event.CallID != "" {
		event.Entry = strconv.Itoa(os.Getpid()) // its call ids never repeat, so each process that sees one is another entry
	}
	switch event.Name {
	case PreToolUse:
		event.Audience = audience()
	case PreSkillShellCommand: // a skill's inline command, which can be refused but not asked about
		event.Kind = client.BeforeCall
	case PostToolUse:
		event.Output = p.Get("tool_response").Get("stdout").Str
	case SessionStart, SubagentStart:
		event.Process, event.Cleared = os.Getenv("CLAUDE_PID"), p.Text("source") == "clear"
	case ConfigChange:
		event.Kind, event.File = client.SettingsChange, p.Text("file_path")
		event.Unguards = unguards(p.Text("source"), event.File, event.Dir)
	}
	return event
}

func audience() client.Audience {
	switch os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") {
	case "":
		return client.PersonUnlessSpawned
	case "0":
		return client.Nobody
	}
	return client.Person
}

// Output is a reply.
type Output struct {
	Specific      Specific `json:"hookSpecificOutput,omitzero"`
	SystemMessage string   `json:"systemMessage,omitempty"`
	Continue      *bool    `json:"continue,omitempty"`
	StopReason    string   `json:"stopReason,omitempty"`
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
}

// Specific is the part of a reply whose meaning depends on the event.
type Specific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// OrSilence gives the output, or nil if it says nothing.
func (o Output) OrSilence() any {
	if o == (Output{}) {
		return nil
	}
	return o
}

// OutputOf words a reply, short of the parts that only Claude Code takes.
func OutputOf(event *client.Event, reply *client.Reply) Output {
	out := Output{SystemMessage: reply.ToPerson, Specific: Specific{Context: reply.ToAgent}}
	if reply.Stops() {
		out.Specific.Decision, out.Specific.Reason = reply.Verdict.String(), reply.Reason
	}
	if out.Specific != (Specific{}) {
		out.Specific.Event = cmp.Or(event.Name, PreToolUse)
	}
	if reply.KeepGoing != "" {
		out.Decision, out.Reason = "block", reply.KeepGoing
	}
	return out
}

// Encode implements client.Protocol.
func (Protocol) Encode(event *client.Event, reply *client.Reply) any {
	out := OutputOf(event, reply)
	switch {
	case event.Kind == client.SettingsChange && reply.Stops():
		out.Specific, out.Decision, out.Reason = Specific{}, "block", reply.Reason
	case event.Name == PreSkillShellCommand && reply.Stops():
		out.Specific.Decision = policy.Deny.String()
	case event.Name == PreToolUse && reply.Approved:
		// The only "allow": a person has seen this very call, and Claude Code's own prompt would find nobody.
		out.Specific.Event, out.Specific.Decision, out.Specific.Reason = PreToolUse, "allow", reply.Reason
	}
	if reply.EndTurn != "" {
		out.Continue, out.StopReason = new(false), reply.EndTurn
	}
	return out.OrSilence()
}

// Session implements client.SessionTeller.
func (Protocol) Session(func(string) string) string { return os.Getenv("CLAUDE_CODE_SESSION_ID") }

// MarksCall reports whether a call to an MCP server is Claude Code's, which may have inherited another client's variables.
func MarksCall(meta func(string) string) bool { return meta("claudecode/toolUseId") != "" }
