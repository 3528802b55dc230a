package hook

import (
	"relaybay/pkg/guard"
	"relaybay/pkg/spool"
)

// direct runs first on every event. It reports whether it has settled the reply, so that the call is not judged.
func (r *request) direct() bool { return false }

// bind holds a judgement to the agent's roles and approvals, before it is answered and journalled.
func (r *request) bind(_ *guard.Judgement) {}

// attribute names the agent and its task in an event.
func (r *request) attribute(_ *spool.Event) {}
