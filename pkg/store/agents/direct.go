package store

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
)

// The ends of an agent, as the journal has them.
const (
	AgentStopped EventType = "agent.stop"
	AgentPurged  EventType = "agent.purge"
)

// directable refuses an agent that can never act on a direction.
func (a *agentRow) directable() error {
	switch {
	case a.kind == Subagent && (a.ended || a.halt == snapshot.Stopped):
		return fmt.Errorf("subagent %s has ended; direct its session instead", a.Slug)
	case a.halt == snapshot.Stopped:
		return fmt.Errorf("agent %s is stopped; `relaybay spawn %s --resurrect PROMPT` brings it back", a.Slug, a.Slug)
	}
	return nil
}

// Sleep has an agent do nothing, from its next call until it is woken.
func (s *Session) Sleep(ctx context.Context, slug string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		if err := a.directable(); err != nil || a.halt == snapshot.Asleep {
			return err
		}
		return t.setHalt(a, snapshot.Asleep, "put it to sleep")
	})
}

// Wake ends an agent's sleep; see runner.Wake, which also resumes a spawned one.
func (s *Session) Wake(ctx context.Context, slug string) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		if err := a.directable(); err != nil || a.halt == "" {
			return err
		}
		if err := t.setHalt(a, "", "woke it"); err != nil || a.kind != Spawned {
			return err
		}
		return t.queue(a, t.who.name, "You have been woken. Carry on with any work that is left.", false)
	})
}

func (t *tx) setHalt(a *agentRow, halt snapshot.Halt, summary string) error {
	t.publish = true
	return cmp.Or(t.exec("UPDATE agents SET halt = ? WHERE id = ?", string(halt), a.ID),
		t.note(a.ID, HistoryState, t.who.name, summary))
}

// Stop stops an agent and those below it, and gives their ids; see runner.Stop, which waits for their processes.
func (s *Session) Stop(ctx context.Context, slug string) (stopped []int64, err error) {
	_, err = s.changeAgent(ctx, access.AgentDelete, slug, func(t *tx, a *agentRow) (err error) {
		if stopped, err = t.stopAgents(a.subtree()); len(stopped) == 0 {
			return err
		}
		return cmp.Or(err, t.record(a.event(AgentStopped, t.who.name, "stopped agent "+a.Slug)))
	})
	return stopped, err
}

// stopAgents revokes the chosen agents' credentials, which is also what has their supervisors end their processes.
func (t *tx) stopAgents(chosen where) ([]int64, error) {
	chosen.add("a.halt <> 'stopped'")
	ids, err := t.agentIDs(chosen)
	t.publish = true
	for _, id := range ids {
		err = cmp.Or(err, t.note(id, HistoryState, t.who.name, "stopped it"))
	}
	return ids, cmp.Or(err, t.forAgents(ids,
		"UPDATE agents SET halt = 'stopped' WHERE id",
		"DELETE FROM tokens WHERE agent_id",
		"DELETE FROM follow_ups WHERE claimed_at = 0 AND agent_id",
		"UPDATE approvals SET status = 'withdrawn' WHERE status IN ('waiting', 'approved') AND agent_id"))
}

func (t *tx) agentIDs(chosen where) ([]int64, error) {
	return collect(t, "SELECT a.id FROM agents a WHERE a.slug IS NOT NULL AND "+chosen.String(), chosen.args,
		func(id *int64) []any { return []any{id} })
}

// forAgents runs statements that each end in the column that holds an agent's id.
func (t *tx) forAgents(ids []int64, statements ...string) (err error) {
	for _, statement := range statements {
		err = cmp.Or(err, t.exec(statement+" IN (SELECT value FROM json_each(?))", toJSON(ids)))
	}
	return err
}

// Purge deletes a stopped agent, those below it and their history, and gives their number.
// Their live actions stay in the journal, with the purge.
func (s *Session) Purge(ctx context.Context, slug string) (int, error) {
	var ids []int64
	err := s.write(ctx, func(t *tx) error {
		a, err := t.agentFor(access.AgentPurge, slug)
		if err != nil {
			return err
		}
		going := a.subtree()
		going.add("a.halt <> 'stopped' AND NOT a.ended")
		if unstopped, err := t.agentIDs(going); err != nil || len(unstopped) > 0 {
			return cmp.Or(err, fmt.Errorf("only a stopped tree can be purged; run `relaybay agent stop %s` first", a.Slug))
		}
		if ids, err = t.agentIDs(a.subtree()); err != nil {
			return err
		}
		var own where
		own.add(`journal.stream IN (SELECT id FROM journal_streams WHERE type IN (?, ?, ?, ?))
			AND journal.agent_id IN (SELECT value FROM json_each(?))`, AgentSpawned, AgentChanged, AgentStopped,
			SteeringBlocked, toJSON(ids))
		_, err = t.deleteEvents(own)
		t.publish = true
		return cmp.Or(err, t.record(a.event(AgentPurged, t.who.name, "purged agent "+a.Slug)), t.forAgents(ids,
			"DELETE FROM history WHERE agent_id", "DELETE FROM tasks WHERE agent_id", "DELETE FROM follow_ups WHERE agent_id",
			"DELETE FROM approvals WHERE agent_id", "DELETE FROM tokens WHERE agent_id",
			"UPDATE agents SET slug = NULL, halt = 'stopped', session = '', launch_session = '', dir = '', pull_request = '' WHERE id"))
	})
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		_ = os.Remove(s.store.RunLock(id).Path()) // only a spawned agent has one
	}
	return len(ids), nil
}
