package agents

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/inbox"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// The decisions on an approval, as the journal has them.
const (
	ApprovalGiven   journal.EventType = "approval.give"
	ApprovalRefused journal.EventType = "approval.refuse"
)

// How long an approved call may be made for.
const (
	DefaultApprovalTime = 15 * time.Minute
	MaxApprovalTime     = 24 * time.Hour
)

// maxWaitingApprovals keeps one agent from burying the Inbox. Its further calls are refused all the same.
const maxWaitingApprovals = 50

// waitingSince gives the time of asking before which a request has expired undecided: its reasons will not hold any more.
func (t *tx) waitingSince() int64 { return t.Now.AddDate(0, 0, -7).UnixMilli() }

// Approval is a call that met "ask" with nobody there. Approving lets that exact call through once.
type Approval struct {
	ID          int64        `json:"id"`
	Status      inbox.Status `json:"status"`
	Project     string       `json:"project,omitempty"`
	Environment string       `json:"environment,omitempty"`
	AgentID     int64        `json:"-"`
	Agent       string       `json:"agent"`
	Task        string       `json:"task,omitempty"`
	Tool        string       `json:"tool"`
	Command     string       `json:"command"`
	Dir         string       `json:"dir"`
	Effect      string       `json:"effect"`
	Reason      string       `json:"reason"`
	AskedAt     time.Time    `json:"asked_at"`
	DecidedAt   time.Time    `json:"decided_at,omitzero"`
	DecidedBy   string       `json:"decided_by,omitempty"`
	Until       time.Time    `json:"until,omitzero"`
	Note        string       `json:"note,omitempty"`
	Client      string       `json:"client,omitempty"`
	// Person owns the agent, and Machine is the joined machine that it runs on, to which an approval is bound.
	Person  string `json:"person,omitempty"`
	Machine string `json:"machine,omitempty"`
	// NeedsAnother is set in a listing when the caller is the one person whose yes does not count.
	NeedsAnother bool `json:"needs_another_person,omitempty"`
	// EndedSession is set when the call came from a session that has ended, which relaybay does not resume.
	EndedSession string `json:"ended_session,omitempty"`
}

// NextStep says what a person must do for an approved call to be made, or is empty.
func (v *Approval) NextStep() string {
	const ended = "Its session has ended, so the approval is for the next one that makes this call in that folder."
	switch {
	case v.EndedSession == "":
		return ""
	case v.Client == spawnedClient:
		return ended + " To have it go on, run there: claude -p --resume " + v.EndedSession + ` "Carry on."`
	}
	return ended
}

// withdrawAnswered closes a request whose call has run, since a person said yes at the client's own prompt.
func (t *intake) withdrawAnswered(event *spool.Event, detail spool.AgentDetail) error {
	if detail.Call == "" {
		return nil
	}
	from, err := t.sourceOf(event, detail)
	if from.agent == nil || err != nil {
		return err
	}
	return t.Exec("UPDATE approvals SET status = 'withdrawn', decided_at = ? WHERE agent_id = ? AND call = ? AND status = 'waiting'",
		event.At.UnixMilli(), from.agent.ID, detail.Call)
}

func (t *tx) askApproval(from source, event *spool.Event, detail spool.AgentDetail) error {
	a := from.agent
	var waiting, same int
	if err := t.Row(`SELECT count(*), count(*) FILTER (WHERE call = ?) FROM approvals INDEXED BY approvals_by_agent
		WHERE agent_id = ? AND status = 'waiting' AND asked_at > ?`, detail.Call, a.ID, t.waitingSince()).
		Scan(&waiting, &same); err != nil || same > 0 || waiting >= maxWaitingApprovals || a.halt == snapshot.Stopped {
		return err
	}
	if err := t.note(a.ID, HistoryState, "", "asked for approval of: "+event.Command.String()); err != nil {
		return err
	}
	id, err := t.Insert(`INSERT INTO approvals (agent_id, project, environment, call, code, claim, tool, command, dir, effect, reason, task,
			status, asked_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting', ?)`,
		a.ID, event.Project, event.Environment, detail.Call, detail.Code, rand.Text(),
		event.Tool, event.Command.String(), event.Dir, event.Effect.String(), detail.Reason.String(), from.task, event.At.UnixMilli())
	if err != nil {
		return err
	}
	return t.announceRequest(id, a, event)
}

