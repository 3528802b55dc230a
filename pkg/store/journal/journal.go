package journal

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Filter chooses events. Empty fields choose all.
type Filter struct {
	Project, Environment string
	// Agent is an agent's slug. It chooses those below the agent too.
	Agent           string
	Type            EventType
	Verdict, Effect string
	Outcome         Outcome
	// Reveals chooses the calls that would show an agent a live secret.
	Reveals bool
	// Client is a coding agent's name, as --client takes it.
	Client string
	// Person is a login or a service profile's name, and Machine a joined machine's.
	Person, Machine string
	// Since is inclusive and Until is not.
	Since, Until time.Time
	// Search holds words that must all occur in the command, route, task or change, in any letter case.
	Search string
	// BeforeID continues from a page's Next.
	BeforeID int64
	// AfterID gives the earliest events that were journalled after a page's Latest. Repeat while Next is set.
	AfterID int64
	// Limit is 50 unless given, and at most MaxPage.
	Limit int
}

// MaxPage is the most events that one page holds.
const MaxPage = 1000

// Page is a part of the journal, newest first.
type Page struct {
	Events []Event
	// Next is zero when there are no more events.
	Next int64
	// Latest is the AfterID that gives what arrives after this page. It is never zero.
	Latest int64
	// Behind says why the newest calls are missing, when the spool could not be taken in.
	Behind string
}

// Journal gives a page of events.
func (s Session) Journal(ctx context.Context, filter Filter) (*Page, error) {
	page := &Page{}
	if err := s.runner.CatchUp(ctx); err != nil {
		page.Behind = err.Error()
	}
	limit := min(cmp.Or(max(filter.Limit, 0), 50), MaxPage)
	err := s.read(ctx, func(t *tx) (err error) {
		query, err := t.chooseEvents(filter, limit)
		if err != nil {
			return err
		}
		var chosen sqldb.Where
		chosen.Add("journal.id IN ("+query.selecting("journal.id", limit+1)+")", query.Args...)
		if page.Events, err = t.events(chosen, strings.Replace(query.order, searchID, "journal.id", 1)); err != nil {
			return err
		}
		if len(page.Events) > limit {
			page.Events = page.Events[:limit]
			page.Next = page.Events[limit-1].ID
		}
		if filter.AfterID != 0 {
			slices.Reverse(page.Events)
			page.Latest = page.Next
			if page.Next != 0 {
				return nil
			}
		}
		return t.Row("SELECT coalesce(max(id), -1) FROM journal").Scan(&page.Latest)
	})
	return page, err
}

// Event gives one event.
func (s Session) Event(ctx context.Context, id int64) (*Event, error) {
	var events []Event
	err := s.read(ctx, func(t *tx) (err error) {
		chosen := t.VisibleRows("journal")
		chosen.Add("journal.id = ?", id)
		if events, err = t.events(chosen, "journal.id"); err == nil && len(events) == 0 {
			return txn.NotFound("the journal has no event %d", id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &events[0], nil
}

// events gives the chosen events as the caller may see them.
func (t *tx) events(chosen sqldb.Where, order string) ([]Event, error) {
	events, err := t.stored(chosen, order)
	if err != nil {
		return nil, err
	}
	return events, txn.WithoutHiddenSenders(t.Tx, events, func(e *Event) *string { return &e.By })
}

func (t *tx) stored(chosen sqldb.Where, order string) ([]Event, error) {
	events := []Event{}
	err := t.Each(`SELECT journal.body, journal.id, journal.at, s.type, s.project, s.environment, s.verdict, s.effect, journal.agent_id,
		journal.agent, journal.session, journal.subagent, journal.tool_use_id, journal.outcome, journal.client, journal.person, journal.machine
		FROM journal NOT INDEXED JOIN journal_streams s ON s.id = journal.stream WHERE `+chosen.String()+" ORDER BY "+order,
		chosen.Args, func(rows *sql.Rows) error {
			var e Event
			err := rows.Scan(sqldb.JSON(&e), &e.ID, sqldb.Time(&e.At), &e.Type, &e.Project, &e.Environment, &e.Verdict, &e.Effect,
				&e.AgentID, &e.Agent, &e.Session, &e.Subagent, &e.ToolUseID, &e.Outcome, &e.Client, &e.Person, &e.Machine)
			events = append(events, e)
			return err
		})
	return events, err
}
