// Package hook answers Claude Code's hook events. It reads the snapshot and appends to the spool,
// and links no database, MCP, CLI or web code, since it is started for every tool call.
package hook

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

// deadline is well under the client's timeout, because a hook that times out lets the call run.
const deadline = 4 * time.Second

// ProbeSession is the session id of `relaybay doctor`, whose sample calls are judged but leave no trace.
const ProbeSession = "relaybay-doctor"

// request is one event being answered.
type request struct {
	input
	directed
	home  home.Dir
	snap  *snapshot.Snapshot
	now   time.Time
	reply reply
	// events are appended to the spool once the reply is settled.
	events []spool.Event
}

// Main answers the event on standard input. It always leaves exit status 0,
// since to Claude Code any other means something else than the reply says.
func Main() {
	reserveStack(false)
	var answered sync.Once
	watchdog := time.AfterFunc(deadline, func() {
		answered.Do(func() {
			late := cannotJudge(fmt.Errorf("it took longer than the limit of %v", deadline))
			late.write(os.Stdout, preToolUse)
		})
		os.Exit(0)
	})
	defer watchdog.Stop()

	r := &request{now: time.Now()}
	if err := r.answer(); err != nil && (r.Event == "" || r.Event == preToolUse && r.isJudged()) {
		r.Event, r.reply = preToolUse, cannotJudge(err)
	} else if err == nil && r.snap != nil {
		r.deliver()
	}
	answered.Do(func() { r.reply.write(os.Stdout, r.Event) })
	r.record()
}

func cannotJudge(cause error) reply {
	return reply{verdict: policy.Ask, reason: fmt.Sprintf(
		"relaybay cannot judge this call: %v. Check that it is safe for live before allowing it; "+
			"`relaybay doctor` finds faults in the set-up.", cause)}
}

func (r *request) answer() (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = errors.New("the hook failed inside") // the panic's text could quote the command
		}
	}()
	var unreadable error
	r.input, unreadable = readInput(os.Stdin)
	if r.home, err = home.Find(); err != nil {
		return err
	}
	if r.Dir == "" {
		r.Dir, _ = os.Getwd()
	}
	return r.withSnapshot(func() error {
		r.reply, r.events = reply{}, nil
		if unreadable != nil && !r.snap.Empty {
			return unreadable
		}
		if r.direct() || r.snap.Empty && r.agent == nil {
			return nil
		}
		switch r.Event {
		case preToolUse:
			return r.guardCall()
		case postToolUse, postToolUseFailure:
			r.noteOutcome()
		case sessionStart, subagentStart:
			r.brief()
		}
		return nil
	})
}
