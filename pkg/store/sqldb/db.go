// Package sqldb runs one set of queries on SQLite and on PostgreSQL. It holds the SQLite dialect; PostgreSQL's is in
// package postgres, so that only a program which needs it links it.
//
// A query is written in the SQL that both understand, with these additions, which each dialect translates:
//
//   - ? and ?1 are parameters.
//   - `column = ANY(?)` takes a []string or a []int64.
//   - json_group_array and json_object build JSON, which the JSON scanner reads.
//   - INDEXED BY, NOT INDEXED and CROSS JOIN ... ON steer SQLite's planner, and PostgreSQL's does without.
//
// Write transactions take turns on both, so what one has checked still holds when it commits.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
)

// Errors to look for with errors.Is.
var (
	ErrLocked  = errors.New("the store is locked")
	ErrNewer   = errors.New("written by a newer relaybay")
	ErrDamaged = errors.New("damaged")
)

// Kind names a kind of database.
type Kind string

// The kinds of database.
const (
	SQLite   Kind = "sqlite"
	Postgres Kind = "postgres"
)

// Dialect is what differs between the kinds of database.
type Dialect interface {
	Kind() Kind
	// Name says which database this is, without any password.
	Name() string
	// Explain turns the driver's errors into ones that say what to do, and leaves others alone.
	Explain(err error) error

	// Statement and Argument translate a query and one of its arguments.
	Statement(query string) string
	Argument(value any) any
	// ExecRows and InsertRows serve the methods of Tx that have those names.
	ExecRows(t *Tx, query string, rows [][]any) error
	InsertRows(t *Tx, query string, rows [][]any) ([]int64, error)

	// SetUp readies a database, which may be empty, for transactions.
	SetUp(ctx context.Context, pool *sql.DB) error
	// Schema gives the number of migrations applied. In a write transaction it first waits for that one's turn.
	Schema(t *Tx) (int, error)
	SetSchema(t *Tx, version int) error
	// Migration translates a script that is written for both kinds.
	Migration(script string) string

	// LastIDs gives, for each table whose ids are never used twice, the highest that it has given out.
	LastIDs(t *Tx) (map[string]int64, error)
	// RaiseLastIDs has each such table go on after its highest row, and after the id that is given for it.
	RaiseLastIDs(t *Tx, least map[string]int64) error

	// Announce tells the database's other users, once t commits, that something has changed.
	Announce(t *Tx) error
	// Listen calls wake whenever something may have been announced, until ctx ends.
	Listen(ctx context.Context, wake func())
}

// DB is an open database. It is safe for concurrent use, and beside other processes.
type DB struct {
	Dialect
	pool *sql.DB
	// schema is the number of migrations that this release knows.
	schema atomic.Int64
}

// New joins a pool of connections to its dialect.
func New(pool *sql.DB, dialect Dialect) *DB { return &DB{Dialect: dialect, pool: pool} }

// Close closes the database.
func (db *DB) Close() error { return db.pool.Close() }

// Read runs work on a consistent view of the database.
func (db *DB) Read(ctx context.Context, work func(*Tx) error) error {
	return db.transact(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, work)
}

// Write runs work as the only writer. Nothing is kept unless work calls Commit.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	return db.write(ctx, func(t *Tx) error {
		if _, err := db.knownSchema(t); err != nil { // a server can outlive an upgrade
			return err
		}
		return work(t)
	})
}

func (db *DB) write(ctx context.Context, work func(*Tx) error) error {
	return db.transact(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, work)
}

func (db *DB) transact(ctx context.Context, options *sql.TxOptions, work func(*Tx) error) error {
	begun, err := db.pool.BeginTx(ctx, options)
	if err != nil {
		return db.Explain(err)
	}
	defer func() { _ = begun.Rollback() }()
	return db.Explain(work(&Tx{Writes: !options.ReadOnly, ctx: ctx, sql: begun, dialect: db.Dialect}))
}