func (t *tx) chooseApprovals(filter inbox.Filter) sqldb.Where {
	chosen := t.VisibleRows("approvals")
	chosen.Equal("approvals.project", txn.Plain(filter.Project))
	if filter.Decided && !filter.All {
		chosen.Add("approvals.status <> 'waiting' OR approvals.asked_at <= ?", t.waitingSince())
	} else if !filter.All {
		chosen.Add("approvals.status = 'waiting' AND approvals.asked_at > ?", t.waitingSince())
	}
	return chosen
}

// Approvals lists requests for approval. It takes the Inbox's one filter.
func (s Session) Approvals(ctx context.Context, filter inbox.Filter) (approvals []Approval, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		approvals, err = t.approvals(t.chooseApprovals(filter), filter)
		for i := 0; i < len(approvals) && err == nil; i++ {
			err = t.markOwn(&approvals[i])
		}
		return err
	})
	return approvals, err
}

func (t *tx) markOwn(v *Approval) error {
	if v.Status != inbox.Waiting || t.Who.Agent != nil {
		return nil
	}
	a, err := t.agentNamed(v.Agent)
	if err == nil {
		err = t.requireSecondPerson(v, a)
	}
	if v.NeedsAnother = errors.Is(err, ErrOwnRequest); v.NeedsAnother {
		return nil
	}
	return err
}

// CountApprovals counts the requests that a filter chooses, whatever its limit.
func (s Session) CountApprovals(ctx context.Context, filter inbox.Filter) (count int, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		chosen := t.chooseApprovals(filter)
		return t.Row("SELECT count(*) FROM approvals WHERE "+chosen.String(), chosen.Args...).Scan(&count)
	})
	return count, err
}

// Approval gives one request.
func (s Session) Approval(ctx context.Context, id int64) (approval *Approval, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		approval, err = t.approval(id)
		return err
	})
	return approval, err
}

// ApprovalWithCode gives the newest request that the hook has shown a person under a code.
func (s Session) ApprovalWithCode(ctx context.Context, code string) (approval *Approval, err error) {
	err = s.readAgents(ctx, func(t *tx) error {
		chosen := t.VisibleRows("approvals")
		chosen.Add("approvals.id = (SELECT max(id) FROM approvals coded WHERE code = ? AND code <> '')", txn.Plain(code))
		found, err := t.approvals(chosen, inbox.Filter{Limit: 1})
		if err != nil || len(found) == 0 {
			return cmp.Or(err, txn.NotFound("there is no request with that code; the Inbox lists those that wait"))
		}
		approval = &found[0]
		return nil
	})
	return approval, err
}

func (t *tx) approval(id int64) (*Approval, error) {
	chosen := t.VisibleRows("approvals")
	chosen.Add("approvals.id = ?", id)
	found, err := t.approvals(chosen, inbox.Filter{Limit: 1})
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, txn.NotFound("there is no request a%d; the Inbox lists those that wait", id))
	}
	return &found[0], nil
}

func (t *tx) approvals(chosen sqldb.Where, page inbox.Filter) ([]Approval, error) {
	return sqldb.Collect(t, `SELECT id,
		CASE WHEN status = 'approved' AND ends_at <= ? OR status = 'waiting' AND asked_at <= ? THEN 'expired' ELSE status END,
		coalesce((SELECT host.session FROM agents a JOIN agents host ON host.id = `+hostID+`
			WHERE a.id = agent_id AND host.kind = 'session' AND host.ended), ''), project, environment,
		agent_id, (SELECT slug FROM agents WHERE id = agent_id), task, tool, command, dir, effect, reason, asked_at,
		decided_at, decided_by, ends_at, note, (SELECT client_name FROM agents WHERE id = agent_id),
		coalesce((SELECT login FROM agents a JOIN accounts o ON o.id = a.owner_id WHERE a.id = agent_id), ''),
		coalesce((SELECT m.name FROM agents a JOIN machines m ON m.id = a.machine_id WHERE a.id = agent_id), '')
		FROM approvals WHERE `+chosen.String()+" ORDER BY "+page.Order()+" LIMIT ?",
		append(append([]any{t.Now.UnixMilli(), t.waitingSince()}, chosen.Args...), sqldb.OrAll(page.Limit)), func(v *Approval) []any {
			return []any{&v.ID, &v.Status, &v.EndedSession, &v.Project, &v.Environment, &v.AgentID, &v.Agent, &v.Task,
				&v.Tool, &v.Command, &v.Dir, &v.Effect, &v.Reason, sqldb.Time(&v.AskedAt),
				sqldb.Time(&v.DecidedAt), &v.DecidedBy, sqldb.Time(&v.Until), &v.Note, &v.Client, &v.Person, &v.Machine}
		})
}

