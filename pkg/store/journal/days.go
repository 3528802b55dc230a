package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"relaybay/pkg/policy"
)

const (
	allProjects = "*"
	allAgents   = -1
)

// Day counts the live actions of one local day.
type Day struct {
	Date time.Time `json:"date"`
	// Counts is indexed by policy.Verdict.
	Counts [policy.Deny + 1]int `json:"counts"`
}

type dayKey struct {
	project      string
	agent        int64
	day, verdict string
}

func dayOf(at time.Time) string { return at.Local().Format(time.DateOnly) }

// count notes live actions for saveCounts, which writes each day's total once per transaction.
func (t *tx) count(project string, agent int64, at time.Time, verdict string, actions int) {
	day := dayOf(at)
	t.counts[dayKey{project, agent, day, verdict}] += actions
	t.counts[dayKey{project, allAgents, day, verdict}] += actions
	t.counts[dayKey{allProjects, allAgents, day, verdict}] += actions
}

func (t *tx) saveCounts() error {
	for key, actions := range t.counts {
		if err := t.exec(`INSERT INTO journal_days VALUES (?, ?, ?, ?, ?) ON CONFLICT (project, agent_id, day, verdict)
			DO UPDATE SET actions = journal_days.actions + excluded.actions`,
			key.project, key.agent, key.day, key.verdict, actions); err != nil {
			return err
		}
	}
	return nil
}

// countRows counts the live actions among chosen rows of the journal.
func (t *tx) countRows(chosen where, sign int) error {
	chosen.add("s.type = ?", LiveAction)
	return t.each(`SELECT journal.project, journal.agent_id, journal.at, s.verdict
		FROM journal JOIN journal_streams s ON s.id = journal.stream WHERE `+chosen.String(), chosen.args, func(rows *sql.Rows) error {
		var project, verdict string
		var agent int64
		var at time.Time
		err := rows.Scan(&project, &agent, timeColumn{&at}, &verdict)
		t.count(project, agent, at, verdict, sign)
		return err
	})
}

// Days counts live actions by verdict for each of the last days, oldest first, in one project or in all for "".
func (s *Session) Days(ctx context.Context, project string, count int) ([]Day, error) {
	_ = s.store.TakeInSpool(ctx) // Journal reports why the spool cannot be taken in
	var days []Day
	err := s.read(ctx, func(t *tx) error {
		year, month, today := t.now.Local().Date()
		first := time.Date(year, month, today-count+1, 0, 0, 0, 0, time.Local)
		err := t.loadCounts(project, first)
		for i := range count {
			day := Day{Date: first.AddDate(0, 0, i)}
			for verdict, name := range policy.VerdictNames {
				day.Counts[verdict] = t.counts[dayKey{day: dayOf(day.Date), verdict: name}]
			}
			days = append(days, day)
		}
		return err
	})
	return days, err
}

func (t *tx) loadCounts(project string, first time.Time) error {
	chosen := t.visibleRows("journal_days")
	if len(chosen.terms) == 0 {
		chosen.add("project = ? AND agent_id = ?", cmp.Or(project, allProjects), allAgents)
	} else {
		// The totals include what this caller may not see, so theirs are summed agent by agent.
		chosen.add("agent_id >= 0")
		chosen.equal("project", project)
	}
	chosen.add("day >= ?", dayOf(first))
	return t.each("SELECT day, verdict, sum(actions) FROM journal_days WHERE "+chosen.String()+" GROUP BY day, verdict", chosen.args,
		func(rows *sql.Rows) error {
			var key dayKey
			var actions int
			err := rows.Scan(&key.day, &key.verdict, &actions)
			t.counts[key] = actions
			return err
		})
}
