package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// tx is one transaction on behalf of one caller. Small functions share it; a Session method owns it.
type tx struct {
	ctx   context.Context
	sql   *sql.Tx
	store *Store
	now   time.Time
	// who is nil while the store does its own housekeeping.
	who *caller
	// publish says that the snapshot must be compiled again when this transaction commits.
	publish bool
	// writes is false in a transaction that only reads.
	writes bool

	policy     *GlobalPolicy
	statements map[string]*sql.Stmt
	streams    map[streamKey]int64
	counts     map[dayKey]int
	agents     map[agentKey]source
}

// read runs work on a consistent view of the store, as the session's caller.
func (s *Session) read(ctx context.Context, work func(*tx) error) error {
	return s.store.read(ctx, s.identified(work))
}

// write runs work in a write transaction, as the session's caller. An error undoes all of it.
func (s *Session) write(ctx context.Context, work func(*tx) error) error {
	// Earlier calls enter the journal before this change does.
	if err := s.store.TakeInSpool(ctx); err != nil {
		return err
	}
	return s.store.write(ctx, s.identified(work))
}

func (s *Session) identified(work func(*tx) error) func(*tx) error {
	return func(t *tx) (err error) {
		if t.who, err = t.identify(s.identity); err != nil {
			return err
		}
		return work(t)
	}
}

func (s *Store) read(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

func (s *Store) write(ctx context.Context, work func(*tx) error) error {
	return s.transact(ctx, nil, func(t *tx) error {
		// A server can outlive an upgrade.
		if _, err := s.schema(t.row(schemaQuery)); err != nil {
			return err
		}
		if err := work(t); err != nil {
			return err
		}
		if err := t.saveCounts(); err != nil {
			return err
		}
		if t.publish {
			return t.commitAndPublish()
		}
		return t.sql.Commit()
	})
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*tx) error) error {
	begun, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = begun.Rollback() }()
	return s.explain(work(&tx{
		ctx: ctx, sql: begun, store: s, now: s.Now().Truncate(time.Millisecond),
		statements: map[string]*sql.Stmt{}, streams: map[streamKey]int64{}, counts: map[dayKey]int{},
		agents: map[agentKey]source{}, writes: options == nil,
	}))
}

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
