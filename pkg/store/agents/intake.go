package agents

import (
	"relaybay/pkg/spool"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/txn"
)

// intake is a batch of events being taken in.
type intake struct {
	*tx
	actions *journal.Batch
	sources map[agentKey]source
}

// TakeIn journals the hook's events, and follows what they say of agents. It needs no caller,
// and passes over an event that it cannot use.
func TakeIn(in *txn.Tx, events []spool.Event) error {
	t := &intake{&tx{in}, journal.NewBatch(), map[agentKey]source{}}
	for i := range events {
		if err := t.take(&events[i]); err != nil {
			return err
		}
	}
	return t.actions.Record(in)
}

func (t *intake) take(event *spool.Event) error {
	detail := event.AgentDetail()
	switch event.Type {
	case spool.Ran, spool.Failed:
		t.actions.End(event.Session, event.ToolUseID, journal.Outcome(event.Type))
		return t.withdrawAnswered(event, detail)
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
		return t.ended(agent)
	case event.Type == spool.ApprovalAsked:
		return t.askApproval(from, event, detail)
	}
	if err := t.Exec("UPDATE agents SET pull_request = ? WHERE id = ?", detail.PullRequest, from.session.ID); err != nil {
		return err
	}
	return t.note(from.session.ID, HistoryState, "", "opened "+detail.PullRequest)
}

// ended notes that a client has gone. A spawned agent outlives its client: only its subagents end with that.
func (t *tx) ended(a *agentRow) error {
	approved, err := t.Exists(`SELECT 1 FROM approvals v JOIN agents a ON a.id = v.agent_id
		WHERE v.status = 'approved' AND v.ends_at > ? AND a.top_id = ?`, t.Now.UnixMilli(), a.top)
	if err != nil {
		return err
	}
	t.Publish = t.Publish || approved // which now passes to the next session
	return t.Exec(`UPDATE agents SET ended = TRUE WHERE top_id = ?2
		AND (id = ?1 AND kind <> 'spawned' OR parent_id = ?1 AND kind = 'subagent')`, a.ID, a.top)
}
