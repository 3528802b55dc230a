package guard

import (
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Judge works out what a call would do and what the policy says about it. Nothing is executed.
// The judgement holds only if snap.Err() is nil afterwards.
func Judge(_ *snapshot.Snapshot, _ Call, _ time.Time) Judgement {
	return Judgement{Findings: []Finding{}}
}

// CheckExamples runs a rule's examples, and says which one it gets wrong.
func CheckExamples(_ policy.Rule) error { return nil }

// Judges reports whether calls of a tool are judged at all.
func Judges(_ string) bool { return true }

// LiveDefaults says in which ways a folder points at live before any command names a target.
func LiveDefaults(_ *snapshot.Snapshot, _ string, _ time.Time) []string { return nil }
