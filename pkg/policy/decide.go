package policy

import "time"

// Decision is a verdict and the settings behind it.
type Decision struct {
	Verdict Verdict        `json:"verdict"`
	Level   Setting[Level] `json:"level"`
	Mode    Setting[Mode]  `json:"mode"`
}

// Decide turns one effect on one environment into a verdict.
func (l Layers) Decide(env *Environment, capability Capability, effect Effect, now time.Time) Decision {
	d := Decision{Level: l.Level(env, capability, now), Mode: l.Mode()}
	level, mode := d.Level.Value, d.Mode.Value
	switch {
	case mode == ModeOff, effect == NoEffect, level == LevelFull, level == LevelRead && effect == Read:
		d.Verdict = Pass
	case level == LevelAsk, mode == ModeAsk:
		d.Verdict = Ask
	case mode == ModeBlock:
		d.Verdict = Deny
	case effect == Destroy && l.ConfirmDestroy().Value:
		d.Verdict = Ask // a warning arrives only after the call has run
	default:
		d.Verdict = Warn
	}
	return d
}
