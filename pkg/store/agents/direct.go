package agents

import (
	"cmp"
	"context"
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// The ends of an agent, as the journal has them.
const (
	AgentStopped journal.EventType = "agent.stop"
	AgentPurged  journal.EventType = "agent.purge"
)

// directable refuses an agent that can never act on a direction.
func (a *agentRow) directable() error {
	switch {
	case a.kind == Subagent && (a.ended || a.halt == snapshot.Stopped):
		return fmt.Errorf("subagent %s has ended; direct its session instead", a.Slug)
	case a.halt == snapshot.Stopped:
		return txn.Advise(fmt.Errorf("agent %s is stopped", a.Slug), "`relaybay spawn %s --resurrect PROMPT` brings it back", a.Slug)
	}
	return nil
}

// Sleep has an agent do nothing, from its next call until it is woken.
func (s Session) Sleep(ctx context.Context, slug string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		if err := a.directable(); err != nil || a.halt == snapshot.Asleep {
			return err
		}
		return t.setHalt(a, snapshot.Asleep, "put it to sleep")
	})
}

// Wake ends an agent's sleep; see runner.Wake, which also resumes a spawned one.
func (s Session) Wake(ctx context.Context, slug string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		if err := a.directable(); err != nil || a.halt == "" {
			return err
		}
		if err := t.setHalt(a, "", "woke it"); err != nil || a.kind != Spawned {
			return err
		}
		return t.queue(a, t.Who.Name, "You have been woken. Carry on with any work that is left.", false)
	})
}

func (t *tx) setHalt(a *agentRow, halt snapshot.Halt, summary string) error {
	t.Publish = true
	if err := t.Exec("UPDATE agents SET halt = ? WHERE id = ?", string(halt), a.ID); err != nil {
		return err
	}
	return t.note(a.ID, HistoryState, t.Who.Name, summary)
}

// Stop stops an agent and those below it, and gives their ids; see runner.Stop, which waits for their processes.
func (s Session) Stop(ctx context.Context, slug string) (stopped []int64, err error) {
	_, err = s.changeAgent(ctx, access.AgentDelete, slug, func(t *tx, a *agentRow) (err error) {
		if stopped, err = t.stopAgents(a.subtree()); err != nil || len(stopped) == 0 {
			return err
		}
		return journal.Record(t.Tx, a.event(AgentStopped, t.Who.Name, "stopped agent "+a.Slug))
	})
	return stopped, err
}

// StopOwnedBy stops the agents of an account.
func StopOwnedBy(t *txn.Tx, account int64) error {
	var owned sqldb.Where
	owned.Add("a.owner_id = ?", account)
	_, err := (&tx{t}).stopAgents(owned)
	return err
}

// stopAgents revokes the chosen agents' credentials, which is also what has their supervisors end their processes.
func (t *tx) stopAgents(chosen sqldb.Where) ([]int64, error) {
	chosen.Add("a.halt <> 'stopped'")
	ids, err := t.agentIDs(chosen)
	if err != nil {
		return nil, err
	}
	t.Publish = true
	for _, id := range ids {
		if err := t.note(id, HistoryState, t.Who.Name, "stopped it"); err != nil {
			return nil, err
		}
	}
	return ids, t.forAgents(ids,
		"UPDATE agents SET halt = 'stopped' WHERE id",
		"DELETE FROM tokens WHERE agent_id",
		"DELETE FROM follow_ups WHERE claimed_at = 0 AND agent_id",
		"UPDATE approvals SET status = 'withdrawn' WHERE status IN ('waiting', 'approved') AND agent_id")
}

func (t *tx) agentIDs(chosen sqldb.Where) ([]int64, error) {
	return sqldb.Column[int64](t, "SELECT a.id FROM agents a WHERE a.slug IS NOT NULL AND "+chosen.String()+" ORDER BY a.id", chosen.Args...)
}

// forAgents runs statements that each end in the column that holds an agent's id.
func (t *tx) forAgents(ids []int64, statements ...string) error {
	for _, statement := range statements {
		if err := t.Exec(statement+" = ANY(?)", ids); err != nil {
			return err
		}
	}
	return nil
}

// Purge deletes a stopped agent, those below it and their history, and gives their ids.
// Their live actions stay in the journal, with the purge.
func (s Session) Purge(ctx context.Context, slug string) (ids []int64, err error) {
	err = s.write(ctx, func(t *tx) error {
		a, err := t.agentFor(access.AgentPurge, slug)
		if err != nil {
			return err
		}
		going := a.subtree()
		going.Add("a.halt <> 'stopped' AND NOT a.ended")
		if unstopped, err := t.agentIDs(going); err != nil || len(unstopped) > 0 {
			return cmp.Or(err, fmt.Errorf("only a stopped tree can be purged; stop %s first", a.Slug))
		}
		if ids, err = t.agentIDs(a.subtree()); err != nil {
			return err
		}
		var own sqldb.Where
		own.Add(`journal.stream IN (SELECT id FROM journal_streams WHERE type IN (?, ?, ?, ?))
			AND journal.agent_id = ANY(?)`, AgentSpawned, AgentChanged, AgentStopped,
			SteeringBlocked, ids)
		t.Publish = true
		if _, err := journal.Delete(t.Tx, own); err != nil {
			return err
		}
		if err := journal.Record(t.Tx, a.event(AgentPurged, t.Who.Name, "purged agent "+a.Slug)); err != nil {
			return err
		}
		return t.forAgents(ids,
			"DELETE FROM history WHERE agent_id", "DELETE FROM tasks WHERE agent_id", "DELETE FROM follow_ups WHERE agent_id",
			"DELETE FROM approvals WHERE agent_id", "DELETE FROM tokens WHERE agent_id",
			"UPDATE agents SET slug = NULL, halt = 'stopped', session = '', launch_session = '', dir = '', pull_request = '' WHERE id")
	})
	return ids, err
}
