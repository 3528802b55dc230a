package journal

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"time"

	"relaybay/pkg/store/txn"
)

// tallyLimit bounds the rows that are counted one by one, since an open page counts again every few seconds.
// A row that is found by its words costs several times as much as another.
func (f Filter) tallyLimit() int {
	if f.Search != "" {
		return 1_000
	}
	return 50_000
}

// quarterHour is the unit in which rows are counted. Every time zone's days begin on one.
const quarterHour = 15 * time.Minute

// Tally counts the events that a filter chooses.
type Tally struct {
	Matches int
	// Partial is set when only the newest Matches were counted, and there may be more.
	Partial bool
	// Days holds the live actions among them, oldest first.
	Days []Day
}

// Tally counts a filter's events, whatever its page. The days end with the filter's last one, or today.
func (s Session) Tally(ctx context.Context, filter Filter, days int) (tally Tally, err error) {
	if err := checkDays(days); err != nil {
		return tally, err
	}
	_ = s.runner.CatchUp(ctx) // Journal reports why the spool cannot be taken in
	filter.BeforeID, filter.AfterID, filter.Limit = 0, 0, 0
	err = s.read(ctx, func(t *tx) error {
		count, last := t.countRows, t.Now
		totalled := filter == Filter{Project: filter.Project, Verdict: filter.Verdict}
		if totalled {
			count = t.countFromTotals
		}
		if !filter.Until.IsZero() && filter.Until.Before(last) {
			last = filter.Until.Add(-time.Millisecond)
		}
		counts, err := count(filter)
		for _, events := range counts {
			tally.Matches += events
		}
		tally.Partial = !totalled && tally.Matches == filter.tallyLimit()
		tally.Days = counts.days(last, days)
		return err
	})
	return tally, err
}

// countRows counts by day and verdict. A change has no verdict.
func (t *tx) countRows(filter Filter) (dayCounts, error) {
	counts := dayCounts{}
	query, err := t.chooseEvents(filter, MaxPage)
	if err != nil {
		return counts, err
	}
	return counts, t.countByDay(counts, query.selecting("journal.at, journal.stream", filter.tallyLimit()), query.Args)
}

func (t *tx) countByDay(counts dayCounts, rows string, args []any) error {
	return t.Each(fmt.Sprintf(`SELECT min(chosen.at), s.verdict, count(*) FROM (%s) chosen JOIN journal_streams s ON s.id = chosen.stream
		GROUP BY chosen.at / %d, s.verdict`, rows, quarterHour.Milliseconds()), args, func(rows *sql.Rows) error {
		var at int64
		var verdict string
		var events int
		err := rows.Scan(&at, &verdict, &events)
		counts[dayKey{day: dayOf(time.UnixMilli(at)), verdict: verdict}] += events
		return err
	})
}

// countFromTotals takes live actions from the stored totals, so that its cost does not grow with them.
func (t *tx) countFromTotals(filter Filter) (dayCounts, error) {
	project := txn.Plain(filter.Project)
	counts, err := t.loadCounts(project, time.Time{})
	if err != nil || filter.Verdict != "" {
		maps.DeleteFunc(counts, func(key dayKey, _ int) bool { return key.verdict != filter.Verdict })
		return counts, err
	}
	streams, changes := t.VisibleProjects("project"), t.VisibleRows("journal")
	streams.Equal("project", project)
	streams.Add("type <> ?", LiveAction)
	if err := t.among(&changes, "journal.stream", "SELECT id FROM journal_streams WHERE "+streams.String(), streams.Args); err != nil {
		return nil, err
	}
	return counts, t.countByDay(counts, "SELECT at, stream FROM journal INDEXED BY journal_by_stream WHERE "+changes.String(), changes.Args)
}
