package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
)

// pruneBatch keeps each transaction of a prune short, so that other writers get their turn.
const pruneBatch = 5000

// Prune deletes the events from before a moment, and gives their number. With DryRun it only counts them.
func (s *Session) Prune(ctx context.Context, before time.Time, options Options) (total int64, err error) {
	if before.IsZero() {
		return 0, config.Problems{{Field: "before", Message: "is missing; give a date or an age"}}
	}
	if err := s.store.TakeInSpool(ctx); err != nil {
		return 0, err
	}
	for more := true; more && err == nil; {
		err = s.change(ctx, options, func(t *tx) error {
			if err := t.require(access.JournalPrune, ""); err != nil {
				return err
			}
			more = false
			if options.DryRun {
				return t.row("SELECT count(*) FROM journal WHERE at < ?", before.UnixMilli()).Scan(&total)
			}
			var oldest where
			oldest.add("journal.id IN (SELECT id FROM journal WHERE at < ? ORDER BY at, id LIMIT ?)", before.UnixMilli(), pruneBatch)
			deleted, err := t.deleteEvents(oldest)
			total += deleted
			more = deleted == pruneBatch
			if more || total == 0 || err != nil {
				return err
			}
			return t.record(&Event{
				Type: JournalPruned, By: t.who.name,
				Summary: fmt.Sprintf("pruned %d events from before %s", total, before.Format("2006-01-02 15:04 MST")),
			})
		})
	}
	return total, err
}

// deleteEvents removes chosen rows from the journal, its search index and its daily counts.
func (t *tx) deleteEvents(chosen where) (int64, error) {
	if err := cmp.Or(
		t.countRows(chosen, -1),
		t.exec(
			"DELETE FROM journal_search WHERE rowid IN (SELECT id FROM journal WHERE "+chosen.String()+")",
			chosen.args...),
	); err != nil {
		return 0, err
	}
	return t.change("DELETE FROM journal WHERE "+chosen.String(), chosen.args...)
}
