package journal

import (
	"context"
	"fmt"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// pruneBatch keeps each transaction of a prune short, so that other writers get their turn.
const pruneBatch = 5000

// Prune deletes the events from before a moment, and gives their number. With DryRun it only counts them.
func (s Session) Prune(ctx context.Context, before time.Time, options txn.Options) (total int64, err error) {
	if before.IsZero() {
		return 0, config.Problems{{Field: "before", Message: "is missing; give a date or an age"}}
	}
	if err := s.runner.CatchUp(ctx); err != nil {
		return 0, err
	}
	transact := s.write
	if options.DryRun {
		transact = s.read
	}
	for more := true; more && err == nil; {
		err = transact(ctx, func(t *tx) error {
			if err := t.Require(access.JournalPrune, ""); err != nil {
				return err
			}
			more = false
			if options.DryRun {
				return t.Row("SELECT count(*) FROM journal WHERE at < ?", before.UnixMilli()).Scan(&total)
			}
			var oldest sqldb.Where
			oldest.Add("journal.id IN (SELECT id FROM journal WHERE at < ? ORDER BY at, id LIMIT ?)", before.UnixMilli(), pruneBatch)
			deleted, err := Delete(t.Tx, oldest)
			total += deleted
			more = deleted == pruneBatch
			if more || total == 0 || err != nil {
				return err
			}
			t.Scrub = true
			if err := t.Exec("UPDATE store_state SET holds_old_bytes = TRUE"); err != nil {
				return err
			}
			return Record(t.Tx, &Event{
				Type: JournalPruned, By: t.Who.Name,
				Summary: fmt.Sprintf("pruned %d events from before %s", total, before.Format("2006-01-02 15:04 MST")),
			})
		})
	}
	return total, err
}

// Delete removes chosen rows from the journal, its search index and its daily counts.
func Delete(in *txn.Tx, chosen sqldb.Where) (int64, error) {
	t := &tx{in}
	if err := t.uncount(chosen); err != nil {
		return 0, err
	}
	if err := t.Exec("DELETE FROM journal_search WHERE rowid IN (SELECT id FROM journal WHERE "+chosen.String()+")", chosen.Args...); err != nil {
		return 0, err
	}
	return t.Change("DELETE FROM journal WHERE "+chosen.String(), chosen.Args...)
}
