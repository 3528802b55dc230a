package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
)

// takeEvent takes in one event of the spool. It has no caller, and must not fail on an event that it cannot use.
func (t *tx) takeEvent(event *spool.Event) error {
	detail := event.AgentDetail()
	switch event.Type {
	case spool.Ran, spool.Failed:
		return t.recordOutcome(event)
	case spool.Claimed:
		return t.settleClaim(detail.Claim, event.At)
	case spool.LiveAction, spool.Started, spool.Ended, spool.ApprovalAsked, spool.PullRequestOpened:
	default:
		return nil
	}
	session, agent, err := t.agentsOf(event, detail)
	switch {
	case err != nil:
		return err
	case event.Type == spool.LiveAction:
		action := liveAction(event)
		if agent != nil {
			action.AgentID, action.Agent = agent.ID, agent.Slug
		}
		return t.record(action)
	case agent == nil:
		return nil
	case event.Type == spool.Started:
		return t.started(agent, event, detail)
	case event.Type == spool.Ended:
		// A spawned agent outlives its client: only its subagents end with that.
		return t.exec(`UPDATE agents SET ended = TRUE WHERE top_id = ?2
			AND (id = ?1 AND kind <> 'spawned' OR parent_id = ?1 AND kind = 'subagent')`, agent.ID, agent.top)
	case event.Type == spool.ApprovalAsked:
		return t.askApproval(agent, event, detail)
	}
	return cmp.Or(t.exec("UPDATE agents SET pull_request = ? WHERE id = ?", detail.PullRequest, session.ID),
		t.note(session.ID, HistoryState, "", "opened "+detail.PullRequest))
}

// agentsOf gives the session that an event comes from, and the subagent in it or else the session again.
// It registers those that are new, so that no live action is ever shown without its agent's Access.
func (t *tx) agentsOf(event *spool.Event, detail spool.AgentDetail) (session, agent *agentRow, err error) {
	key := agentKey{detail.Agent, event.Session, event.Subagent}
	if known, found := t.agents[key]; found {
		return known[0], known[1], nil
	}
	if detail.Agent != 0 {
		session, err = t.agentWhere("a.id = ?", detail.Agent)
	}
	if session == nil && err == nil && event.Session != "" {
		session, err = t.agentWhere("a.session = ? AND a.subagent = ''", event.Session)
		if session == nil && err == nil && event.Type != spool.Ended {
			session, err = t.registerSession(event.Session, cmp.Or(detail.Account, osAccount), event.Project, event.Dir)
		}
	}
	if agent = session; session != nil && err == nil && event.Subagent != "" {
		agent, err = t.agentWhere("a.top_id = ? AND a.parent_id = ? AND a.subagent = ?", session.top, session.ID, event.Subagent)
		if agent == nil && err == nil && event.Type != spool.Ended {
			agent, err = t.registerSubagent(session, event)
		}
	}
	if agent != nil {
		t.agents[key] = [2]*agentRow{session, agent}
	}
	return session, agent, err
}

// agentKey is what an event says of where it comes from. One intake sees the same few many times.
type agentKey struct {
	credential        int64
	session, subagent string
}

// registerSession adds a session that a person opened. It has their own rights on GitHub, and so is Private (rule 15).
func (t *tx) registerSession(session string, owner int64, workspace, dir string) (*agentRow, error) {
	slug, err := t.freeSlug("session-", session)
	if err != nil {
		return nil, err
	}
	return t.insertAgent(&agentRow{
		Agent: access.Agent{Slug: slug, Workspace: workspace, Owner: owner, Access: access.Setting{Mode: access.Private}},
		kind:  OpenedByHand, role: access.RoleAgent, session: session, launchSession: session, dir: dir, resumable: true,
	}, nil)
}

func (t *tx) registerSubagent(session *agentRow, event *spool.Event) (*agentRow, error) {
	slug, err := t.freeSlug(session.Slug+"/"+asName(event.AgentType, "subagent")+"-", event.Subagent)
	if err != nil {
		return nil, err
	}
	return t.insertAgent(&agentRow{
		Agent: access.Agent{Slug: slug}, kind: Subagent, role: session.role, gitHubRole: session.gitHubRole,
		session: session.session, subagent: event.Subagent, dir: event.Dir, ended: session.ended,
	}, session)
}

