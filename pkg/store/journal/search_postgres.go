package journal

import (
	"strings"

	"relaybay/pkg/store/sqldb"
)

// postgresSearch is a table of text in lower case, under an index of pg_trgm.
type postgresSearch struct{}

func (postgresSearch) entry(e *Event) string { return strings.ToLower(searchText(e)) }

// match leaves it to the planner whether to start from the index, as for a rare word, or from the newest events.
func (postgresSearch) match(q *eventQuery, f Filter) (bool, error) {
	var words sqldb.Where
	literal := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	for _, word := range f.words() {
		words.Add("text LIKE ?", "%"+literal.Replace(strings.ToLower(word))+"%")
	}
	if !words.Empty() {
		q.Add("journal.id IN (SELECT rowid FROM journal_search WHERE "+words.String()+")", words.Args...)
	}
	return false, nil
}
