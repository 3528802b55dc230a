package agents

import (
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/txn"
)

// source is where an event comes from: a session, the subagent in it or else the session again, and the task in progress.
type source struct {
	session, agent *agentRow
	task           string
}

// sourceOf registers the agents that are new, so that no live action is ever shown without its agent's Access.
func (t *intake) sourceOf(event *spool.Event, detail spool.AgentDetail) (from source, err error) {
	key := agentKey{detail.Agent, event.Session, event.Subagent}
	if known, found := t.sources[key]; found {
		return known, nil
	}
	var session, agent *agentRow
	if detail.Agent != 0 {
		session, err = t.agentHere("a.id = ?", detail.Agent)
	}
	if session == nil && err == nil && event.Session != "" {
		session, err = t.agentHere("a.session = ? AND a.subagent = ''", event.Session)
		if session == nil && err == nil && event.Type != spool.Ended {
			session, err = t.registerSession(event.Session, t.ownerOf(detail), event.Project, event.Dir)
		}
	}
	if session != nil && err == nil && session.clientName == "" {
		session.clientName = event.Client
		err = t.Exec("UPDATE agents SET client_name = ? WHERE id = ?", event.Client, session.ID)
	}
	if session != nil && err == nil {
		err = t.adopt(session, event.Project)
	}
	agent = session
	if session != nil && err == nil && event.Subagent != "" {
		agent, err = t.agentWhere("a.top_id = ? AND a.parent_id = ? AND a.subagent = ?", session.top, session.ID, event.Subagent)
		if agent == nil && err == nil && event.Type != spool.Ended {
			agent, err = t.registerSubagent(session, event)
		}
	}
	from = source{session: session, agent: agent}
	if agent != nil && err == nil {
		from.task, err = t.taskInProgress(session, agent)
		t.sources[key] = from
	}
	return from, err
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
		profile: t.profileOf(owner),
	}, nil)
}

func (t *tx) registerSubagent(session *agentRow, event *spool.Event) (*agentRow, error) {
	slug, err := t.freeSlug(session.Slug+"/"+txn.AsName(event.AgentType, "subagent")+"-", event.Subagent)
	if err != nil {
		return nil, err
	}
	return t.insertAgent(&agentRow{
		Agent: access.Agent{Slug: slug}, kind: Subagent, role: session.role, gitHubRole: session.gitHubRole,
		session: session.session, subagent: event.Subagent, dir: event.Dir, ended: session.ended, clientName: event.Client,
	}, session)
}

// freeSlug ends a prefix with the start of one of a client's ids, or with as much of it as it takes to be new.
func (t *tx) freeSlug(prefix, id string) (string, error) {
	id = txn.AsName(id, "unnamed")
	slug := prefix + id[:min(len(id), 8)]
	for try := 1; ; try++ {
		if taken, err := t.Exists("SELECT 1 FROM agents WHERE slug = ?", slug); !taken {
			return slug, err
		}
		slug = prefix + id
		if try > 1 {
			slug = fmt.Sprintf("%s-%d", slug, try)
		}
	}
}

func (t *tx) started(a *agentRow, event *spool.Event, detail spool.AgentDetail) error {
	switch {
	case a.kind == Subagent:
		return t.Exec("UPDATE agents SET ended = FALSE WHERE id = ?", a.ID)
	case detail.Agent == a.ID && (detail.Cleared || a.session == event.Session):
		// Whoever has attached may clear the conversation; the agent goes on in the new one.
		t.Publish = t.Publish || detail.Cleared
		return t.Exec("UPDATE agents SET session = ?, resumable = TRUE, ended = FALSE WHERE id = ?", event.Session, a.ID)
	case a.kind == Spawned || detail.Agent == a.ID:
		return nil
	}
	launch := event.Session
	if detail.Cleared && detail.Client != "" {
		before, err := t.agentHere("a.client = ? AND a.id <> ?", detail.Client, a.ID)
		if err != nil {
			return err
		}
		if before != nil {
			launch = before.launchSession
		}
	} else if a.launchSession != launch && a.launchSession != "" && detail.Client != "" {
		// After compaction the same client still runs the same MCP server; after a resume it is a new one.
		if same, err := t.Exists("SELECT 1 FROM agents WHERE id = ? AND client = ?", a.ID, detail.Client); same || err != nil {
			launch = a.launchSession
		}
	}
	a.launchSession = launch // later events of this batch are handed the same row
	return t.Exec(`UPDATE agents SET ended = FALSE, client = ?, launch_session = ?, dir = coalesce(nullif(dir, ''), ?),
		workspace = coalesce(workspace, (SELECT slug FROM projects WHERE slug = ?)) WHERE id = ?`,
		detail.Client, launch, event.Dir, event.Project, a.ID)
}
