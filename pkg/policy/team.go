package policy

import (
	"cmp"
	"maps"
	"slices"
)

// Approval says whose yes an ask on live needs.
type Approval string

// The values of guard.approval.
const (
	ApprovalSelf  Approval = "self"
	ApprovalOther Approval = "other"
)

// Approvals lists the values of guard.approval.
var Approvals = []Approval{ApprovalSelf, ApprovalOther}

// Approval gives whose yes counts. Once a layer asks for a second person, no later one can take that back.
func (l Layers) Approval() Setting[Approval] {
	approval := Setting[Approval]{ApprovalSelf, LayerBuiltIn}
	approval.override(l.Global.Guard.Approval, LayerGlobal)
	if approval.Value != ApprovalOther {
		approval.override(l.Project.Guard.Approval, LayerProject)
	}
	return approval
}

// NeedsSecondPerson reports whether a person's own yes or unlock does not count for their agents on a kind of environment.
func (l Layers) NeedsSecondPerson(kind Kind) bool {
	return kind == Live && l.Approval().Value == ApprovalOther
}

// Notify says who is told of waiting requests, unlocks and loosenings.
type Notify struct {
	Webhook Webhook `toml:"webhook,omitempty" json:"webhook,omitzero"`
}

// Webhook says where a webhook's URL lives. The URL is itself a secret.
type Webhook struct {
	Env  string `toml:"env,omitempty" json:"env,omitempty"`
	File string `toml:"file,omitempty" json:"file,omitempty"`
}

// Webhooks gives the webhooks of both layers, so that a project can add its own and silence none.
func (l Layers) Webhooks() []Webhook {
	both := slices.Compact([]Webhook{l.Global.Notify.Webhook, l.Project.Notify.Webhook})
	return slices.DeleteFunc(both, func(webhook Webhook) bool { return webhook == Webhook{} })
}

// OnMachine gives the global policy of a machine that has joined a team: its own policy.toml as a later layer over the
// team's policy, held to the stricter of their floors.
func OnMachine(team, own Policy) Policy {
	own = own.under(team)
	both := Layers{Global: team, Project: own}
	merged := Policy{Guard: own.Guard, Rules: both.Rules(), Secrets: both.Secrets(), Floor: team.Floor.raisedBy(own.Floor)}
	merged.Notify = cmp.Or(own.Notify, team.Notify)
	merged.Guard.Mode = cmp.Or(own.Guard.Mode, team.Guard.Mode)
	merged.Guard.DisableRules = slices.Concat(team.Guard.DisableRules, own.Guard.DisableRules)
	if team.Guard.Approval == ApprovalOther {
		merged.Guard.Approval = ApprovalOther
	}
	earlier := team.Guard.switches()
	for i, toggle := range merged.Guard.switches() {
		*toggle = cmp.Or(*toggle, *earlier[i])
	}
	merged.Levels = map[Kind]map[Capability]Level{}
	for _, kind := range Kinds {
		levels := map[Capability]Level{}
		if own.Levels[kind][Default] == "" {
			maps.Copy(levels, team.Levels[kind])
		}
		if maps.Copy(levels, own.Levels[kind]); len(levels) > 0 {
			merged.Levels[kind] = levels
		}
	}
	return merged
}

// raisedBy gives the stricter of two floors, value by value.
func (f Floor) raisedBy(other Floor) Floor {
	if !other.IsSet() {
		return f
	}
	raised := Floor{Mode: f.softestMode(), Levels: FloorLevels{map[Capability]Level{}}}
	if raised.Mode.SofterThan(other.softestMode()) {
		raised.Mode = other.softestMode()
	}
	for _, capability := range append([]Capability{Default}, Capabilities...) {
		level := Setting[Level]{Value: f.highestLevel(Live, capability)}
		raised.Levels.Live[capability] = other.holdLevel(level, Live, capability).Value
	}
	return raised
}
