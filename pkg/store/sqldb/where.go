package sqldb

import "strings"

// Where is a list of SQL conditions that must all hold.
type Where struct {
	Args  []any
	terms []string
}

// Add adds a condition.
func (w *Where) Add(term string, args ...any) {
	w.terms, w.Args = append(w.terms, term), append(w.Args, args...)
}

// Equal requires a column to have a value, unless the value is empty.
func (w *Where) Equal(column, value string) {
	if value != "" {
		w.Add(column+" = ?", value)
	}
}

// Empty reports whether every row is chosen.
func (w Where) Empty() bool { return len(w.terms) == 0 }

func (w Where) String() string {
	if w.Empty() {
		return "TRUE"
	}
	return "(" + strings.Join(w.terms, ") AND (") + ")"
}
