package agents

import (
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// endedLife is how long an agent is kept after it has ended, if nothing else refers to it.
const endedLife = 30 * 24 * time.Hour

// forgettable holds for an agent a that nothing would miss. Rows of the journal and the Inbox need their agent's Access,
// and a session that is resumed must meet any halt or role again. Without those it is simply registered anew.
const forgettable = `(a.slug IS NULL OR a.kind <> 'spawned' AND a.halt = '' AND a.github_role = '' AND a.role = ?)
	AND NOT EXISTS (SELECT 1 FROM agents below WHERE below.top_id = a.top_id AND below.parent_id = a.id)
	AND NOT EXISTS (SELECT 1 FROM journal WHERE agent_id = a.id) AND NOT EXISTS (SELECT 1 FROM proposals WHERE agent_id = a.id)
	AND NOT EXISTS (SELECT 1 FROM approvals WHERE agent_id = a.id) AND NOT EXISTS (SELECT 1 FROM tokens WHERE agent_id = a.id)`

// pruneEnded deletes the agents that have come of age since it last looked, or that are reported late to have ended at firstEnd.
func (t *tx) pruneEnded(firstEnd time.Time) error {
	var from int64
	if err := t.Row("SELECT agents_pruned_to FROM store_state").Scan(&from); err != nil {
		return err
	}
	until := t.Now.Add(-endedLife).UnixMilli()
	var aged sqldb.Where
	aged.Add("a.ended AND a.ended_at >= ? AND a.ended_at < ?", min(from, firstEnd.UnixMilli()), until)
	if err := t.forget(aged); err != nil {
		return err
	}
	return t.Exec("UPDATE store_state SET agents_pruned_to = ?", until)
}

// Prune deletes what a prune of the journal up to a moment has left of agents: those that had ended by then,
// and those that began before it and never reported an end, as after a crash.
func Prune(in *txn.Tx, before time.Time) error {
	t := &tx{in}
	if err := t.Exec("DELETE FROM approvals WHERE asked_at < ? AND ends_at < ?", min(before.UnixMilli(), t.waitingSince()), t.Now.UnixMilli()); err != nil {
		return err
	}
	var old sqldb.Where
	old.Add("a.ended AND a.ended_at < ? OR NOT a.ended AND a.created_at < ?", before.UnixMilli(), min(before.UnixMilli(), t.Now.Add(-endedLife).UnixMilli()))
	return t.forget(old)
}

// forget deletes those of the chosen agents that are forgettable, from the leaves of each tree up.
func (t *tx) forget(chosen sqldb.Where) error {
	chosen.Add(forgettable, access.RoleAgent)
	for {
		ids, err := sqldb.Column[int64](t, "SELECT a.id FROM agents a WHERE "+chosen.String(), chosen.Args...)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := t.forAgents(ids, "DELETE FROM history WHERE agent_id", "DELETE FROM tasks WHERE agent_id",
			"DELETE FROM follow_ups WHERE agent_id", "DELETE FROM agent_people WHERE agent_id", "DELETE FROM agents WHERE id"); err != nil {
			return err
		}
	}
}
