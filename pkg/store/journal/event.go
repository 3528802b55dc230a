package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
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

// Author is the agent behind an event or a proposal.
type Author struct {
	AgentID  int64  `json:"-"`
	Agent    string `json:"agent,omitempty"`
	Session  string `json:"session,omitempty"`
	Subagent string `json:"subagent,omitempty"`
}

// Event is a row of the journal: an agent's live action, or a change that someone made.
type Event struct {
	ID          int64     `json:"id,omitzero"`
	At          time.Time `json:"at,omitzero"`
	Type        EventType `json:"type,omitempty"`
	Project     string    `json:"project,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Author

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

	By      string          `json:"by,omitempty"`
	Summary string          `json:"summary,omitempty"`
	Changes []config.Change `json:"changes,omitempty"`
	Loosens []string        `json:"loosens,omitempty"`
}

// Text gives the command of a live action, or the summary of a change.
func (e *Event) Text() string { return cmp.Or(e.Command, e.Summary) }

func liveAction(e *spool.Event) *Event {
	event := &Event{
		At: e.At, Type: LiveAction, Project: e.Project, Environment: e.Environment,
		Author:    Author{Session: e.Session, Subagent: e.Subagent},
		AgentType: e.AgentType, ToolUseID: e.ToolUseID, Tool: e.Tool, Command: e.Command, Dir: e.Dir,
		Capability: e.Capability, Effect: e.Effect.String(), Verdict: e.Verdict.String(), Outcome: NotRun,
		Route: e.Route, Rule: e.Rule, Level: e.Level, Layer: e.Layer,
	}
	if e.Verdict == policy.Deny {
		event.Outcome = Blocked
	}
	return event
}

func changeEvent(kind EventType, project, by string, difference config.Difference) *Event {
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

// record adds an event to the journal. Its text must already be free of secrets.
func (t *tx) record(e *Event) error {
	at := cmp.Or(e.At, t.now)
	stream, err := t.stream(streamKey{e.Project, e.Environment, e.Type, e.Verdict, e.Effect})
	if err != nil {
		return err
	}
	// What has a column is left out of the body.
	body := *e
	body.At, body.Type, body.Project, body.Environment, body.Verdict, body.Effect = time.Time{}, "", "", "", "", ""
	body.Author, body.ToolUseID, body.Outcome = Author{}, "", ""
	id, err := t.insert(`INSERT INTO journal (stream, at, project, agent_id, agent, session, subagent, tool_use_id, outcome, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		stream, at.UnixMilli(), e.Project, e.AgentID, e.Agent, e.Session, e.Subagent, e.ToolUseID, string(e.Outcome), toJSON(&body))
	if err != nil {
		return err
	}
	if err := t.exec("INSERT INTO journal_search (rowid, text) VALUES (?, ?)", id, searchText(e)); err != nil {
		return err
	}
	if e.Type == LiveAction {
		t.count(e.Project, e.AgentID, at, e.Verdict, 1)
	}
	return nil
}

type streamKey struct {
	project, environment string
	kind                 EventType
	verdict, effect      string
}

func (t *tx) stream(key streamKey) (id int64, err error) {
	if id, known := t.streams[key]; known {
		return id, nil
	}
	args := []any{key.project, key.environment, key.kind, key.verdict, key.effect}
	err = t.row("SELECT id FROM journal_streams WHERE project = ? AND environment = ? AND type = ? AND verdict = ? AND effect = ?",
		args...).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		id, err = t.insert("INSERT INTO journal_streams (project, environment, type, verdict, effect) VALUES (?, ?, ?, ?, ?)", args...)
	}
	t.streams[key] = id
	return id, err
}

func (t *tx) recordOutcome(e *spool.Event) error {
	return t.exec("UPDATE journal SET outcome = ? WHERE tool_use_id = ? AND session = ? AND outcome = 'not run'",
		string(e.Type), e.ToolUseID, e.Session)
}
