package policy

import (
	"cmp"
	"slices"
)

// Floor is what no later layer goes below. Only policy.toml or a team's policy has one, and only an unlock passes it.
type Floor struct {
	Mode   Mode        `toml:"mode,omitempty" json:"mode,omitempty"`
	Levels FloorLevels `toml:"levels,omitempty" json:"levels,omitzero"`
}

// FloorLevels holds the highest level that a live environment can have, for Default or for a capability.
type FloorLevels struct {
	Live map[Capability]Level `toml:"live,omitempty" json:"live,omitempty"`
}

// IsSet reports whether there is a floor at all.
func (f Floor) IsSet() bool { return f.Mode != "" || len(f.Levels.Live) > 0 }

// softestMode is empty with no floor. A floor of levels alone still keeps the guard on, or it would hold nothing.
func (f Floor) softestMode() Mode {
	if f.Mode == "" && f.IsSet() {
		return ModeWarn
	}
	return f.Mode
}

// highestLevel is LevelFull where the floor says nothing.
func (f Floor) highestLevel(kind Kind, capability Capability) Level {
	if kind != Live {
		return LevelFull
	}
	return cmp.Or(f.Levels.Live[capability], f.Levels.Live[Default], LevelFull)
}

func (f Floor) holdMode(mode Setting[Mode]) Setting[Mode] {
	if softest := f.softestMode(); mode.Value.SofterThan(softest) {
		return Setting[Mode]{softest, LayerFloor}
	}
	return mode
}

func (f Floor) holdLevel(level Setting[Level], kind Kind, capability Capability) Setting[Level] {
	if highest := f.highestLevel(kind, capability); level.Layer != LayerUnlock && level.Value.LooserThan(highest) {
		return Setting[Level]{highest, LayerFloor}
	}
	return level
}

// SofterThan reports whether m lets more through than other. Nothing is softer than the empty mode.
func (m Mode) SofterThan(other Mode) bool { return slices.Index(Modes, m) < slices.Index(Modes, other) }

// under gives what counts of a later layer. Beneath a floor it cannot excuse a call from its level by any other way:
// it disables no rule, replaces none of the earlier layer's, declares nothing a read, and turns no switch off.
func (p Policy) under(earlier Policy) Policy {
	if !earlier.Floor.IsSet() {
		return p
	}
	p.Guard.DisableRules = nil
	for _, toggle := range p.Guard.switches() {
		if *toggle != nil && !**toggle {
			*toggle = nil
		}
	}
	p.Rules = slices.DeleteFunc(slices.Clone(p.Rules), func(rule Rule) bool {
		return rule.Effect == Read && !rule.Reveals || earlier.hasRule(rule.ID)
	})
	return p
}

func (p Policy) hasRule(id string) bool {
	return slices.ContainsFunc(p.Rules, func(rule Rule) bool { return rule.ID == id })
}
