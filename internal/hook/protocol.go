package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/policy"
)

// maxInputBytes is far above any call that a model can write.
const maxInputBytes = 32 << 20

// The events of Claude Code that the hook acts on.
const (
	preToolUse         = "PreToolUse"
	postToolUse        = "PostToolUse"
	postToolUseFailure = "PostToolUseFailure"
	sessionStart       = "SessionStart"
	subagentStart      = "SubagentStart"
	sessionEnd         = "SessionEnd"
	stop               = "Stop"
	subagentStop       = "SubagentStop"
)

// input is what Claude Code sends.
type input struct {
	Event, Source                string
	Session, Subagent, AgentType string
	Dir, Tool, ToolUseID         string
	ToolInput, ToolResponse      json.RawMessage
}

func readInput(from io.Reader) (input, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxInputBytes+1))
	switch {
	case err != nil:
		return input{}, fmt.Errorf("its input cannot be read: %w", err)
	case len(data) > maxInputBytes:
		return input{}, fmt.Errorf("it is larger than the limit of %d MB", maxInputBytes>>20)
	case !json.Valid(data):
		return input{}, errors.New("its input is not whole JSON")
	}
	// Picking out the fields needs no reflection, which would be a fifth of the hook's own work.
	// A field of an unfamiliar type is left empty.
	var in input
	for key, value := range gjson.ParseBytes(data).ForEach {
		switch key.Str {
		case "hook_event_name":
			in.Event = value.Str
		case "source":
			in.Source = value.Str
		case "session_id":
			in.Session = value.Str
		case "agent_id":
			in.Subagent = value.Str
		case "agent_type":
			in.AgentType = value.Str
		case "cwd":
			in.Dir = value.Str
		case "tool_name":
			in.Tool = value.Str
		case "tool_use_id":
			in.ToolUseID = value.Str
		case "tool_input":
			in.ToolInput = json.RawMessage(value.Raw)
		case "tool_response":
			in.ToolResponse = json.RawMessage(value.Raw)
		}
	}
	return in, nil
}

// reply is what the hook has to say. The zero value is silence.
type reply struct {
	verdict policy.Verdict // Ask and Deny are decisions, given for reason
	reason  string
	toAgent []string
	toUser  []string
	// endTurn ends the agent's turn with this reason. Alone it does not stop the call.
	endTurn string
	// keepGoing gives an agent that is about to stop another turn, with this text.
	keepGoing string
	// With nobody there to answer an Ask, the call was approved beforehand, or it is refused and waits in the Inbox.
	approvedBy string
	inInbox    bool
}

type output struct {
	Specific      *specificOutput `json:"hookSpecificOutput,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
	Continue      *bool           `json:"continue,omitempty"`
	StopReason    string          `json:"stopReason,omitempty"`
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
}

type specificOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

func (r *reply) write(to io.Writer, event string) {
	out := output{SystemMessage: strings.Join(r.toUser, "\n"), StopReason: r.endTurn, Reason: r.keepGoing}
	specific := specificOutput{Event: event, Context: strings.Join(r.toAgent, "\n\n")}
	switch {
	case r.approvedBy != "":
		// The only "allow": a person has seen this very call, and Claude Code's own prompt would find nobody.
		specific.Decision, specific.Reason = "allow", "relaybay: "+r.approvedBy+" approved this call, once."
	case r.inInbox:
		specific.Decision = policy.Deny.String()
		specific.Reason = r.reason + " Nobody is here to answer, so the call did not run and a request is in the Inbox. " +
			"You will be told if it is approved; until then, go on with other work or end your turn."
	case r.verdict >= policy.Ask:
		specific.Decision, specific.Reason = r.verdict.String(), r.reason
	}
	if specific != (specificOutput{Event: event}) {
		out.Specific = &specific
	}
	if r.endTurn != "" {
		out.Continue = new(false)
	}
	if r.keepGoing != "" {
		out.Decision = "block"
	}
	if out != (output{}) {
		_ = json.NewEncoder(to).Encode(out) // with standard output gone there is nobody to tell
	}
}
