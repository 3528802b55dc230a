// Package postgres is the store's dialect for PostgreSQL 13 and later. Only the program that serves a team links it.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"relaybay/pkg/store/sqldb"
)

const (
	maxConnections  = 12
	connectPatience = 10 * time.Second
	connectionLife  = 30 * time.Minute
)

// sessionSettings hold on every connection. A replica that is cut off in the middle of a change loses its turn
// before those that wait for it give up. Each query is planned for its own values, since filters differ widely
// in what they leave out, and none runs long enough to repay compiling it.
const sessionSettings = `SET idle_in_transaction_session_timeout = '10s'; SET lock_timeout = '15s';
	SET plan_cache_mode = force_custom_plan; SET jit = off`

type dialect struct{ config *pgx.ConnConfig }

// Open gives the database at a postgres:// URL. It connects on first use.
func Open(url string) (*sqldb.DB, error) {
	url = strings.TrimSpace(url)
	config, err := pgx.ParseConfig(url)
	// The parser's own message could repeat a password.
	if err != nil || !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, errors.New("cannot use the database's URL; write it as postgres://USER@HOST:PORT/NAME, " +
			"with any password in PGPASSWORD or percent-encoded, and check that the files it names exist")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectPatience)
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}))
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	pool.SetConnMaxLifetime(connectionLife)
	return sqldb.New(pool, dialect{config}), nil
}

func (dialect) Kind() sqldb.Kind { return sqldb.Postgres }

func (d dialect) Name() string {
	return fmt.Sprintf("the database %s on %s:%d", d.config.Database, d.config.Host, d.config.Port)
}

// The codes of PostgreSQL's errors that a person can do something about.
const (
	lockNotAvailable      = "55P03"
	diskFull              = "53100"
	insufficientPrivilege = "42501"
	duplicateTable        = "42P07"
)

func (d dialect) Explain(err error) error {
	if _, failed := errors.AsType[*pgconn.ConnectError](err); failed {
		return fmt.Errorf("cannot reach %s: %w; check that PostgreSQL is running, and the URL", d.Name(), err)
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	switch failure.Code {
	case lockNotAvailable:
		return fmt.Errorf("%w: another program is writing to %s; try again when it has finished", sqldb.ErrLocked, d.Name())
	case diskFull:
		return fmt.Errorf("cannot write to %s: %w; free some space on its server", d.Name(), err)
	case insufficientPrivilege:
		return fmt.Errorf("cannot use %s: %w; connect as the user who owns that database", d.Name(), err)
	case duplicateTable:
		return fmt.Errorf("%s holds another program's tables: %w; give relaybay a database of its own", d.Name(), err)
	}
	return fmt.Errorf("the store failed: %w", err)
}