// freeSlug ends a prefix with the start of one of Claude Code's ids, or with as much of it as it takes to be new.
func (t *tx) freeSlug(prefix, id string) (string, error) {
	id = asName(id, "unnamed")
	slug := prefix + id[:min(len(id), 8)]
	for try := 1; ; try++ {
		if taken, err := t.exists("SELECT 1 FROM agents WHERE slug = ?", slug); !taken {
			return slug, err
		}
		if slug = prefix + id; try > 1 {
			slug = fmt.Sprintf("%s-%d", slug, try)
		}
	}
}

func (t *tx) started(a *agentRow, event *spool.Event, detail spool.AgentDetail) error {
	switch {
	case a.kind == Subagent:
		return t.exec("UPDATE agents SET ended = FALSE WHERE id = ?", a.ID)
	case detail.Agent == a.ID && (detail.Cleared || a.session == event.Session):
		// Whoever has attached may clear the conversation; the agent goes on in the new one.
		t.publish = t.publish || detail.Cleared
		return t.exec("UPDATE agents SET session = ?, resumable = TRUE, ended = FALSE WHERE id = ?", event.Session, a.ID)
	case a.kind == Spawned || detail.Agent == a.ID:
		return nil
	}
	launch := event.Session
	if detail.Cleared && detail.Client != "" {
		before, err := t.agentWhere("a.client = ? AND a.id <> ?", detail.Client, a.ID)
		if err != nil {
			return err
		}
		if before != nil {
			launch = before.launchSession
		}
	} else if a.launchSession != launch && a.launchSession != "" && detail.Client != "" {
		// After compaction the same client still runs the same MCP server; after a resume it is a new one.
		if same, err := t.exists("SELECT 1 FROM agents WHERE id = ? AND client = ?", a.ID, detail.Client); same || err != nil {
			launch = a.launchSession
		}
	}
	return t.exec(`UPDATE agents SET ended = FALSE, client = ?, launch_session = ?, dir = coalesce(nullif(dir, ''), ?),
		workspace = coalesce(workspace, (SELECT slug FROM projects WHERE slug = ?)) WHERE id = ?`,
		detail.Client, launch, event.Dir, event.Project, a.ID)
}

// settleClaim notes that a follow-up was delivered or an approval used, and takes it out of the snapshot.
func (t *tx) settleClaim(claim string, at time.Time) error {
	t.publish = true
	var agent int64
	var opening bool
	entry := HistoryEntry{At: at, Kind: HistoryDelivered}
	err := t.row("UPDATE follow_ups SET claimed_at = ? WHERE claim = ? AND claimed_at = 0 RETURNING agent_id, opening, sender",
		t.now.UnixMilli(), claim).Scan(&agent, &opening, &entry.Text)
	entry.Text = "the follow-up from " + entry.Text
	if errors.Is(err, sql.ErrNoRows) {
		err = t.row("UPDATE approvals SET status = 'used' WHERE claim = ? AND status <> 'used' RETURNING agent_id, command", claim).
			Scan(&agent, &entry.Text)
		entry.Kind, entry.Text = HistoryState, "made the approved call: "+entry.Text
	}
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err == nil && !opening {
		err = t.addHistory(agent, entry)
	}
	return cmp.Or(err, t.forgetClaims())
}

func (t *tx) forgetClaims() error {
	spool.ForgetClaims(t.store.home, t.now, func(claim string, since time.Time) bool {
		offered, err := t.exists(`SELECT 1 FROM follow_ups WHERE claim = ?1 AND (claimed_at = 0 OR claimed_at > ?2)
			UNION ALL SELECT 1 FROM approvals WHERE claim = ?1 AND ends_at > ?2`, claim, since.UnixMilli())
		return offered || err != nil
	})
	return t.exec("DELETE FROM follow_ups WHERE claimed_at BETWEEN 1 AND ?", t.now.AddDate(0, 0, -1).UnixMilli())
}
