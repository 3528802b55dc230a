// Package status keeps each checkout's doctor.Report at hand. Examining one reads all its files,
// which is too slow for a page that is asked for every few seconds.
package status

import (
	"context"
	"sync"
	"time"

	"relaybay/internal/doctor"
)

const (
	// A report is made again when it is this old, or for a large checkout, when it is restFactor times as old as it took.
	maxAge     = 10 * time.Second
	restFactor = 20
)

// Board holds reports. Its zero value is ready.
type Board struct {
	mu    sync.Mutex
	exams map[string]*exam
	// working has the checkouts examined one at a time.
	working sync.Mutex
}

type exam struct {
	basis string
	done  chan struct{}
	// report is the previous exam's, if that had the same basis, until done is closed.
	report *doctor.Report
	// alarm is the last report that was not in force, which stands until a newer one says otherwise.
	alarm   *doctor.Report
	expires time.Time
}

// Report gives the latest report on a subject's folder, or nil if there is none by the time the context ends.
// The basis sums up what else the caller knows it to depend on: a report with another basis never says that all is well.
func (b *Board) Report(ctx context.Context, subject doctor.Subject, basis string) *doctor.Report {
	current, report := b.start(context.WithoutCancel(ctx), subject, basis)
	if report != nil {
		return report
	}
	select {
	case <-current.done:
		return current.report
	case <-ctx.Done():
		return current.alarm
	}
}

// start begins an exam if one is due.
func (b *Board) start(ctx context.Context, subject doctor.Subject, basis string) (*exam, *doctor.Report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	last, next := b.exams[subject.Dir], &exam{basis: basis, done: make(chan struct{})}
	if last != nil && last.basis == basis {
		if last.expires.IsZero() || time.Now().Before(last.expires) {
			return last, last.report
		}
		if time.Since(last.expires) < maxAge { // or no page has been open, and it may be days old
			next.report = last.report
		}
	}
	if last != nil && last.report == nil {
		next.alarm = last.alarm
	} else if last != nil && !last.report.InForce {
		next.alarm = last.report
	}
	if b.exams == nil {
		b.exams = map[string]*exam{}
	}
	b.exams[subject.Dir] = next
	go b.examine(ctx, subject, next)
	return next, next.report
}

func (b *Board) examine(ctx context.Context, subject doctor.Subject, e *exam) {
	defer close(e.done)
	b.working.Lock()
	defer b.working.Unlock()
	began := time.Now()
	report := doctor.Examine(ctx, subject)
	b.mu.Lock()
	defer b.mu.Unlock()
	e.report, e.expires = report, time.Now().Add(max(maxAge, restFactor*time.Since(began)))
}
