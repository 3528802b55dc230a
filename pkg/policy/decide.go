package policy

import "time"

// Decision is a verdict and the settings behind it.
type Decision struct {
	Verdict Verdict        `json:"verdict"`
	Level   Setting[Level] `json:"level"`
	Mode    Setting[Mode]  `json:"mode"`
	// SecondPerson says that the verdict is an ask which the agent's own person cannot answer.
	SecondPerson bool `json:"second_person,omitempty"`
}

// Decide turns one effect on one environment into a verdict.
func (l Layers) Decide(env *Environment, capability Capability, effect Effect, now time.Time) Decision {
	d := Decision{Level: l.Level(env, capability, now), Mode: l.Mode()}
	d.Verdict = l.verdict(d.Level.Value, d.Mode.Value, effect)
	// The level ask asks about reads too, and a floor of read must not take that away.
	if chosen := l.chosenLevel(env, capability, now); l.verdict(chosen.Value, d.Mode.Value, effect) > d.Verdict {
		d.Level, d.Verdict = chosen, l.verdict(chosen.Value, d.Mode.Value, effect)
	}
	d.SecondPerson = d.Verdict == Ask && l.NeedsSecondPerson(env.Kind)
	return d
}

func (l Layers) verdict(level Level, mode Mode, effect Effect) Verdict {
	switch {
	case mode == ModeOff, effect == NoEffect, level == LevelFull, level == LevelRead && effect == Read:
		return Pass
	case level == LevelAsk, mode == ModeAsk:
		return Ask
	case mode == ModeBlock:
		return Deny
	case effect == Destroy && l.ConfirmDestroy().Value:
		return Ask // a warning arrives only after the call has run
	}
	return Warn
}
