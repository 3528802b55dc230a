package doctor

import (
	"slices"
	"time"
)

// Status says how a check came out.
type Status string

// The statuses. Only Failed means that the guard is not in force.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// topic is which of the report's questions a check answers.
type topic int

const (
	upkeep topic = iota
	hookOn
	liveCovered
)

// Check is one finding. A warning or a failure always has its fix.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`

	topic topic
	// notice is what a starting session says of it, where that is not Detail or the check is no failure.
	notice string
}

// The names of the checks that are about a person's choices, and not about the set-up.
const (
	unmappedCheck = "unmapped"
	unlockCheck   = "unlock"
	levelCheck    = "level"
)

// AwaitsDecision reports whether the check is about something that a person has chosen, or has yet to.
func (c Check) AwaitsDecision() bool {
	return c.Name == unmappedCheck || c.Name == unlockCheck || c.Name == levelCheck
}

// Report is the status of a machine, or of one folder on it. It holds no secret.
type Report struct {
	At time.Time `json:"at"`
	// Folder is the top of the checkout that was examined, and Project the slug that it belongs to.
	Folder  string `json:"folder,omitempty"`
	Project string `json:"project,omitempty"`

	// HookOn says that every client on the machine runs a hook that works.
	HookOn bool `json:"hook_on"`
	// LiveCovered says that the hook would stop a change to all that is known to be live.
	LiveCovered bool `json:"live_covered"`
	// InForce says that no check has failed.
	InForce bool `json:"in_force"`

	Checks []Check `json:"checks"`
	// Unmapped holds what looks live and is on no map, the project's own first.
	Unmapped []Target `json:"unmapped"`
	// Sample is a call that the installed hook was shown, and did not let pass.
	Sample   *Sample   `json:"sample,omitempty"`
	LastCall time.Time `json:"last_call,omitzero"`
	// Outdated says that Unmapped comes from an old discovery or from none, and that an exam with no hurry should follow.
	Outdated bool `json:"-"`
}

func (r *Report) conclude() {
	r.HookOn, r.LiveCovered, r.InForce = true, true, true
	for _, check := range r.Checks {
		if check.Status == Failed {
			r.HookOn, r.LiveCovered, r.InForce = r.HookOn && check.topic != hookOn, r.LiveCovered && check.topic != liveCovered, false
		}
	}
}

// Headline gives the status in a sentence.
func (r *Report) Headline() string {
	switch {
	case r.InForce:
		return "The guard is in force."
	case !r.HookOn:
		return "The guard is not in force."
	case !r.LiveCovered:
		return "The guard is not in force: the hook is on, but live is not covered."
	}
	return "The hook is on and live is covered for now, but relaybay needs mending."
}

// Faults gives the warnings and failures.
func (r *Report) Faults() []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Status == OK || c.Status == Note })
}

// maxNotices keeps a session's first message to a few lines.
const maxNotices = 5

// Notices gives what a person must hear when a session starts: each failure, and what waits for them. Mostly there is nothing.
func (r *Report) Notices() []string {
	var notices []string
	for _, check := range r.Checks {
		switch {
		case check.notice != "":
			notices = append(notices, check.notice+". To mend it, "+check.Fix+".")
		case check.Status == Failed:
			notices = append(notices, check.Detail+". To mend it, "+check.Fix+".")
		}
	}
	if len(notices) > maxNotices {
		return append(notices[:maxNotices], "there is more, which `relaybay doctor` lists.")
	}
	return notices
}
