package audit

import (
	"context"
	"fmt"

	"relaybay/internal/client"
	"relaybay/internal/client/protocols"
	"relaybay/internal/node"
	"relaybay/pkg/guard"
	"relaybay/pkg/snapshot"
)

// replay is the audit of one transcript. Its results may be read once findings is closed.
type replay struct {
	audit    *Audit
	source   source
	findings chan *Finding

	calls, unreadable int
	// unread is why the transcript could not be read, and fatal why no call can be judged.
	unread, fatal error

	// snap is its own, since a snapshot is not safe for concurrent use.
	snap    *snapshot.Snapshot
	written written
	// today sees the disk and the variables as they are now, and blind only what the transcript shows.
	today, blind guard.Host
}

// findingsAhead is how far a transcript may be judged ahead of the one that is being reported.
const findingsAhead = 1024

func newReplay(a *Audit, source source) *replay {
	r := &replay{audit: a, source: source, findings: make(chan *Finding, findingsAhead), today: protocols.Host()}
	r.blind = r.today
	r.today.Files = asWritten{&todaysFiles{disk: r.today.Files}, &r.written}
	r.blind.Files = asWritten{noFiles{}, &r.written}
	r.blind.Environ = func() []string { return nil }
	r.blind.Env = func(name string) (string, bool) {
		if name == "HOME" || name == "USERPROFILE" || name == client.HomeVariable {
			return r.today.Env(name)
		}
		return "", false
	}
	return r
}

func (r *replay) run(ctx context.Context) {
	defer close(r.findings)
	if r.snap, r.fatal = node.ReadSnapshot(ctx, r.audit.home); r.fatal != nil {
		return
	}
	defer r.snap.Close()
	r.unreadable, r.unread = r.source.Read(func(call *client.PastCall) bool {
		defer r.written.note(call)
		if call.At.Before(r.audit.Since) {
			return true
		}
		r.calls++
		r.audit.calls.Add(1)
		if finding := r.judge(call); finding != nil {
			select {
			case r.findings <- finding:
			case <-ctx.Done():
			}
		}
		return ctx.Err() == nil
	})
	if err := r.snap.Err(); err != nil {
		r.fatal = fmt.Errorf("%w; `relaybay doctor` has it rebuilt", err)
	}
}
