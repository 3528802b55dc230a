// Package doctor proves that the guard is on, by running what is installed, and says how to mend what is not.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"relaybay/internal/client/claude"
	"relaybay/internal/node"
	"relaybay/pkg/store"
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

// Check is one finding. A warning or a failure always has its fix.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the outcome of an examination.
type Report struct {
	InForce bool    `json:"in_force"`
	Checks  []Check `json:"checks"`
	// Sample is a call that the installed hook was shown, and did not let pass.
	Sample   *Sample   `json:"sample,omitempty"`
	LastCall time.Time `json:"last_call,omitzero"`
}

// Subject is what is examined.
type Subject struct {
	Session *node.Session
	// Root is the top of the checkout that the person is in.
	Root string
	User claude.Scope
}

type exam struct {
	Subject
	Report
	client *claude.InForce
	// project is the one that samples are taken from. It is nil when none is registered.
	project *store.Project
}

const reinstall = "run `relaybay install`"

// Examine runs every check. It changes nothing and journals nothing.
func Examine(ctx context.Context, subject Subject) (*Report, error) {
	e := &exam{Subject: subject, client: claude.Inspect(subject.User, subject.Root)}
	if err := e.checkMaps(ctx); err != nil {
		return nil, err
	}
	if hook := e.checkSettings(); hook != nil {
		if err := e.checkHook(ctx, hook); err != nil {
			return nil, err
		}
	}
	e.checkServer(ctx)
	e.checkLastCall()
	e.InForce = !slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Status == Failed })
	return &e.Report, nil
}

func (e *exam) add(name string, status Status, fix, format string, args ...any) {
	e.Checks = append(e.Checks, Check{name, status, fmt.Sprintf(format, args...), fix})
}

func (e *exam) checkLastCall() {
	e.LastCall = e.Session.Node.LastHookCall()
	if e.LastCall.IsZero() {
		e.add("last call", Note, "start a new Claude Code session, then run `relaybay doctor` again",
			"Claude Code has not called the hook yet")
		return
	}
	e.add("last call", OK, "", "Claude Code last called the hook at %s", e.LastCall.Local().Format("2006-01-02 15:04"))
}
