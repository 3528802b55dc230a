// Package spool carries events from the hook to the store. The hook appends and never waits;
// the store takes in whole batches, each exactly once.
package spool

import (
	"encoding/json"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Type says what an event reports.
type Type string

// The guard's events.
const (
	// LiveAction is a call that reached live, broke another environment's level, or tampered.
	LiveAction Type = "live.action"
	// Ran and Failed say what became of the journalled call with the same Session and ToolUseID.
	Ran    Type = "ran"
	Failed Type = "failed"
)

// Event is one record of the spool. Its text is masked before it gets here.
type Event struct {
	Type      Type         `json:"type"`
	At        time.Time    `json:"at"`
	Client    string       `json:"client,omitempty"`
	Session   string       `json:"session,omitempty"`
	Subagent  string       `json:"subagent,omitempty"`
	AgentType string       `json:"agent_type,omitempty"`
	ToolUseID string       `json:"tool_use_id,omitempty"`
	Tool      string       `json:"tool,omitempty"`
	Command   secrets.Text `json:"command,omitzero"`
	Dir       string       `json:"dir,omitempty"`

	// Project and Environment are empty for tampering outside any project.
	Project     string            `json:"project,omitempty"`
	Environment string            `json:"environment,omitempty"`
	Capability  policy.Capability `json:"capability,omitempty"`
	Effect      policy.Effect     `json:"effect,omitempty"`
	Verdict     policy.Verdict    `json:"verdict,omitempty"`
	Route       secrets.Text      `json:"route,omitzero"`
	Rule        string            `json:"rule,omitempty"`
	Level       policy.Level      `json:"level,omitempty"`
	Layer       policy.Layer      `json:"layer,omitempty"`
	// Statement is what a script or file has the call do here, and Disabled says that its rule is switched off.
	Statement secrets.Text `json:"statement,omitzero"`
	Disabled  bool         `json:"disabled,omitempty"`
	// DecidingRule is set when the verdict is that of what the call does elsewhere. DecidedIn names that place, if it is the project's.
	DecidingRule string `json:"deciding_rule,omitempty"`
	DecidedIn    string `json:"decided_in,omitempty"`

	// Reveals says that the call would show the agent a secret of the environment.
	Reveals bool `json:"reveals,omitempty"`
	// Masked is false in the events of the first release, whose masking missed much. Append sets it.
	Masked bool `json:"masked,omitempty"`

	// Detail holds what is particular to an event about agents.
	Detail json.RawMessage `json:"detail,omitempty"`
}
