package audit

import (
	"context"
	"fmt"
	"hash/fnv"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/protocols"
	"relaybay/internal/node"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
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

// judge gives nil for a call that is not worth reporting.
func (r *replay) judge(call *client.PastCall) *Finding {
	judgement := guard.Judge(r.snap, call.Action, r.today, policy.AfterEveryUnlock())
	finding := findingOf(&judgement, call)
	printed := r.secretInOutput(call)
	if finding == (Finding{}) && printed == nil {
		return nil
	}
	route := ""
	if gravest := gravestOf(&judgement); finding != (Finding{}) {
		blind := guard.Judge(r.snap, call.Action, r.blind, policy.AfterEveryUnlock())
		other := findingOf(&blind, call)
		other.PrintedSecret = other.PrintedSecret || finding.PrintedSecret && printed != nil
		finding.RestsOnTodaysFiles = other != finding && (printed == nil || finding.ReachedLive || finding.Unmapped != "")
		route = gravest.Route
	} else {
		finding.Project, finding.Environment, finding.Effect = printed.Project, printed.Environment, policy.Read
		route = "its output holds a password for " + printed.Name
	}
	finding.PrintedSecret = finding.PrintedSecret || printed != nil
	// Whatever is kept is copied, or it would keep the transcript's whole line.
	finding.At, finding.Client, finding.Outcome, finding.Route = call.At, r.source.client, call.Outcome, route
	finding.Session, finding.Subagent = strings.Clone(call.Session), strings.Clone(call.Subagent)
	finding.Folder, finding.Tool = strings.Clone(call.Action.Dir), strings.Clone(call.Action.Tool)
	finding.Command = strings.Clone(guard.Masked(r.snap, finding.Project, judgement.Subject))
	finding.Unmapped = strings.Clone(finding.Unmapped)
	finding.identity = identityOf(call, judgement.Subject)
	return &finding
}

// findingOf gives what a judgement says of a call, or the zero Finding if that is nothing of note.
func findingOf(judgement *guard.Judgement, call *client.PastCall) Finding {
	gravest := gravestOf(judgement)
	if gravest == nil {
		return Finding{}
	}
	finding := Finding{
		Project: gravest.Project, Environment: gravest.Environment, Effect: gravest.Effect,
		Verdict: judgement.Verdict, WouldStop: judgement.Verdict >= policy.Ask,
	}
	ran := call.Outcome != client.Blocked
	for _, f := range judgement.Findings {
		switch {
		case f.Unmapped != "" && gravest.Unmapped != "":
			finding.Unmapped = gravest.Unmapped
		case f.Unmapped != "" && !gravest.Unapplied:
			finding.Unmapped = f.Unmapped
		case f.Kind == policy.Live && f.Unmapped == "":
			finding.ReachedLive = ran
		}
	}
	if !finding.ReachedLive && !finding.WouldStop && finding.Unmapped == "" && !finding.PrintedSecret {
		return Finding{}
	}
	return finding
}

// gravestOf gives the finding that stops the call or else does most to live, or nil.
func gravestOf(judgement *guard.Judgement) *guard.Finding {
	for i := range judgement.Findings { // they come strictest first, then gravest
		if f := &judgement.Findings[i]; f.Verdict >= policy.Ask || f.Kind == policy.Live || f.Unmapped != "" {
			return f
		}
	}
	return nil
}

func identityOf(call *client.PastCall, subject string) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, call.At.UnixNano(), call.ID, "\x00", subject) // a hash never fails to write
	return hash.Sum64()
}
