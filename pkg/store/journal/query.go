package store

import (
	"fmt"
	"slices"
)

const searchID = "journal_search.rowid"

// eventQuery chooses rows of the journal, by the index that reaches them soonest.
type eventQuery struct {
	where
	from, order string
}

func (q *eventQuery) selecting(columns string, limit int) string {
	return fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d", columns, q.from, q.String(), q.order, limit)
}

// chooseEvents gives the query for a page of the filter's events that the caller may see.
func (t *tx) chooseEvents(f Filter, limit int) (*eventQuery, error) {
	q := &eventQuery{from: "journal INDEXED BY journal_by_time", order: "journal.at DESC, journal.id DESC"}
	f.Project, f.Environment, f.Agent = plain(f.Project), plain(f.Environment), plain(f.Agent)
	t.narrow(q, f)
	indexed, err := t.search(q, f)
	id := "journal.id"
	if indexed {
		id, q.from, q.order = searchID, "journal_search CROSS JOIN journal NOT INDEXED", searchID+" DESC"
	}
	switch {
	case f.AfterID != 0:
		q.order = id
		if !indexed {
			q.from = "journal NOT INDEXED"
		}
		q.add(id+" > ?", f.AfterID)
	case f.BeforeID != 0 && indexed:
		q.add(id+" < ?", f.BeforeID)
	case f.BeforeID != 0:
		q.add("(journal.at, journal.id) < (SELECT at, id FROM journal last WHERE id = ?)", f.BeforeID)
	}
	if err == nil && !indexed && f.AfterID == 0 && f.Agent == "" {
		err = t.passOverHidden(q, limit)
	}
	visible := t.visibleRows("journal")
	q.add(visible.String(), visible.args...)
	return q, err
}

// narrow adds the filter's values and times.
func (t *tx) narrow(q *eventQuery, f Filter) {
	streams := t.visibleProjects("project")
	streams.equal("project", f.Project)
	streams.equal("lower(environment)", f.Environment)
	streams.equal("type", string(f.Type))
	streams.equal("verdict", f.Verdict)
	streams.equal("effect", f.Effect)
	if len(streams.terms) > 0 {
		q.from = "journal INDEXED BY journal_by_stream"
		q.add("journal.stream IN (SELECT id FROM journal_streams WHERE "+streams.String()+")", streams.args...)
	}
	q.equal("journal.agent", f.Agent)
	if f.Agent != "" {
		q.from = "journal INDEXED BY journal_by_slug"
	}
	if !f.Since.IsZero() {
		q.add("journal.at >= ?", f.Since.UnixMilli())
	}
	if !f.Until.IsZero() {
		q.add("journal.at < ?", f.Until.UnixMilli())
	}
}

// passOverHidden reads agent by agent where the newest rows are mostly hidden from the caller, as a teammate's are
// behind someone else's Private sessions. Filling the page would otherwise walk all that is hidden.
func (t *tx) passOverHidden(q *eventQuery, limit int) error {
	agents, visible := t.visibleAgents(), t.visibleRows("journal")
	if len(agents.terms) == 0 {
		return nil
	}
	window := 4 * (limit + 1)
	var rows, seen int
	err := t.row("SELECT count(*), count(*) FILTER (WHERE "+visible.String()+") FROM ("+
		q.selecting("journal.project, journal.agent_id", window)+") journal", slices.Concat(visible.args, q.args)...).Scan(&rows, &seen)
	if rows == window && seen <= limit {
		q.from = "journal INDEXED BY journal_by_agent"
		q.add("journal.agent_id IN (SELECT 0 UNION ALL SELECT a.id FROM "+agentTables+" WHERE "+agents.String()+")", agents.args...)
	}
	return err
}
