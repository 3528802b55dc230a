package agents

import (
	"cmp"
	"time"

	"relaybay/pkg/spool"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/txn"
)

// intake is a batch of events being taken in.
type intake struct {
	*tx
	actions *journal.Batch
	sources map[agentKey]source
	// firstEnd is the earliest time at which the batch says that an agent ended.
	firstEnd time.Time
}

// TakeIn journals the hook's events, and follows what they say of agents. It needs no caller,
// and passes over an event that it cannot use.
func TakeIn(in *txn.Tx, events []spool.Event) error { return TakeInAll(in, []Sent{{Events: events}}) }

// Sent is events, and the machine that they come from.
type Sent struct {
	From   txn.Origin
	Events []spool.Event
}

// TakeInAll is TakeIn for several machines, whose rows are written together.
func TakeInAll(in *txn.Tx, all []Sent) error {
	t := &intake{tx: &tx{in}, actions: journal.NewBatch()}
	for _, sent := range all {
		t.From, t.actions.From, t.sources = sent.From, sent.From, map[agentKey]source{}
		for i := range sent.Events {
			if err := t.take(&sent.Events[i]); err != nil {
				return err
			}
		}
	}
	if err := t.actions.Record(in); err != nil || t.firstEnd.IsZero() {
		return err
	}
	return t.pruneEnded(t.firstEnd)
}

func (t *intake) take(event *spool.Event) error {
	detail := event.AgentDetail()
	switch event.Type {
	case spool.Ran, spool.Failed:
		t.actions.End(event.Session, event.ToolUseID, journal.Outcome(event.Type))
		return t.withdrawAnswered(event, detail)
	case spool.Gap:
		t.actions.Add(journal.FromGap(event))
		return nil
	case spool.Claimed:
		return t.settleClaim(detail.Claim, event.At)
	case spool.LiveAction, spool.Started, spool.Ended, spool.ApprovalAsked, spool.PullRequestOpened:
	default:
		return nil
	}
	from, err := t.sourceOf(event, detail)
	switch agent := from.agent; {
	case err != nil:
		return err
	case event.Type == spool.LiveAction:
		action := journal.FromSpool(event)
		if agent != nil {
			action.AgentID, action.Agent, action.Task = agent.ID, agent.Slug, from.task
		}
		t.actions.Add(action)
		return nil
	case agent == nil:
		return nil
	case event.Type == spool.Started:
		return t.started(agent, event, detail)
	case event.Type == spool.Ended:
		return t.ended(agent, cmp.Or(event.At, t.Now))
	case event.Type == spool.ApprovalAsked:
		return t.askApproval(from, event, detail)
	}
	if err := t.Exec("UPDATE agents SET pull_request = ? WHERE id = ?", detail.PullRequest, from.session.ID); err != nil {
		return err
	}
	return t.note(from.session.ID, HistoryState, "", "opened "+detail.PullRequest)
}

// ended notes that a client has gone. A spawned agent outlives its client: only its subagents end with that.
func (t *intake) ended(a *agentRow, at time.Time) error {
	if t.firstEnd.IsZero() || at.Before(t.firstEnd) {
		t.firstEnd = at
	}
	approved, err := t.Exists(`SELECT 1 FROM approvals v JOIN agents a ON a.id = v.agent_id
		WHERE v.status = 'approved' AND v.ends_at > ? AND a.top_id = ?`, t.Now.UnixMilli(), a.top)
	if err != nil {
		return err
	}
	t.Publish = t.Publish || approved // which now passes to the next session
	return t.Exec(`UPDATE agents SET ended = TRUE, ended_at = ?3 WHERE top_id = ?2
		AND (id = ?1 AND kind <> 'spawned' OR parent_id = ?1 AND kind = 'subagent')`, a.ID, a.top, at.UnixMilli())
}
