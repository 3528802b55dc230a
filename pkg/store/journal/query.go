package journal

import (
	"fmt"
	"slices"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

const searchID = "journal_search.rowid"

// eventQuery chooses rows of the journal, by the index that reaches them soonest.
type eventQuery struct {
	sqldb.Where
	from, order string
}

func (q *eventQuery) selecting(columns string, limit int) string {
	return fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d", columns, q.from, q.String(), q.order, limit)
}

// chooseEvents gives the query for a page of the filter's events that the caller may see.
func (t *tx) chooseEvents(f Filter, limit int) (*eventQuery, error) {
	q := &eventQuery{from: "journal INDEXED BY journal_by_time", order: "journal.at DESC, journal.id DESC"}
	f.Project, f.Environment, f.Agent = txn.Plain(f.Project), txn.Plain(f.Environment), txn.Plain(f.Agent)
	if err := t.narrow(q, f); err != nil {
		return nil, err
	}
	alone, err := t.narrowToAgent(q, f.Agent)
	if err != nil {
		return nil, err
	}
	searched := f
	if !alone {
		searched.Agent = "" // the index knows only each row's own agent
	}
	indexed, err := t.searchIndex().match(q, searched)
	id := "journal.id"
	if indexed {
		id, q.from, q.order = searchID, "journal_search CROSS JOIN journal NOT INDEXED ON journal.id = "+searchID, searchID+" DESC"
	}
	switch {
	case f.AfterID != 0:
		q.order = id
		if !indexed {
			q.from = "journal NOT INDEXED"
		}
		q.Add(id+" > ?", f.AfterID)
	case f.BeforeID != 0 && indexed:
		q.Add(id+" < ?", f.BeforeID)
	case f.BeforeID != 0:
		q.Add("(journal.at, journal.id) < (SELECT at, id FROM journal previous WHERE id = ?)", f.BeforeID)
	}
	if err == nil && !indexed && f.AfterID == 0 && f.Agent == "" {
		err = t.passOverHidden(q, limit)
	}
	visible := t.VisibleRows("journal")
	q.Add(visible.String(), visible.Args...)
	return q, err
}

// narrow adds the filter's values and times.
func (t *tx) narrow(q *eventQuery, f Filter) error {
	streams := t.VisibleProjects("project")
	streams.Equal("project", f.Project)
	streams.Equal("lower(environment)", f.Environment)
	streams.Equal("type", string(f.Type))
	streams.Equal("verdict", f.Verdict)
	streams.Equal("effect", f.Effect)
	if !streams.Empty() {
		q.from = "journal INDEXED BY journal_by_stream"
		if err := t.among(&q.Where, "journal.stream", "SELECT id FROM journal_streams WHERE "+streams.String(), streams.Args); err != nil {
			return err
		}
	}
	q.Equal("journal.outcome", string(f.Outcome))
	q.Equal("journal.client", txn.Plain(f.Client))
	for _, by := range [][2]string{{"person", f.Person}, {"machine", f.Machine}} {
		if column, name := by[0], txn.Plain(by[1]); name != "" {
			q.from = "journal INDEXED BY journal_by_" + column
			q.Add("journal."+column+" = ? AND journal."+column+" <> ''", name) // the index leaves out rows that have none
		}
	}
	if f.Reveals {
		q.from = "journal INDEXED BY journal_revealing"
		q.Add("journal.reveals")
	}
	if !f.Since.IsZero() {
		q.Add("journal.at >= ?", f.Since.UnixMilli())
	}
	if !f.Until.IsZero() {
		q.Add("journal.at < ?", f.Until.UnixMilli())
	}
	return nil
}

// among requires a column to hold one of the ids that a query gives. They are fetched first: PostgreSQL can tell that
// given ids are rare, and goes to their rows by the index, but for a subquery it walks the whole journal.
func (t *tx) among(chosen *sqldb.Where, column, query string, args []any) error {
	ids, err := sqldb.Column[int64](t, query, args...)
	chosen.Add(column+" = ANY(?)", ids)
	return err
}

// narrowToAgent chooses the events of an agent and of those below it, and reports whether there are none below.
func (t *tx) narrowToAgent(q *eventQuery, slug string) (alone bool, err error) {
	if slug == "" {
		return true, nil
	}
	named := t.VisibleAgents()
	named.Add("a.slug = ?", slug)
	below, err := sqldb.Column[string](t, "SELECT below.slug FROM "+txn.AgentTables+` JOIN agents below ON below.top_id = a.top_id
		WHERE below.lineage LIKE a.lineage || '_%' AND below.slug IS NOT NULL AND `+named.String(), named.Args...)
	q.from = "journal INDEXED BY journal_by_slug"
	if len(below) == 0 {
		q.Equal("journal.agent", slug)
	} else {
		q.Add("journal.agent = ANY(?)", append(below, slug))
	}
	return len(below) == 0, err
}

// passOverHidden reads agent by agent where the newest rows are mostly hidden from the caller, as a teammate's are
// behind someone else's Private sessions. Filling the page would otherwise walk all that is hidden.
func (t *tx) passOverHidden(q *eventQuery, limit int) error {
	agents, visible := t.VisibleAgents(), t.VisibleRows("journal")
	if agents.Empty() {
		return nil
	}
	window := 4 * (limit + 1)
	var rows, seen int
	err := t.Row("SELECT count(*), count(*) FILTER (WHERE "+visible.String()+") FROM ("+
		q.selecting("journal.project, journal.agent_id", window)+") journal", slices.Concat(visible.Args, q.Args)...).Scan(&rows, &seen)
	if err != nil || rows < window || seen > limit {
		return err
	}
	q.from = "journal INDEXED BY journal_by_agent"
	return t.among(&q.Where, "journal.agent_id", "SELECT 0 UNION ALL SELECT a.id FROM "+txn.AgentTables+" WHERE "+agents.String(), agents.Args)
}
