package audit

import (
	"context"
	"sync"
	"time"

	"relaybay/pkg/home"
)

// Background keeps the latest audit of each span for a caller that asks again and again, as a page does. Its zero value is ready.
type Background struct {
	mutex sync.Mutex
	jobs  map[time.Duration]*Job
}

// Job is an audit that may still be running. Report and Err are set once Done is closed.
type Job struct {
	Started  time.Time
	Progress func() Progress
	Done     <-chan struct{}
	Report   *Report
	Err      error
}

// Job gives the latest audit of a span, and starts one if there is none. With renew, one that has ended is started again.
func (b *Background) Job(ctx context.Context, dir home.Dir, span time.Duration, limit int, renew bool) (*Job, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if last := b.jobs[span]; last != nil && (!renew || !last.Ended()) {
		return last, nil
	}
	pass, err := New(ctx, dir, time.Now().Add(-span))
	if err != nil {
		return nil, err
	}
	done := make(chan struct{})
	job := &Job{Started: time.Now(), Progress: pass.Progress, Done: done}
	go func() {
		defer close(done)
		job.Report, job.Err = pass.Report(context.WithoutCancel(ctx), limit)
	}()
	if b.jobs == nil {
		b.jobs = map[time.Duration]*Job{}
	}
	b.jobs[span] = job
	return job, nil
}

// Ended reports whether Done is closed.
func (j *Job) Ended() bool {
	select {
	case <-j.Done:
		return true
	default:
		return false
	}
}
