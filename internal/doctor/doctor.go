// Package doctor proves that the guard is on, by running what is installed, and says how to mend what is not.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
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
	Root    string
	Machine client.Machine
}

type exam struct {
	Subject
	Report
	// adapter and client are the coding agent being looked at, and what its settings hold.
	adapter adapters.Adapter
	client  *client.Inspection
	// project is the one that samples are taken from. It is nil when none is registered.
	project *store.Project
}

const reinstall = "run `relaybay install`"

// Examine runs every check. It changes nothing and journals nothing.
func Examine(ctx context.Context, subject Subject) (*Report, error) {
	e := &exam{Subject: subject}
	if err := e.checkMaps(ctx); err != nil {
		return nil, err
	}
	for _, e.adapter = range adapters.Present(e.Machine) {
		e.client = e.adapter.Inspect(e.Machine)
		if hook := e.checkSettings(); hook != nil {
			if err := e.checkHook(ctx, hook); err != nil {
				return nil, err
			}
		}
		e.checkServer(ctx)
		e.checkLastCall()
	}
	e.LastCall = e.Session.Node.LastHookCall()
	e.InForce = !slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Status == Failed })
	return &e.Report, nil
}

func (e *exam) add(name string, status Status, fix, format string, args ...any) {
	e.Checks = append(e.Checks, Check{name, status, fmt.Sprintf(format, args...), fix})
}

func (e *exam) checkLastCall() {
	title, last := adapters.Title(e.adapter), e.Session.Node.Home().LastCall(e.adapter.Name())
	if last.IsZero() {
		e.add("last call", Note, "start a new "+title+" session, then run `relaybay doctor` again", "%s has not called the hook yet", title)
		return
	}
	e.add("last call", OK, "", "%s last called the hook at %s", title, last.Local().Format("2006-01-02 15:04"))
}
