package journal

import (
	"strings"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// searchIndex is the table journal_search, which each kind of database builds its own way.
type searchIndex interface {
	// entry gives what the index holds for an event.
	entry(e *Event) string
	// match adds a filter's words to a query, and reports whether the query must start from the index.
	match(q *eventQuery, f Filter) (indexed bool, err error)
}

func (t *tx) searchIndex() searchIndex {
	if t.Kind() == sqldb.Postgres {
		return postgresSearch{}
	}
	return sqliteSearch{t.Tx}
}

// index makes the events that have these ids searchable.
func (t *tx) index(ids []int64, events []*Event) error {
	index, rows := t.searchIndex(), make([][]any, len(events))
	for i, e := range events {
		rows[i] = []any{ids[i], index.entry(e)}
	}
	return t.ExecRows("INSERT INTO journal_search (rowid, text) VALUES (?, ?)", rows)
}

// searchText gives the text in which an event's words are looked for.
func searchText(e *Event) string {
	parts := []string{e.Command, e.Statement, e.Summary, e.Task, e.Route, e.Environment}
	if !strings.HasPrefix(e.By, txn.AgentMark) { // a sender may be hidden from those who see the row
		parts = append(parts, e.By)
	}
	for _, change := range e.Changes {
		parts = append(parts, change.String())
	}
	return strings.Join(parts, "\n")
}

func (f Filter) words() []string { return strings.Fields(strings.ReplaceAll(f.Search, "\x00", " ")) }

// reindexPage is how many events Reindex holds in memory.
const reindexPage = 2000

// Reindex builds the search index afresh.
func Reindex(in *txn.Tx) error {
	t := &tx{in}
	if err := t.Exec("DELETE FROM journal_search"); err != nil {
		return err
	}
	for after := int64(0); ; {
		var next sqldb.Where
		next.Add("journal.id IN (SELECT id FROM journal WHERE id > ? ORDER BY id LIMIT ?)", after, reindexPage)
		page, err := t.stored(next, "journal.id")
		if err != nil || len(page) == 0 {
			return err
		}
		ids, events := make([]int64, len(page)), make([]*Event, len(page))
		for i := range page {
			ids[i], events[i], after = page[i].ID, &page[i], page[i].ID
		}
		if err := t.index(ids, events); err != nil {
			return err
		}
	}
}