// Approve lets a requested call through once, within a time (0 for the default), and tells the agent;
// see runner.Approve, which also resumes an idle one. AgentID in the result is the agent that is told.
func (s Session) Approve(ctx context.Context, id int64, within time.Duration, note string) (*Approval, error) {
	return s.decideApproval(ctx, id, ApprovalGiven, note, func(t *tx, v *Approval) (string, error) {
		within = cmp.Or(within, DefaultApprovalTime)
		if within < time.Second || within > MaxApprovalTime {
			return "", txn.Refuse("for", "must be between 1s and 24h")
		}
		v.Status, v.Until = inbox.Approved, t.Now.Add(within)
		return fmt.Sprintf("%s Make exactly this %s call again, from %s, before %s. It goes through once:\n%s",
			strings.TrimSpace("Your request is approved. "+v.Note), v.Tool, v.Dir, v.Until.Format("15:04:05 MST"), v.Command), nil
	})
}

// Refuse closes a request and tells the agent, with a note if there is one; see runner.Refuse.
func (s Session) Refuse(ctx context.Context, id int64, note string) (*Approval, error) {
	return s.decideApproval(ctx, id, ApprovalRefused, note, func(_ *tx, v *Approval) (string, error) {
		v.Status = inbox.Rejected
		return strings.TrimSpace("Your request is refused. "+v.Note) + "\nDo not make this call, or do the same another way:\n" + v.Command, nil
	})
}

func (s Session) decideApproval(ctx context.Context, id int64, kind journal.EventType, note string,
	decide func(*tx, *Approval) (toAgent string, err error),
) (v *Approval, err error) {
	err = s.write(ctx, func(t *tx) error {
		if v, err = t.approval(id); err != nil {
			return err
		}
		a, err := t.agentNamed(v.Agent)
		if err = cmp.Or(err, t.Require(access.ApprovalDecide, v.Project)); err != nil {
			return err
		}
		if v.Status != inbox.Waiting {
			return txn.Stale("request a%d is already %s", v.ID, v.Status)
		}
		if kind == ApprovalGiven {
			if err := t.requireSecondPerson(v, a); err != nil {
				return err
			}
		}
		// A note is a follow-up in the decider's own words.
		if v.Note = strings.TrimSpace(note); v.Note != "" {
			if err := cmp.Or(t.requireOn(access.AgentEdit, a), t.CheckText("note", v.Note, txn.MaxMessage/2, v.Project)); err != nil {
				return err
			}
		}
		text, err := decide(t, v)
		if err != nil {
			return err
		}
		event := a.event(kind, t.Who.Name, fmt.Sprintf("%s request a%d: %s", v.Status, v.ID, v.Command))
		event.Project, event.Environment, v.DecidedAt, v.DecidedBy = v.Project, v.Environment, t.Now, t.Who.Name
		if a.kind == Subagent && a.ended {
			if a, err = t.agentWhere("a.id = ?", a.parent); err != nil {
				return err
			}
		}
		var ends int64
		v.AgentID = a.ID
		if v.Status == inbox.Approved {
			ends = v.Until.UnixMilli()
		}
		if err := t.Exec("UPDATE approvals SET status = ?, decided_at = ?, decided_by = ?, ends_at = ?, note = ? WHERE id = ?",
			v.Status, t.Now.UnixMilli(), v.DecidedBy, ends, v.Note, v.ID); err != nil {
			return err
		}
		if err := t.queue(a, t.Who.Name, txn.Cut(text, txn.MaxMessage), false); err != nil {
			return err
		}
		if err := t.tieNotice(v); err != nil {
			return err
		}
		return journal.Record(t.Tx, event)
	})
	return v, err
}

// tieNotice lets the hook drop the follow-up that has just been queued, if the agent makes the approved call before hearing it.
// One that holds a person's note is delivered all the same.
func (t *tx) tieNotice(v *Approval) error {
	if v.Status != inbox.Approved || v.Note != "" {
		return nil
	}
	return t.Exec(`UPDATE follow_ups SET claim = (SELECT claim FROM approvals WHERE id = ?) || CAST(? AS TEXT)
		WHERE id = (SELECT max(id) FROM follow_ups WHERE agent_id = ?)`, v.ID, snapshot.NoticeSuffix, v.AgentID)
}
