package policy

import (
	"slices"
	"strings"
	"time"
)

// Policy is one layer of settings: policy.toml, or a project's [policy].
type Policy struct {
	Guard   Guard                         `toml:"guard,omitempty" json:"guard,omitzero"`
	Levels  map[Kind]map[Capability]Level `toml:"levels,omitempty" json:"levels,omitempty"`
	Rules   []Rule                        `toml:"rule,omitempty" json:"rule,omitempty"`
	Secrets Secrets                       `toml:"secrets,omitempty" json:"secrets,omitzero"`
	Floor   Floor                         `toml:"floor,omitempty" json:"floor,omitzero"`
	Notify  Notify                        `toml:"notify,omitempty" json:"notify,omitzero"`
}

// Guard holds the settings of the hook.
type Guard struct {
	Mode           Mode     `toml:"mode,omitempty" json:"mode,omitempty"`
	ConfirmDestroy *bool    `toml:"confirm_destroy,omitempty" json:"confirm_destroy,omitempty"`
	PresumeLive    *bool    `toml:"presume_live,omitempty" json:"presume_live,omitempty"`
	ProtectSecrets *bool    `toml:"protect_secrets,omitempty" json:"protect_secrets,omitempty"`
	DisableRules   []string `toml:"disable_rules,omitempty" json:"disable_rules,omitempty"`
	Approval       Approval `toml:"approval,omitempty" json:"approval,omitempty"`
}

// switches lists the settings that are on unless a layer turns them off.
func (g *Guard) switches() []**bool {
	return []**bool{&g.ConfirmDestroy, &g.PresumeLive, &g.ProtectSecrets}
}

// Secrets adds, disables and excuses secret detectors.
type Secrets struct {
	Detectors []Detector `toml:"detector,omitempty" json:"detector,omitempty"`
	// Disable holds ids of detectors.
	Disable []string `toml:"disable,omitempty" json:"disable,omitempty"`
	// Excuse holds regular expressions for values that only look like secrets.
	Excuse []string `toml:"excuse,omitempty" json:"excuse,omitempty"`
}

// Detector is an owner's regular expression for a kind of secret.
type Detector struct {
	ID      string `toml:"id" json:"id"`
	Pattern string `toml:"pattern" json:"pattern"`
}

// Layer names where an effective value was set.
type Layer string

// The layers, earliest first. A later one wins.
const (
	LayerBuiltIn     Layer = "built-in"
	LayerGlobal      Layer = "policy.toml"
	LayerProject     Layer = "project policy"
	LayerEnvironment Layer = "environment level"
	LayerCapability  Layer = "environment levels"
	LayerFloor       Layer = "floor"
	LayerUnlock      Layer = "unlock"
)

// Setting is an effective value and the layer that it comes from.
type Setting[T comparable] struct {
	Value T     `json:"value"`
	Layer Layer `json:"layer"`
}

func (s *Setting[T]) override(value T, layer Layer) {
	var unset T
	if value != unset {
		*s = Setting[T]{value, layer}
	}
}

// Layers is the stack of policies that holds for one project.
type Layers struct {
	Global, Project Policy
	// Person is whose agent is judged, where that is known. See NeedsSecondPerson.
	Person string
}

// own gives what counts of the project's policy.
func (l Layers) own() Policy { return l.Project.under(l.Global) }

// Mode gives the effective mode.
func (l Layers) Mode() Setting[Mode] {
	mode := Setting[Mode]{ModeAsk, LayerBuiltIn}
	mode.override(l.Global.Guard.Mode, LayerGlobal)
	mode.override(l.Project.Guard.Mode, LayerProject)
	return l.Global.Floor.holdMode(mode)
}

// ConfirmDestroy reports whether destruction is asked about in warn mode.
func (l Layers) ConfirmDestroy() Setting[bool] {
	return switchedOn(l.Global.Guard.ConfirmDestroy, l.own().Guard.ConfirmDestroy)
}

// PresumeLive reports whether a change is asked about when its target is on no map and is named like live.
func (l Layers) PresumeLive() Setting[bool] {
	return switchedOn(l.Global.Guard.PresumeLive, l.own().Guard.PresumeLive)
}

// switchedOn gives the effective value of one of Guard.switches.
func switchedOn(global, project *bool) Setting[bool] {
	if project != nil {
		return Setting[bool]{*project, LayerProject}
	}
	if global != nil {
		return Setting[bool]{*global, LayerGlobal}
	}
	return Setting[bool]{true, LayerBuiltIn}
}

// KindLevel gives the level that environments of a kind have unless they set their own.
func (l Layers) KindLevel(kind Kind, capability Capability) Setting[Level] {
	return l.Global.Floor.holdLevel(l.chosenKindLevel(kind, capability), kind, capability)
}

func (l Layers) chosenKindLevel(kind Kind, capability Capability) Setting[Level] {
	level := Setting[Level]{LevelFull, LayerBuiltIn}
	if kind == Live {
		level.Value = LevelRead
	}
	level.override(l.Global.Levels[kind][Default], LayerGlobal)
	level.override(l.Global.Levels[kind][capability], LayerGlobal)
	level.override(l.Project.Levels[kind][Default], LayerProject)
	level.override(l.Project.Levels[kind][capability], LayerProject)
	return level
}

// Level gives an environment's effective level for a capability at a moment.
func (l Layers) Level(env *Environment, capability Capability, now time.Time) Setting[Level] {
	return l.Global.Floor.holdLevel(l.chosenLevel(env, capability, now), env.Kind, capability)
}

// chosenLevel is Level before the floor has had its say.
func (l Layers) chosenLevel(env *Environment, capability Capability, now time.Time) Setting[Level] {
	level := l.chosenKindLevel(env.Kind, capability)
	level.override(env.Level, LayerEnvironment)
	level.override(env.Levels[capability], LayerCapability)
	for _, unlock := range env.Unlocks {
		if l.Person != "" && unlock.By == l.Person && l.NeedsSecondPerson(env.Kind) {
			continue
		}
		if unlock.HoldsAt(now) && (unlock.Capability == Default || unlock.Capability == capability) {
			level.override(LevelFull, LayerUnlock)
		}
	}
	return level
}

// Rules gives the owner's rules in force. A project's rule replaces a global one with the same id.
func (l Layers) Rules() []Rule {
	own := l.own()
	rules := slices.DeleteFunc(slices.Clone(l.Global.Rules), func(global Rule) bool { return own.hasRule(global.ID) })
	return slices.DeleteFunc(append(rules, own.Rules...), func(r Rule) bool { return l.Disables(r.ID) })
}

// Disables reports whether a rule is switched off. "kubectl" covers "kubectl.delete".
func (l Layers) Disables(ruleID string) bool {
	covers := func(id string) bool { return ruleID == id || strings.HasPrefix(ruleID, id+".") }
	return slices.ContainsFunc(l.Global.Guard.DisableRules, covers) ||
		slices.ContainsFunc(l.own().Guard.DisableRules, covers)
}

// Secrets gives the detector settings of both layers together.
func (l Layers) Secrets() Secrets {
	global, own := l.Global.Secrets, l.Project.Secrets
	return Secrets{
		Detectors: slices.Concat(global.Detectors, own.Detectors),
		Disable:   slices.Concat(global.Disable, own.Disable),
		Excuse:    slices.Concat(global.Excuse, own.Excuse),
	}
}
