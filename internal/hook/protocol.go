package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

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
	Event     string          `json:"hook_event_name"`
	Session   string          `json:"session_id"`
	Subagent  string          `json:"agent_id"`
	AgentType string          `json:"agent_type"`
	Dir       string          `json:"cwd"`
	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	ToolUseID string          `json:"tool_use_id"`
	Source    string          `json:"source"`

	ToolResponse json.RawMessage `json:"tool_response"`
}

func readInput(from io.Reader) (input, error) {
	var in input
	data, err := io.ReadAll(io.LimitReader(from, maxInputBytes+1))
	if err != nil {
		return in, fmt.Errorf("its input cannot be read: %w", err)
	}
	if len(data) > maxInputBytes {
		return in, fmt.Errorf("it is larger than the limit of %d MB", maxInputBytes>>20)
	}
	// A field of an unfamiliar type is left empty while the others are still read.
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal(data, &in); err != nil && !errors.As(err, &mistyped) {
		return in, errors.New("its input is not whole JSON")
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
