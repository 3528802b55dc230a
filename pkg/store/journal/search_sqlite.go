package journal

import (
	"database/sql"
	"hash/fnv"
	"strings"
	"unicode/utf8"

	"relaybay/pkg/store/txn"
)

const (
	// pieceLength is the length of the pieces in the search index.
	pieceLength = 3
	// maxPieces is the most pieces that stand in for a shorter word. One that starts more is common enough to find row by row.
	maxPieces = 64
)

// sqliteSearch is an FTS5 table of trigrams.
type sqliteSearch struct{ *txn.Tx }

func (sqliteSearch) entry(e *Event) string {
	own := Filter{Project: e.Project, Environment: e.Environment, Agent: e.Agent, Type: e.Type, Verdict: e.Verdict, Effect: e.Effect}
	return searchText(e) + "\n" + strings.Join(facets(own), "")
}

// match reads no word as FTS syntax.
func (t sqliteSearch) match(q *eventQuery, f Filter) (indexed bool, err error) {
	var terms []string
	for _, word := range f.words() {
		pieces := []string{word}
		if utf8.RuneCountInString(word) < pieceLength {
			if pieces, err = t.piecesStarting(strings.ToLower(word)); err != nil {
				return false, err
			}
		}
		if len(pieces) > maxPieces {
			q.Add(`instr(lower(concat_ws(' ', journal.body ->> 'command', journal.body ->> 'summary', journal.body ->> 'task',
				journal.body ->> 'route', journal.body ->> 'statement')), lower(?)) > 0`, word)
		} else {
			terms = append(terms, joined(pieces, " OR "))
		}
	}
	if len(terms) == 0 {
		return false, nil
	}
	if values := facets(f); len(values) > 0 {
		terms = append(terms, joined(values, " AND "))
	}
	q.Add("journal_search MATCH ?", strings.Join(terms, " AND "))
	return true, nil
}

// joined gives texts as FTS phrases. With none it gives the empty phrase, which matches nothing.
func joined(texts []string, operator string) string {
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, `"`, `""`)
	}
	return `("` + strings.Join(texts, `"`+operator+`"`) + `")`
}

// piecesStarting gives the index's pieces that start with a short word, up to one more than maxPieces.
func (t sqliteSearch) piecesStarting(word string) (pieces []string, err error) {
	for from := word; len(pieces) <= maxPieces; {
		piece := ""
		err = t.Each("SELECT term FROM journal_pieces WHERE term >= ? LIMIT 1", []any{from},
			func(rows *sql.Rows) error { return rows.Scan(&piece) })
		if err != nil || !strings.HasPrefix(piece, word) {
			break
		}
		pieces, from = append(pieces, piece), piece+" " // with > the table would walk every use of this piece
	}
	return pieces, err
}

// facets spells each of a filter's values as one indexed piece of private-use characters, so that
// a common word under a rare filter does not walk the journal. The columns still decide what matches.
func facets(f Filter) []string {
	const privateUse, size = 0xE000, 1 << 10
	var pieces []string
	for i, value := range []string{f.Project, f.Environment, f.Agent, string(f.Type), f.Verdict, f.Effect} {
		if value != "" {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(strings.ToLower(value))) // a hash never fails to write
			sum := hash.Sum32()
			pieces = append(pieces, string([]rune{privateUse + rune(i), privateUse + rune(sum%size), privateUse + rune(sum/size%size)}))
		}
	}
	return pieces
}
