package journal

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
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

// dayCounts holds a number of live actions for each key.
type dayCounts map[dayKey]int

func (c dayCounts) add(project string, agent int64, at time.Time, verdict string, actions int) {
	day := dayOf(at)
	c[dayKey{project, agent, day, verdict}] += actions
	c[dayKey{project, allAgents, day, verdict}] += actions
	c[dayKey{allProjects, allAgents, day, verdict}] += actions
}

// saveCounts adds to the stored totals.
func (t *tx) saveCounts(counts dayCounts) error {
	rows := make([][]any, 0, len(counts))
	for key, actions := range counts {
		rows = append(rows, []any{key.project, key.agent, key.day, key.verdict, actions})
	}
	return t.ExecRows(`INSERT INTO journal_days (project, agent_id, day, verdict, actions) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (project, agent_id, day, verdict) DO UPDATE SET actions = journal_days.actions + excluded.actions`, rows)
}

// uncount takes the live actions among chosen rows of the journal out of the stored totals.
func (t *tx) uncount(chosen sqldb.Where) error {
	counts := dayCounts{}
	chosen.Add("s.type = ?", LiveAction)
	err := t.Each(`SELECT journal.project, journal.agent_id, journal.at, s.verdict
		FROM journal JOIN journal_streams s ON s.id = journal.stream WHERE `+chosen.String(), chosen.Args, func(rows *sql.Rows) error {
		var project, verdict string
		var agent int64
		var at time.Time
		err := rows.Scan(&project, &agent, sqldb.Time(&at), &verdict)
		counts.add(project, agent, at, verdict, -1)
		return err
	})
	if err != nil {
		return err
	}
	return t.saveCounts(counts)
}

func checkDays(count int) error {
	const most = 1000
	if count < 0 || count > most {
		return txn.Refuse("days", "must be at most %d", most)
	}
	return nil
}

// Days counts live actions by verdict for each of the last days, oldest first, in one project or in all for "".
func (s Session) Days(ctx context.Context, project string, count int) ([]Day, error) {
	if err := checkDays(count); err != nil {
		return nil, err
	}
	_ = s.runner.CatchUp(ctx) // Journal reports why the spool cannot be taken in
	var days []Day
	err := s.read(ctx, func(t *tx) error {
		counts, err := t.loadCounts(project, firstOfDays(t.Now, count))
		days = counts.days(t.Now, count)
		return err
	})
	return days, err
}

func firstOfDays(last time.Time, count int) time.Time {
	year, month, day := last.Local().Date()
	return time.Date(year, month, day-count+1, 0, 0, 0, 0, time.Local)
}

// days lays out counts that are keyed by day and verdict alone, for the days up to a last one.
func (c dayCounts) days(last time.Time, count int) []Day {
	first, days := firstOfDays(last, count), make([]Day, count)
	for i := range days {
		days[i].Date = first.AddDate(0, 0, i)
		for verdict, name := range policy.VerdictNames {
			days[i].Counts[verdict] = c[dayKey{day: dayOf(days[i].Date), verdict: name}]
		}
	}
	return days
}

func (t *tx) loadCounts(project string, first time.Time) (dayCounts, error) {
	counts := dayCounts{}
	chosen := t.VisibleRows("journal_days")
	if chosen.Empty() {
		chosen.Add("project = ? AND agent_id = ?", cmp.Or(project, allProjects), allAgents)
	} else {
		// The totals include what this caller may not see, so theirs are summed agent by agent.
		chosen.Add("agent_id >= 0")
		chosen.Equal("project", project)
	}
	chosen.Add("day >= ?", dayOf(first))
	return counts, t.Each("SELECT day, verdict, sum(actions) FROM journal_days WHERE "+chosen.String()+" GROUP BY day, verdict", chosen.Args,
		func(rows *sql.Rows) error {
			var key dayKey
			var actions int
			err := rows.Scan(&key.day, &key.verdict, &actions)
			counts[key] = actions
			return err
		})
}
