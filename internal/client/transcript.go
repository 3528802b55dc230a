package client

import (
	"time"

	"relaybay/pkg/guard"
)

// Transcript is a client's own record of one or more sessions.
type Transcript struct {
	Path     string
	Size     int64
	Modified time.Time
	// Read hands over each judged call once, until yield returns false, and counts the records that it cannot read.
	// Its memory does not grow with the transcript, and different transcripts may be read at the same time.
	Read func(yield func(*PastCall) bool) (unreadable int, err error)
}

// Outcome says what became of a past call. It is empty where the transcript does not say.
type Outcome string

// The outcomes.
const (
	Ran     Outcome = "ran"
	Failed  Outcome = "failed"
	Blocked Outcome = "blocked"
)

// PastCall is a call that an agent has made.
type PastCall struct {
	At                time.Time
	Session, Subagent string
	ID                string
	Action            guard.Action
	Outcome           Outcome
	// Output is what the agent was shown. It is not masked.
	Output string
}

// OutcomeOf gives the outcome of a call that was refused, or else did or did not fail.
func OutcomeOf(refused, failed bool) Outcome {
	switch {
	case refused:
		return Blocked
	case failed:
		return Failed
	}
	return Ran
}
