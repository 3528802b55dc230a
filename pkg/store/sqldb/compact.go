package sqldb

import (
	"context"
	"fmt"
)

// Compact rewrites a SQLite database, its search index and its log, so that no byte of a deleted row is left in them.
// PostgreSQL's files are its server's business.
func (db *DB) Compact(ctx context.Context, searchTable string) error {
	if db.Kind() != SQLite {
		return nil
	}
	// Until its segments are merged, the index only marks a row as deleted.
	if _, err := db.pool.ExecContext(ctx, fmt.Sprintf("INSERT INTO %[1]s (%[1]s) VALUES ('optimize'); VACUUM", searchTable)); err != nil {
		return db.Explain(err)
	}
	var busy, frames, moved int
	if err := db.pool.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved); err != nil || busy == 0 {
		return db.Explain(err)
	}
	return fmt.Errorf("%w: another program is reading %s", ErrLocked, db.Name())
}
