package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"relaybay/pkg/store/sqldb"
)

const (
	channel = "relaybay"
	// quietLimit is the longest that a listener trusts silence: its connection may be cut, or pooled by a proxy.
	quietLimit     = time.Second
	reconnectPause = 250 * time.Millisecond
)

func (dialect) Announce(t *sqldb.Tx) error { return t.Exec("NOTIFY " + channel) }

func (d dialect) Listen(ctx context.Context, wake func()) {
	for ctx.Err() == nil {
		d.listenUntilCut(ctx, wake)
		wake() // whoever waits finds out whether the database is still there
		select {
		case <-ctx.Done():
		case <-time.After(reconnectPause):
		}
	}
}

func (d dialect) listenUntilCut(ctx context.Context, wake func()) {
	conn, err := pgx.ConnectConfig(ctx, d.config)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return
	}
	for !conn.IsClosed() && ctx.Err() == nil {
		wake() // the first time, for what was announced while nobody listened
		quiet, cancel := context.WithTimeout(ctx, quietLimit)
		_, _ = conn.WaitForNotification(quiet) // any failure but the time limit closes the connection
		cancel()
	}
}
