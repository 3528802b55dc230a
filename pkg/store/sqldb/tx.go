package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// prepared compiles a statement once per transaction, since an intake runs the same few many times.
func (t *tx) prepared(query string) (*sql.Stmt, error) {
	if statement, found := t.statements[query]; found {
		return statement, nil
	}
	statement, err := t.sql.PrepareContext(t.ctx, query)
	if err != nil {
		return nil, err
	}
	t.statements[query] = statement
	return statement, nil
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.change(query, args...)
	return err
}

// change runs a statement and gives the number of rows that it touched.
func (t *tx) change(query string, args ...any) (int64, error) {
	result, err := t.result(query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// insert runs an INSERT and gives the new row's id.
func (t *tx) insert(query string, args ...any) (int64, error) {
	result, err := t.result(query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (t *tx) result(query string, args ...any) (sql.Result, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return nil, err
	}
	// The transaction already ends with its context; watching it again costs a goroutine per statement.
	return statement.ExecContext(context.WithoutCancel(t.ctx), args...)
}

func (t *tx) row(query string, args ...any) *sql.Row {
	return t.sql.QueryRowContext(t.ctx, query, args...)
}

// each calls scan for every row of a query.
func (t *tx) each(query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := t.sql.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	return scanAll(rows, scan)
}

// eachPrepared is each for a query that one transaction runs many times.
func (t *tx) eachPrepared(query string, args []any, scan func(*sql.Rows) error) error {
	statement, err := t.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(context.WithoutCancel(t.ctx), args...)
	if err != nil {
		return err
	}
	return scanAll(rows, scan)
}

func scanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// where is a list of SQL conditions that must all hold.
type where struct {
	terms []string
	args  []any
}

func (w *where) add(term string, args ...any) {
	w.terms, w.args = append(w.terms, term), append(w.args, args...)
}

// equal requires a column to have a value, unless the value is empty.
func (w *where) equal(column, value string) {
	if value != "" {
		w.add(column+" = ?", value)
	}
}

func (w *where) String() string {
	if len(w.terms) == 0 {
		return "TRUE"
	}
	return "(" + strings.Join(w.terms, ") AND (") + ")"
}

// timeColumn scans milliseconds since 1970, where zero is the zero time.
type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(value any) error {
	if millis, _ := value.(int64); millis != 0 {
		*c.into = time.UnixMilli(millis)
	}
	return nil
}

// jsonColumn scans JSON text.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, found %T", value)
	}
	return json.Unmarshal([]byte(text), c.into)
}

func toJSON(value any) string {
	data, _ := json.Marshal(value) // the store's own types always encode
	return string(data)
}

func (t *tx) exists(query string, args ...any) (found bool, err error) {
	err = t.eachPrepared("SELECT EXISTS ("+query+")", args, func(rows *sql.Rows) error { return rows.Scan(&found) })
	return found, err
}

// refuseIf gives a refusal when a query finds a row.
func (t *tx) refuseIf(refusal error, query string, args ...any) error {
	if found, err := t.exists(query, args...); !found {
		return err
	}
	return refusal
}

// collect gives one value for each row of a query. Fields says where the row's columns go.
func collect[T any](t *tx, query string, args []any, fields func(*T) []any) ([]T, error) {
	values := []T{}
	err := t.each(query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(fields(&value)...)
		values = append(values, value)
		return err
	})
	return values, err
}

// orNull stores a zero value as NULL, for a column that references another table.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// orAll turns "no limit" into one that SQL takes.
func orAll(limit int) int {
	if limit <= 0 {
		return 1<<31 - 1
	}
	return limit
}
