package journal

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"time"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Record adds events to the journal, in a few trips to the database however many they are.
// Their text must already be free of secrets.
func Record(in *txn.Tx, events ...*Event) error {
	t := &tx{in}
	streams, err := t.streamsOf(events)
	if err != nil {
		return err
	}
	rows, counts := make([][]any, len(events)), dayCounts{}
	for i, e := range events {
		t.stamp(e)
		at := cmp.Or(e.At, t.Now)
		rows[i] = []any{streams[e.stream()], at.UnixMilli(), e.Project, e.AgentID, e.Agent, e.Session, e.Subagent, e.ToolUseID,
			string(e.Outcome), e.Client, e.Person, e.Machine, e.Reveals, e.body()}
		if e.Type == LiveAction {
			counts.add(e.Project, e.AgentID, at, e.Verdict, 1)
		}
	}
	ids, err := t.InsertRows(`INSERT INTO journal (stream, at, project, agent_id, agent, session, subagent, tool_use_id, outcome, client,
		person, machine, reveals, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, rows)
	if err != nil {
		return err
	}
	if err := t.index(ids, events); err != nil {
		return err
	}
	for i, e := range events {
		if err := t.announce(e, ids[i]); err != nil {
			return err
		}
	}
	return t.saveCounts(counts)
}

// body gives what of an event has no column.
func (e *Event) body() string {
	body := *e
	body.ID, body.At, body.Type, body.Project, body.Environment, body.Verdict, body.Effect = 0, time.Time{}, "", "", "", "", ""
	body.Author, body.ToolUseID, body.Outcome, body.Client = txn.Author{}, "", "", ""
	body.Person, body.Machine = "", ""
	return sqldb.ToJSON(&body)
}

// streamKey is one combination of the values that the journal is filtered by.
type streamKey struct {
	project, environment string
	kind                 EventType
	verdict, effect      string
}

func (e *Event) stream() streamKey {
	return streamKey{e.Project, e.Environment, e.Type, e.Verdict, e.Effect}
}

// streamsOf gives the ids of the events' streams, and adds those that are new.
func (t *tx) streamsOf(events []*Event) (map[streamKey]int64, error) {
	ids := map[streamKey]int64{}
	if len(events) == 0 {
		return ids, nil
	}
	projects, environments := map[string]bool{}, map[string]bool{}
	for _, e := range events {
		projects[e.Project], environments[e.Environment] = true, true
	}
	err := t.Each("SELECT id, project, environment, type, verdict, effect FROM journal_streams WHERE project = ANY(?) AND environment = ANY(?)",
		[]any{slices.Collect(maps.Keys(projects)), slices.Collect(maps.Keys(environments))}, func(rows *sql.Rows) error {
			var id int64
			var key streamKey
			err := rows.Scan(&id, &key.project, &key.environment, &key.kind, &key.verdict, &key.effect)
			ids[key] = id
			return err
		})
	for i := 0; i < len(events) && err == nil; i++ {
		if key := events[i].stream(); ids[key] == 0 {
			// The update changes nothing. It gives the id of a stream whose name the database had to spell differently.
			ids[key], err = t.Insert(`INSERT INTO journal_streams (project, environment, type, verdict, effect) VALUES (?, ?, ?, ?, ?)
				ON CONFLICT (project, environment, type, verdict, effect) DO UPDATE SET type = excluded.type`,
				key.project, key.environment, key.kind, key.verdict, key.effect)
		}
	}
	return ids, err
}

// Batch gathers the hook's reports, to be recorded together.
type Batch struct {
	// From is the machine that the next reports come from.
	From txn.Origin

	events []*Event
	// waiting holds the batch's own calls that have no outcome yet.
	waiting map[call][]*Event
	// ended holds the tool use ids of calls that may have been recorded earlier.
	ended map[ending][]string
}

type (
	call   struct{ machine, session, toolUseID string }
	ending struct {
		machine, session string
		outcome          Outcome
	}
)

// NewBatch starts a batch.
func NewBatch() *Batch { return &Batch{waiting: map[call][]*Event{}, ended: map[ending][]string{}} }

// Add adds an event.
func (b *Batch) Add(e *Event) {
	e.Person, e.Machine = b.From.Person, b.From.Name
	b.events = append(b.events, e)
	if key := (call{e.Machine, e.Session, e.ToolUseID}); e.Outcome == NotRun {
		b.waiting[key] = append(b.waiting[key], e)
	}
}

// End notes what became of a call, in this batch or an earlier one.
func (b *Batch) End(session, toolUseID string, outcome Outcome) {
	key, end := call{b.From.Name, session, toolUseID}, ending{b.From.Name, session, outcome}
	if len(b.waiting[key]) == 0 {
		b.ended[end] = append(b.ended[end], toolUseID)
	}
	for _, e := range b.waiting[key] {
		e.Outcome = outcome
	}
	delete(b.waiting, key)
}

// Record writes the batch to the journal.
func (b *Batch) Record(t *txn.Tx) error {
	for end, toolUseIDs := range b.ended {
		if err := t.Exec("UPDATE journal SET outcome = ? WHERE tool_use_id = ANY(?) AND session = ? AND machine = ? AND outcome = 'not run'",
			string(end.outcome), toolUseIDs, end.session, end.machine); err != nil {
			return err
		}
	}
	return Record(t, b.events...)
}
