// Package hook answers the events of a coding agent's client, whichever it is: an adapter decodes the event and words
// the reply. It reads the snapshot and appends to the spool, and links no database, MCP, CLI or web code,
// since it is started for every tool call.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/protocols"
	"relaybay/pkg/guard"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
)

// deadline is well under the client's timeout, because a hook that times out lets the call run.
const deadline = 4 * time.Second

// ProbeSession is the session id of `relaybay doctor`, whose sample calls are judged but leave no trace.
const ProbeSession = "relaybay-doctor"

// input is an event, and the protocol in which to answer it.
type input struct {
	client.Event
	protocol client.Protocol
}

// request is one event being answered.
type request struct {
	input
	directed
	home  home.Dir
	snap  *snapshot.Snapshot
	now   time.Time
	reply client.Reply
	// events are appended to the spool once the reply is settled, and pending waits there for the call's end.
	events  []spool.Event
	pending spool.Pending
	// beforeFiling is the reply as it was before it told of a request in the Inbox.
	beforeFiling *client.Reply
}

// Main answers the event on standard input, from the client of this name if there is one. It always leaves exit
// status 0, since to a client any other means something else than the reply says.
func Main(clientName string) {
	var answered sync.Once
	var decoded atomic.Pointer[input]
	watchdog := time.AfterFunc(deadline, func() {
		answered.Do(func() {
			in := decoded.Load()
			if in == nil {
				in = unreadInput(clientName)
			}
			if in.Kind == client.BeforeCall {
				in.write(cannotJudge(fmt.Errorf("it took longer than the limit of %v", deadline)))
			}
		})
		os.Exit(0)
	})
	defer watchdog.Stop()
	defer time.AfterFunc(time.Millisecond, collectLess).Stop()

	r := &request{input: *unreadInput(clientName), now: time.Now()}
	err := surviving(func() error {
		payload, unreadable := client.ReadPayload(os.Stdin)
		if unreadable == nil {
			protocol := protocols.For(clientName, payload)
			in := &input{protocol.Decode(payload), protocol}
			decoded.Store(in)
			r.input = *in
		}
		return r.answer(unreadable)
	})
	switch {
	case err != nil && r.Kind == client.BeforeCall && (decoded.Load() == nil || r.Action.Kind != guard.Unjudged):
		r.reply = cannotJudge(err)
	case err == nil && r.snap != nil:
		r.deliver()
	}
	r.record()
	if r.Kind == client.SessionStart {
		r.tellStatus()
	}
	answered.Do(func() { r.write(r.reply) })
}

// collectLess puts off the first collection of garbage from 4 MB to 8, which few calls reach. A quick call is spared setting that.
func collectLess() { debug.SetGCPercent(200) }

// unreadInput stands for an event that has not been read, and so may be a call.
func unreadInput(clientName string) *input {
	return &input{client.Event{Kind: client.BeforeCall}, protocols.For(clientName, nil)}
}

func (in *input) write(reply client.Reply) {
	if reply.Verdict == policy.Warn {
		reply.Verdict = policy.Pass // a warning is no decision
	}
	if reply != (client.Reply{}) {
		if output := in.protocol.Encode(&in.Event, &reply); output != nil {
			_ = json.NewEncoder(os.Stdout).Encode(output) // with standard output gone there is nobody to tell
		}
	}
}

func cannotJudge(cause error) client.Reply {
	return client.Reply{Verdict: policy.Ask, Reason: fmt.Sprintf(
		"relaybay cannot judge this call: %v. Check that it is safe for live before allowing it; "+
			"`relaybay doctor` finds faults in the set-up.", cause)}
}

func surviving(work func() error) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = errors.New("the hook failed inside") // the panic's text could quote the command
		}
	}()
	return work()
}

func (r *request) answer(unreadable error) (err error) {
	if r.home, err = home.Find(); err != nil {
		return err
	}
	return r.withSnapshot(func() error {
		r.reply, r.events, r.pending, r.beforeFiling = client.Reply{}, nil, spool.Pending{}, nil
		if unreadable != nil && !r.snap.Empty {
			return unreadable
		}
		if r.direct() {
			return nil
		}
		switch r.Kind {
		case client.BeforeCall:
			r.guardCall()
		case client.AfterCall:
			r.noteOutcome()
		case client.SessionStart, client.SubagentStart:
			r.brief()
		case client.SettingsChange:
			r.guardSettings()
		default:
		}
		return nil
	})
}

func (r *request) tellAgent(text string) { r.reply.ToAgent = joined(r.reply.ToAgent, "\n\n", text) }

func (r *request) tellPerson(text string) { r.reply.ToPerson = joined(r.reply.ToPerson, "\n", text) }

func joined(first, between, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + between + second
}
