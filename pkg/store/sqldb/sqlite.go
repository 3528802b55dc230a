package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqlitePoll is how often a listener looks, since SQLite tells no process of another's commit.
const sqlitePoll = 100 * time.Millisecond

// A server that is left alone lets go of the file, so that a person can move or replace it safely.
const (
	sqliteIdleConnections = 2
	sqliteIdleTime        = 2 * time.Second
)

type sqliteDialect struct {
	path     string
	patience time.Duration
}

// OpenSQLite opens a database file that exists, and may be empty. Patience bounds each wait for another writer.
func OpenSQLite(path string, patience time.Duration) (*DB, error) {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	source.RawQuery = fmt.Sprintf("mode=rw&_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=foreign_keys(1)", patience.Milliseconds())
	pool, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxIdleConns(sqliteIdleConnections)
	pool.SetConnMaxIdleTime(sqliteIdleTime)
	return New(pool, sqliteDialect{path, patience}), nil
}

func (sqliteDialect) Kind() Kind     { return SQLite }
func (d sqliteDialect) Name() string { return d.path }

func (sqliteDialect) Statement(query string) string {
	return strings.ReplaceAll(query, "= ANY(?)", "IN (SELECT value FROM json_each(?))")
}

func (sqliteDialect) Argument(value any) any {
	switch list := value.(type) {
	case []string:
		return ToJSON(append([]string{}, list...))
	case []int64:
		return ToJSON(append([]int64{}, list...))
	}
	return value
}

func (d sqliteDialect) ExecRows(t *Tx, query string, rows [][]any) error {
	_, err := d.InsertRows(t, query, rows)
	return err
}

func (sqliteDialect) InsertRows(t *Tx, query string, rows [][]any) ([]int64, error) {
	statement, err := t.sql.PrepareContext(t.ctx, query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = statement.Close() }()
	// The transaction already ends with its context; watching it again costs a goroutine per row.
	ctx := context.WithoutCancel(t.ctx)
	ids := make([]int64, len(rows))
	for i, row := range rows {
		result, err := statement.ExecContext(ctx, row...)
		if err != nil {
			return nil, err
		}
		ids[i], _ = result.LastInsertId() // SQLite always has it
	}
	return ids, nil
}

// SetUp turns on the write-ahead log, which lets a write go on beside a reader. A new file lacks it, and so does a backup.
func (d sqliteDialect) SetUp(ctx context.Context, pool *sql.DB) error {
	// SQLite does not wait for its lock when it changes journal mode.
	for deadline := time.Now().Add(d.patience); ; time.Sleep(5 * time.Millisecond) {
		_, err := pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		switch code := sqliteCode(err); {
		case code == sqlite3.SQLITE_READONLY:
			return nil // it can still be read
		case code != sqlite3.SQLITE_BUSY, time.Now().After(deadline):
			return err
		}
	}
}

// Schema has no turn to wait for: a write transaction has begun with SQLite's one write lock.
func (sqliteDialect) Schema(t *Tx) (version int, err error) {
	err = t.Row("PRAGMA user_version").Scan(&version)
	return version, err
}

func (sqliteDialect) SetSchema(t *Tx, version int) error {
	return t.Exec(fmt.Sprintf("PRAGMA user_version = %d", version))
}

func (sqliteDialect) Migration(script string) string { return script }

func (sqliteDialect) LastIDs(t *Tx) (map[string]int64, error) {
	return Counts(t, "SELECT name, seq FROM sqlite_sequence")
}

func (d sqliteDialect) RaiseLastIDs(t *Tx, least map[string]int64) error {
	last, err := d.LastIDs(t)
	if err != nil {
		return err
	}
	for table, id := range least {
		statement := "UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1"
		if _, counted := last[table]; !counted {
			statement = "INSERT INTO sqlite_sequence (name, seq) VALUES (?1, ?2)"
		}
		if err := t.Exec(statement, table, id); err != nil {
			return err
		}
	}
	return nil
}

func (sqliteDialect) Announce(*Tx) error { return nil }

func (sqliteDialect) Listen(ctx context.Context, wake func()) {
	for ticks := time.Tick(sqlitePoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			wake()
		}
	}
}

// sqliteCode gives an error's primary result code, or SQLITE_OK for one that is not SQLite's.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func (d sqliteDialect) Explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_OK:
		return err
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return fmt.Errorf("%w: another program is writing to %s; try again when it has finished", ErrLocked, d.path)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot write %s: %w; if the disk is full, free some space", d.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return fmt.Errorf("cannot open %s for writing: %w; check that it and its folder are not read-only", d.path, err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%s is %w: %w; `relaybay restore FILE` loads a backup, and `relaybay reset` starts afresh", d.path, ErrDamaged, err)
	}
	return fmt.Errorf("the store failed: %w", err)
}

// CopyTo writes a consistent copy of a SQLite database to an empty file.
func (db *DB) CopyTo(ctx context.Context, path string) error {
	_, err := db.pool.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}

// Reconnect closes those of SQLite's connections that are not in use, so that the next transaction opens the file afresh.
func (db *DB) Reconnect() {
	db.pool.SetMaxIdleConns(-1)
	db.pool.SetMaxIdleConns(sqliteIdleConnections)
}
