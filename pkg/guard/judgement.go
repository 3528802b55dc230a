// Package guard judges a tool call: what it touches, and what the policy says about that.
// The hook, `relaybay check`, the MCP server and the dashboard all call Judge, so they cannot disagree.
package guard

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Judgement is the guard's answer to a call.
type Judgement struct {
	Verdict policy.Verdict `json:"verdict"`
	// Effect is the gravest effect on a live environment, or tampering.
	Effect policy.Effect `json:"effect"`
	// Reveals says that the call would show the agent a live secret.
	Reveals bool `json:"reveals,omitempty"`
	// Reason is written for the agent and the person. It is empty for a pass.
	Reason secrets.Text `json:"reason,omitzero"`
	// Findings holds what the call does to every environment that it reaches, strictest verdict first. It is never nil.
	Findings []Finding `json:"findings"`
	// GitHub holds what the call does to repositories, for the caller to hold against an agent's role.
	GitHub []GitHubAction `json:"-"`
	// Subject is the command, or another tool's name and arguments. It is not masked.
	Subject string `json:"-"`
	// Aims holds each value that a program of the call takes as its target. They are not masked.
	Aims []engine.Aim `json:"-"`
}

// Finding is one thing that a call does to one environment. For tampering, Environment is empty.
type Finding struct {
	Project     string            `json:"project,omitempty"`
	Environment string            `json:"environment,omitempty"`
	Kind        policy.Kind       `json:"kind,omitempty"`
	Capability  policy.Capability `json:"capability,omitempty"`
	Effect      policy.Effect     `json:"effect"`
	// Reveals says that the effect is a read whose output holds a secret of the environment, and reaches the agent.
	Reveals bool `json:"reveals,omitempty"`
	// Route says how the call gets there, as a sentence without its full stop.
	Route secrets.Text `json:"route"`
	// Rule is the id of the built-in or owner's rule that gave the effect.
	Rule string `json:"rule"`
	// Unapplied says that only a relaybay.toml which nobody has applied lists the target. Project is then the folder's, if any.
	Unapplied bool `json:"unapplied,omitempty"`
	// Unmapped names a target that is on no map and is named like live. Project is then the folder's, if any.
	Unmapped string `json:"unmapped,omitempty"`
	// Statement holds the commands and statements that do it, where a script or file holds them and the call does not.
	Statement secrets.Text `json:"statement,omitzero"`
	// Disabled says that the call passes because the owner has switched the rule off.
	Disabled bool `json:"disabled,omitempty"`
	policy.Decision

	unmapped policy.Identifier
	// route and statement are Route and Statement before masking.
	route, statement string
}

// Journalled reports whether the finding is worth a record: it reaches live, or it does not pass.
func (f *Finding) Journalled() bool {
	return f.Mode.Value != policy.ModeOff && (f.Kind == policy.Live || f.Verdict != policy.Pass)
}

// GitHubAction is a change that a call makes on a forge.
type GitHubAction = engine.ForgeAction
