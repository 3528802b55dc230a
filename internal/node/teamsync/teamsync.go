// Package teamsync is a joined machine's sync process. It waits on the server for changes and publishes them, sends the spool,
// resumes the team's spawned agents, and reports how the machine stands. The hook starts it, and it ends once the machine is idle.
package teamsync

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/node/membership"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// UsualIdle is how long the process outlives the hook's last call.
const UsualIdle = 30 * time.Minute

const (
	// glance is how often the spool and the agents are looked at, which costs a few system calls.
	glance = 100 * time.Millisecond
	// A failed exchange is tried again after a pause that doubles from firstPause to longestPause.
	firstPause   = 100 * time.Millisecond
	longestPause = 10 * time.Second
	// quickRetries is how long an outage is met with pauses of at most a second, since most are a restart.
	quickRetries = time.Minute
	// catchUpPatience keeps a dead connection from holding up the first look at the server.
	catchUpPatience = 5 * time.Second
)

// Process is one run of the sync process.
type Process struct {
	Node *node.Node
	Idle time.Duration
	// CaughtUp is called once, when the first look at the server has succeeded or failed.
	CaughtUp func()

	team   *node.Team
	latest atomic.Pointer[outline]
}

// outline is what the process's loops need of the last feed.
type outline struct {
	// mapsTag changes with the maps and the policy.
	mapsTag string
	slugs   []string
	spawned []store.SpawnedAgent
}

func (p *Process) feed() outline { return *p.latest.Load() }

func (p *Process) readFeed() {
	feed, _ := p.team.Feed() // one that cannot be read is empty, and is fetched anew
	latest := outline{mapsTag: feed.MapsTag(), spawned: feed.Own.Spawned}
	for _, project := range feed.Maps.Projects {
		latest.slugs = append(latest.slugs, project.Slug)
	}
	p.latest.Store(&latest)
}

// Run syncs until the machine is idle or leaves, or the context ends. It returns at once if another process is doing so.
func (p *Process) Run(ctx context.Context) (err error) {
	if p.team, err = p.Node.Team(); p.team == nil {
		return err
	}
	lock := membership.SyncLock(p.Node.Home())
	// A hook that only asks whether the lock is held holds it for a moment too.
	waiting, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	if taken, _ := lock.TryLockContext(waiting, 5*time.Millisecond); !taken {
		return nil
	}
	defer lock.Close()
	p.catchUp(ctx)
	p.CaughtUp()
	p.readFeed()

	ctx, stop := context.WithCancel(ctx)
	var loops sync.WaitGroup
	defer loops.Wait()
	defer stop()
	loops.Go(func() { repeat(ctx, 0, p.follow) })
	loops.Go(func() { repeat(ctx, glance, p.send) })
	loops.Go(func() { repeat(ctx, glance, p.agentKeeper()) })
	loops.Go(func() { repeat(ctx, time.Second, (&reporter{node: p.Node, team: p.team, feed: p.feed}).report) })
	p.awaitEnd(ctx)
	return nil
}

func (p *Process) catchUp(ctx context.Context) {
	_ = p.Node.Republish(ctx) // a process that was killed may have saved a feed and got no further
	ctx, cancel := context.WithTimeout(ctx, catchUpPatience)
	defer cancel()
	p.team.NoteContact(p.team.Fetch(ctx, false))
}

// follow waits for one change.
func (p *Process) follow(ctx context.Context) error {
	defer p.readFeed()
	// After a failure the server is not asked to wait, so that the machine learns at once that it is back.
	wait := p.team.Warning() == ""
	err := p.team.Fetch(ctx, wait)
	if ctx.Err() == nil {
		p.team.NoteContact(err)
	}
	if err == nil && !wait {
		sleep(ctx, glance) // a contact that cannot be saved must not make this a busy loop
	}
	return err
}

func (p *Process) send(ctx context.Context) error {
	if !spool.Waiting(p.Node.Home()) && len(p.team.Unsent()) == 0 {
		return nil
	}
	return p.team.Flush(ctx)
}

// awaitEnd returns when the process is no longer needed. A spawned agent needs it, since a follow-up can come at any time.
func (p *Process) awaitEnd(ctx context.Context) {
	program, _ := os.Executable()
	installed, _ := os.Stat(program)
	for started := time.Now(); sleep(ctx, 5*glance); {
		if errors.Is(p.team.Current(), node.ErrLeft) {
			return
		}
		if now, err := os.Stat(program); installed != nil && (err != nil || !os.SameFile(installed, now)) {
			return // relaybay has been upgraded or removed, and the hook's next call starts the new one
		}
		idle := time.Since(started) > p.Idle && time.Since(p.Node.LastHookCall()) > p.Idle
		needed := len(p.feed().spawned) > 0 || len(p.team.Unsent()) > 0
		if idle && (!needed || membership.ReadContact(p.Node.Home()).Refused) {
			return
		}
	}
}

// repeat does work until the context ends, with a pause after each time, and a growing one after a failure.
func repeat(ctx context.Context, pause time.Duration, work func(context.Context) error) {
	var failingSince time.Time
	for retry := firstPause; ctx.Err() == nil; {
		if work(ctx) == nil {
			failingSince, retry = time.Time{}, firstPause
			sleep(ctx, pause)
			continue
		}
		if failingSince.IsZero() {
			failingSince = time.Now()
		}
		sleep(ctx, retry/2+rand.N(retry/2)) // machines that lost the server together do not come back together
		if retry = min(2*retry, longestPause); time.Since(failingSince) < quickRetries {
			retry = min(retry, time.Second)
		}
	}
}

// sleep reports whether the context has not ended.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}
