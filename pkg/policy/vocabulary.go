// Package policy holds the environment map's types and the decision tables.
// It is pure: it reads no file, clock or database.
package policy

import (
	"fmt"
	"slices"
)

// Kind says what an environment is for.
type Kind string

// The kinds of environment.
const (
	Local Kind = "local"
	Test  Kind = "test"
	Live  Kind = "live"
)

// Kinds lists the kinds, least guarded first.
var Kinds = []Kind{Local, Test, Live}

// Level says what an agent may do unasked. The empty level defers to an earlier layer.
type Level string

// The levels.
const (
	LevelNone Level = "none"
	LevelRead Level = "read"
	LevelAsk  Level = "ask"
	LevelFull Level = "full"
)

// Levels lists the levels, strictest first.
var Levels = []Level{LevelNone, LevelRead, LevelAsk, LevelFull}

// LooserThan reports whether l lets an agent do more than other.
func (l Level) LooserThan(other Level) bool {
	return slices.Index(Levels, l) > slices.Index(Levels, other)
}

// Capability is a way of reaching an environment.
type Capability string

// The capabilities. Default stands for a call that uses none of the five, such as a plain HTTP request,
// and is the key that sets all of them in a policy's table of levels.
const (
	Default     Capability = "default"
	CapSignIn   Capability = "sign_in"
	CapSSH      Capability = "ssh"
	CapKubectl  Capability = "kubectl"
	CapDatabase Capability = "database"
	CapDeploy   Capability = "deploy"
)

// Capabilities lists the five capabilities, without Default.
var Capabilities = []Capability{CapSignIn, CapSSH, CapKubectl, CapDatabase, CapDeploy}

// Mode says what a violation gets. The empty mode defers to an earlier layer.
type Mode string

// The modes.
const (
	ModeOff   Mode = "off"
	ModeWarn  Mode = "warn"
	ModeAsk   Mode = "ask"
	ModeBlock Mode = "block"
)

// Modes lists the modes, loosest first.
var Modes = []Mode{ModeOff, ModeWarn, ModeAsk, ModeBlock}

// Effect is what a call does to its target. Effects are ordered, so the gravest is the maximum.
type Effect int

// The effects. NoEffect means that the call does not connect at all.
const (
	NoEffect Effect = iota
	Read
	Write
	Unknown
	Destroy
	Tamper
)

// EffectNames holds each effect's name at its value.
var EffectNames = []string{"none", "read", "write", "unknown", "destroy", "tamper"}

func (e Effect) String() string { return EffectNames[e] }

// MarshalText gives the effect's name.
func (e Effect) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads an effect's name.
func (e *Effect) UnmarshalText(text []byte) error { return byName(e, "effect", EffectNames, text) }

// Verdict is the guard's answer. Verdicts are ordered, so the strictest is the maximum.
type Verdict int

// The verdicts. Pass prints nothing: "allow" would skip Claude Code's own prompt.
const (
	Pass Verdict = iota
	Warn
	Ask
	Deny
)

// VerdictNames holds each verdict's name at its value.
var VerdictNames = []string{"pass", "warn", "ask", "deny"}

func (v Verdict) String() string { return VerdictNames[v] }

// MarshalText gives the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(text []byte) error { return byName(v, "verdict", VerdictNames, text) }

func byName[T ~int](into *T, what string, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("unknown %s %q: use one of %v", what, text, names)
	}
	*into = T(i)
	return nil
}
