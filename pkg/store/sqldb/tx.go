package sqldb

import (
	"context"
	"database/sql"
)

// Tx is one transaction.
type Tx struct {
	// Writes is false in a transaction that only reads.
	Writes bool

	ctx     context.Context
	sql     *sql.Tx
	dialect Dialect
}

// Kind says which kind of database the transaction is in.
func (t *Tx) Kind() Kind { return t.dialect.Kind() }

// Commit keeps what the transaction has written.
func (t *Tx) Commit() error { return t.sql.Commit() }

func (t *Tx) arguments(values []any) []any {
	bound := make([]any, len(values))
	for i, value := range values {
		bound[i] = t.dialect.Argument(value)
	}
	return bound
}

// Exec runs a statement.
func (t *Tx) Exec(query string, args ...any) error {
	_, err := t.Change(query, args...)
	return err
}

// Change runs a statement and gives the number of rows that it touched.
func (t *Tx) Change(query string, args ...any) (int64, error) {
	result, err := t.sql.ExecContext(t.ctx, t.dialect.Statement(query), t.arguments(args)...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Insert runs an INSERT and gives the new row's id.
func (t *Tx) Insert(query string, args ...any) (id int64, err error) {
	err = t.Row(query+" RETURNING id", args...).Scan(&id)
	return id, err
}

// ExecRows runs an INSERT whose VALUES are all parameters for many rows, in one trip to the database.
func (t *Tx) ExecRows(query string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	return t.dialect.ExecRows(t, query, rows)
}

// InsertRows is ExecRows that gives the new rows' ids, in order.
func (t *Tx) InsertRows(query string, rows [][]any) ([]int64, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	return t.dialect.InsertRows(t, query, rows)
}

// Row runs a query for one row.
func (t *Tx) Row(query string, args ...any) *sql.Row {
	return t.sql.QueryRowContext(t.ctx, t.dialect.Statement(query), t.arguments(args)...)
}

// Each calls scan for every row of a query. Scan must not use the transaction.
func (t *Tx) Each(query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := t.sql.QueryContext(t.ctx, t.dialect.Statement(query), t.arguments(args)...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Exists reports whether a query finds a row.
func (t *Tx) Exists(query string, args ...any) (found bool, err error) {
	err = t.Row("SELECT EXISTS ("+query+")", args...).Scan(&found)
	return found, err
}

// RefuseIf gives a refusal when a query finds a row.
func (t *Tx) RefuseIf(refusal error, query string, args ...any) error {
	if found, err := t.Exists(query, args...); !found {
		return err
	}
	return refusal
}

// Querier is a Tx, or a type that embeds one.
type Querier interface {
	Each(query string, args []any, scan func(*sql.Rows) error) error
}

// Collect gives one value for each row of a query. Fields says where the row's columns go.
func Collect[T any](t Querier, query string, args []any, fields func(*T) []any) ([]T, error) {
	values := []T{}
	err := t.Each(query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(fields(&value)...)
		values = append(values, value)
		return err
	})
	return values, err
}

// Column gives the values of a query's only column.
func Column[T any](t Querier, query string, args ...any) ([]T, error) {
	return Collect(t, query, args, func(value *T) []any { return []any{value} })
}

// Counts gives the rows of a query for a name and a number.
func Counts(t Querier, query string, args ...any) (map[string]int64, error) {
	counts := map[string]int64{}
	return counts, t.Each(query, args, func(rows *sql.Rows) error {
		var name string
		var count int64
		err := rows.Scan(&name, &count)
		counts[name] = count
		return err
	})
}
