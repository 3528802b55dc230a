package store

import (
	"cmp"
	"context"

	"relaybay/pkg/spool"
)

// TakeInSpool moves what the hook has spooled into the journal, exactly once. Reads of the journal do it themselves.
func (s *Store) TakeInSpool(ctx context.Context) error {
	return spool.Drain(s.home, func(batch string, events []spool.Event) error {
		return s.write(ctx, func(t *tx) error {
			fresh, err := t.change("INSERT INTO spool_batches VALUES (?, ?) ON CONFLICT DO NOTHING", batch, t.now.UnixMilli())
			if err != nil || fresh == 0 {
				return err
			}
			for i := range events {
				if err := t.takeEvent(&events[i]); err != nil {
					return err
				}
			}
			// A batch's id matters only until its file is gone, which is the next intake at the latest.
			return cmp.Or(t.forgetClaims(), t.exec("DELETE FROM spool_batches WHERE taken_at < ?", t.now.AddDate(0, -1, 0).UnixMilli()))
		})
	})
}

// takeEvent takes in one event of the spool. It has no caller, and must not fail on an event that it cannot use.
func (t *tx) takeEvent(event *spool.Event) error {
	detail := event.AgentDetail()
	switch event.Type {
	case spool.Ran, spool.Failed:
		return t.recordOutcome(event)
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
		action := liveAction(event)
		if agent != nil {
			action.AgentID, action.Agent, action.Task = agent.ID, agent.Slug, from.task
		}
		return t.record(action)
	case agent == nil:
		return nil
	case event.Type == spool.Started:
		return t.started(agent, event, detail)
	case event.Type == spool.Ended:
		// A spawned agent outlives its client: only its subagents end with that.
		return t.exec(`UPDATE agents SET ended = TRUE WHERE top_id = ?2
			AND (id = ?1 AND kind <> 'spawned' OR parent_id = ?1 AND kind = 'subagent')`, agent.ID, agent.top)
	case event.Type == spool.ApprovalAsked:
		return t.askApproval(from, event, detail)
	}
	return cmp.Or(t.exec("UPDATE agents SET pull_request = ? WHERE id = ?", detail.PullRequest, from.session.ID),
		t.note(from.session.ID, HistoryState, "", "opened "+detail.PullRequest))
}
