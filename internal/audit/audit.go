// Package audit judges the calls in coding agents' own transcripts, to show what they have already done to live.
// It changes nothing and sends nothing, and its memory does not grow with the transcripts.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/node"
	"relaybay/pkg/home"
)

// DefaultSpan is how far back an audit looks. Most clients keep their transcripts about as long.
const DefaultSpan = 30 * 24 * time.Hour

// Audit is one pass over this machine's transcripts.
type Audit struct {
	Since time.Time

	home     home.Dir
	noMap    bool
	sources  []source
	problems []string
	// These count as the work goes on, for Progress.
	calls, finished atomic.Int64
}

type source struct {
	client.Transcript
	client string
}

// New finds every client's transcripts that may hold calls made since a moment.
func New(ctx context.Context, dir home.Dir, since time.Time) (*Audit, error) {
	machine, err := client.ThisMachine("")
	if err != nil {
		return nil, err
	}
	snap, err := node.ReadSnapshot(ctx, dir)
	if err != nil {
		return nil, err
	}
	snap.Close()
	a := &Audit{Since: since, home: dir, noMap: snap.Empty}
	for _, adapter := range adapters.All() {
		transcripts, err := adapter.Transcripts(machine, since)
		if err != nil {
			a.problems = append(a.problems, fmt.Sprintf("some of %s's transcripts cannot be found: %v", adapters.Title(adapter), err))
		}
		for _, transcript := range transcripts {
			a.sources = append(a.sources, source{transcript, adapter.Name()})
		}
	}
	slices.SortFunc(a.sources, func(x, y source) int { return cmp.Or(x.Modified.Compare(y.Modified), cmp.Compare(x.Path, y.Path)) })
	return a, nil
}

// Progress says how far an audit has come.
type Progress struct{ Transcripts, Finished, Calls int }

// Progress may be called while the audit runs.
func (a *Audit) Progress() Progress {
	return Progress{len(a.sources), int(a.finished.Load()), int(a.calls.Load())}
}

// maxWorkers keeps an audit from taking over a large machine.
const maxWorkers = 8

// Run judges every call, and hands found each one worth reporting, transcript by transcript from the oldest.
func (a *Audit) Run(ctx context.Context, found func(*Finding) error) (*Summary, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	summary := newSummary(a)
	// Transcripts are judged side by side and taken in order, so that the same transcripts give the same report.
	started := make(chan *replay, min(runtime.GOMAXPROCS(0), maxWorkers))
	go func() {
		defer close(started)
		for _, source := range a.sources {
			r := newReplay(a, source)
			select {
			case started <- r:
				go r.run(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
	for r := range started {
		for finding := range r.findings {
			if !summary.count(finding) {
				continue
			}
			if err := found(finding); err != nil {
				return nil, err
			}
		}
		if r.fatal != nil {
			return nil, r.fatal
		}
		summary.addTranscript(r)
		a.finished.Add(1)
	}
	summary.finish()
	return summary, ctx.Err()
}
