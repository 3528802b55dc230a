package agents

import (
	"cmp"
	"context"
	"slices"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// HistoryKind says what an entry of an agent's history is.
type HistoryKind string

// The kinds of entry.
const (
	HistoryPrompt    HistoryKind = "prompt"
	HistoryFollowUp  HistoryKind = "follow-up"
	HistoryDelivered HistoryKind = "delivered" // a follow-up has reached the agent
	HistoryBlocked   HistoryKind = "blocked"   // steering that its policy refused
	HistoryState     HistoryKind = "state"
	HistoryOutput    HistoryKind = "output"
	HistoryTool      HistoryKind = "tool"
	HistoryError     HistoryKind = "error"
)

// An agent's history keeps its newest entries, each cut to a size.
const (
	MaxHistory      = 2000
	maxHistoryEntry = 8 << 10
)

// HistoryEntry is something that an agent was told, said or did.
type HistoryEntry struct {
	ID   int64       `json:"id"`
	At   time.Time   `json:"at"`
	Kind HistoryKind `json:"kind"`
	By   string      `json:"by,omitempty"`
	Text string      `json:"text"`
}

// History gives the last entries of an agent's history, oldest first. A limit of 0 gives all that are kept.
func (s Session) History(ctx context.Context, slug string, limit int) (entries []HistoryEntry, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		a, err := t.agentFor(access.AgentRead, slug)
		if err != nil {
			return err
		}
		entries, err = sqldb.Collect(t, "SELECT id, at, kind, author, text FROM history WHERE agent_id = ? ORDER BY id DESC LIMIT ?",
			[]any{a.ID, sqldb.OrAll(limit)}, func(e *HistoryEntry) []any { return []any{&e.ID, sqldb.Time(&e.At), &e.Kind, &e.By, &e.Text} })
		if err != nil {
			return err
		}
		return txn.WithoutHiddenSenders(t.Tx, entries, func(e *HistoryEntry) *string { return &e.By })
	})
	slices.Reverse(entries)
	return entries, err
}

// note adds to an agent's history. The text must already be free of secrets.
func (t *tx) note(agent int64, kind HistoryKind, by, text string) error {
	return t.addHistory(agent, HistoryEntry{Kind: kind, By: by, Text: text})
}

func (t *tx) addHistory(agent int64, entries ...HistoryEntry) error {
	rows := make([][]any, len(entries))
	for i, e := range entries {
		rows[i] = []any{agent, cmp.Or(e.At, t.Now).UnixMilli(), e.Kind, e.By, txn.Cut(e.Text, maxHistoryEntry)}
	}
	if err := t.ExecRows("INSERT INTO history (agent_id, at, kind, author, text) VALUES (?, ?, ?, ?, ?)", rows); err != nil {
		return err
	}
	return t.Exec(`DELETE FROM history WHERE agent_id = ?1
		AND id <= (SELECT id FROM history WHERE agent_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`, agent, MaxHistory)
}
