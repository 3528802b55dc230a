package store

import (
	"context"
	"database/sql"
	"time"

	"relaybay/pkg/policy"
)

const allProjects = "*"

// Day counts the live actions of one local day.
type Day struct {
	Date time.Time `json:"date"`
	// Counts is indexed by policy.Verdict.
	Counts [policy.Deny + 1]int `json:"counts"`
}

type dayKey struct{ project, day, verdict string }

func dayOf(at time.Time) string { return at.Local().Format(time.DateOnly) }

// count notes live actions for saveCounts, which writes each day's total once per transaction.
func (t *tx) count(project string, at time.Time, verdict string, actions int) {
	day := dayOf(at)
	t.counts[dayKey{project, day, verdict}] += actions
	t.counts[dayKey{allProjects, day, verdict}] += actions
}

func (t *tx) saveCounts() error {
	for key, actions := range t.counts {
		if err := t.exec(`INSERT INTO journal_days VALUES (?, ?, ?, ?) ON CONFLICT (project, day, verdict)
			DO UPDATE SET actions = journal_days.actions + excluded.actions`, key.project, key.day, key.verdict, actions); err != nil {
			return err
		}
	}
	return nil
}

// countRows counts the live actions among chosen rows of the journal.
func (t *tx) countRows(chosen where, sign int) error {
	chosen.add("s.type = ?", LiveAction)
	return t.each("SELECT journal.project, journal.at, s.verdict FROM journal JOIN journal_streams s ON s.id = journal.stream WHERE "+
		chosen.String(), chosen.args, func(rows *sql.Rows) error {
		var project, verdict string
		var at time.Time
		err := rows.Scan(&project, timeColumn{&at}, &verdict)
		t.count(project, at, verdict, sign)
		return err
	})
}

// Days counts live actions by verdict for each of the last days, oldest first, in one project or in all for "".
func (s *Session) Days(ctx context.Context, project string, count int) ([]Day, error) {
	if project == "" {
		project = allProjects
	}
	_ = s.store.TakeInSpool(ctx) // Journal reports why the spool cannot be taken in
	var days []Day
	err := s.read(ctx, func(t *tx) error {
		year, month, today := t.now.Local().Date()
		first := time.Date(year, month, today-count+1, 0, 0, 0, 0, time.Local)
		err := t.loadCounts(project, first)
		for i := range count {
			day := Day{Date: first.AddDate(0, 0, i)}
			for verdict, name := range policy.VerdictNames {
				day.Counts[verdict] = t.counts[dayKey{project, dayOf(day.Date), name}]
			}
			days = append(days, day)
		}
		return err
	})
	return days, err
}

func (t *tx) loadCounts(project string, first time.Time) error {
	// The totals include what some callers may not see, so theirs are counted from the rows.
	if visible := t.visibleRows("journal"); len(visible.terms) > 0 {
		visible.add("journal.at >= ?", first.UnixMilli())
		return t.countRows(visible, 1)
	}
	return t.each("SELECT day, verdict, actions FROM journal_days WHERE project = ? AND day >= ?", []any{project, dayOf(first)},
		func(rows *sql.Rows) error {
			key, actions := dayKey{project: project}, 0
			err := rows.Scan(&key.day, &key.verdict, &actions)
			t.counts[key] = actions
			return err
		})
}
