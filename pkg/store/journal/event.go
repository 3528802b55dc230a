package journal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/txn"
)

// EventType says what a row of the journal reports.
type EventType string

// The types of event.
const (
	LiveAction       EventType = "live.action"
	MapChanged       EventType = "map.change"
	PolicyChanged    EventType = "policy.change"
	Unlocked         EventType = "environment.unlock"
	Locked           EventType = "environment.lock"
	ProposalFiled    EventType = "proposal.file"
	ProposalAccepted EventType = "proposal.accept"
	ProposalRejected EventType = "proposal.reject"
	JournalPruned    EventType = "journal.prune"
	JournalGap                 = EventType(spool.Gap)
)

// Outcome says what became of a live action.
type Outcome string

// The outcomes. NotRun means that no end was reported: the call was refused, or is still waiting or running.
const (
	Ran     Outcome = "ran"
	Failed  Outcome = "failed"
	Blocked Outcome = "blocked"
	NotRun  Outcome = "not run"
)

// Event is a row of the journal: an agent's live action, or a change that someone made.
type Event struct {
	ID          int64     `json:"id,omitzero"`
	At          time.Time `json:"at,omitzero"`
	Type        EventType `json:"type,omitempty"`
	Project     string    `json:"project,omitempty"`
	Environment string    `json:"environment,omitempty"`
	txn.Author

	// Person and Machine are those that a team server's credential names. A person's own change has them too.
	Person  string `json:"person,omitempty"`
	Machine string `json:"machine,omitempty"`

	Client     string            `json:"client,omitempty"`
	AgentType  string            `json:"agent_type,omitempty"`
	Task       string            `json:"task,omitempty"`
	ToolUseID  string            `json:"tool_use_id,omitempty"`
	Tool       string            `json:"tool,omitempty"`
	Command    string            `json:"command,omitempty"`
	Dir        string            `json:"dir,omitempty"`
	Capability policy.Capability `json:"capability,omitempty"`
	// Effect and Verdict are names from policy.EffectNames and policy.VerdictNames. A change has neither.
	Effect  string       `json:"effect,omitempty"`
	Verdict string       `json:"verdict,omitempty"`
	Outcome Outcome      `json:"outcome,omitempty"`
	Route   string       `json:"route,omitempty"`
	Rule    string       `json:"rule,omitempty"`
	Level   policy.Level `json:"level,omitempty"`
	Layer   policy.Layer `json:"layer,omitempty"`
	// These five are as in spool.Event.
	Reveals      bool   `json:"reveals,omitempty"`
	Statement    string `json:"statement,omitempty"`
	Disabled     bool   `json:"disabled,omitempty"`
	DecidingRule string `json:"deciding_rule,omitempty"`
	DecidedIn    string `json:"decided_in,omitempty"`

	By      string          `json:"by,omitempty"`
	Summary string          `json:"summary,omitempty"`
	Changes []config.Change `json:"changes,omitempty"`
	Loosens []string        `json:"loosens,omitempty"`
}

// Text gives the command of a live action, or the summary of a change.
func (e *Event) Text() string { return cmp.Or(e.Command, e.Summary) }

// FromSpool gives the row for a live action that the hook has reported.
func FromSpool(e *spool.Event) *Event {
	event := &Event{
		At: e.At, Type: LiveAction, Project: e.Project, Environment: e.Environment,
		Author: txn.Author{Session: e.Session, Subagent: e.Subagent},
		Client: e.Client, AgentType: e.AgentType, ToolUseID: e.ToolUseID, Tool: e.Tool, Command: e.Command.String(), Dir: e.Dir,
		Capability: e.Capability, Effect: e.Effect.String(), Verdict: e.Verdict.String(), Outcome: NotRun,
		Route: e.Route.String(), Rule: e.Rule, Level: e.Level, Layer: e.Layer,
		Reveals: e.Reveals, Statement: e.Statement.String(), Disabled: e.Disabled, DecidingRule: e.DecidingRule, DecidedIn: e.DecidedIn,
	}
	if e.Verdict == policy.Deny {
		event.Outcome = Blocked
	}
	return event
}

// FromGap gives the row that stands in for events that the hook could not write.
func FromGap(e *spool.Event) *Event {
	return &Event{At: e.At, Type: JournalGap, Summary: "calls and Inbox requests are missing from here until " +
		e.GapEnd().Local().Format("2006-01-02 15:04 MST") + ": the hook could not write them, as on a full disk"}
}

// ChangeEvent gives the row for a difference that is not empty.
func ChangeEvent(kind EventType, project, by string, difference config.Difference) *Event {
	event := &Event{Type: kind, Project: project, By: by, Changes: difference.Changes, Loosens: difference.Loosens}
	first := difference.Changes[0]
	if !slices.ContainsFunc(difference.Changes, func(c config.Change) bool { return c.Environment != first.Environment }) {
		event.Environment, first.Environment = first.Environment, ""
	}
	event.Summary = first.String()
	if len(difference.Changes) > 1 {
		event.Summary += fmt.Sprintf(" (and %d more)", len(difference.Changes)-1)
	}
	return event
}
