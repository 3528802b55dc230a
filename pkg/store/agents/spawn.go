package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
)

// AgentSpawned is an agent started through relaybay.
const AgentSpawned EventType = "agent.spawn"

// Limits that keep agents which start agents from running away.
const (
	maxPrompt   = 256 << 10
	maxDepth    = 8
	maxTreeSize = 100
)

// Spawn asks for a new agent. What is empty gets its default.
type Spawn struct {
	// Slug may be a path such as lead/tests, which puts the agent under its nearest ancestor that exists.
	Slug, Under string
	// Workspace defaults to the project of Dir. The agent works in Dir if that is inside its workspace, and else in the root.
	Workspace, Dir   string
	Role, GitHubRole string
	ServiceProfile   string
	AccessSetting
	// ForceNew replaces the agent of this slug with a fresh session, and Resurrect carries a stopped one's session on.
	ForceNew, Resurrect bool
	Prompt              string
}

// Spawn stores a new agent with its prompt waiting; see runner.Spawn, which also starts it.
// It gives the ids of the agents that were stopped to make room.
func (s *Session) Spawn(ctx context.Context, spawn Spawn) (agent *Agent, stopped []int64, err error) {
	spawn.Slug, spawn.Workspace = plain(spawn.Slug), plain(spawn.Workspace)
	located := ""
	if spawn.Dir != "" {
		if located, err = s.Locate(ctx, spawn.Dir); err != nil {
			return nil, nil, err
		}
	}
	usual := located
	if project, err := s.Choose(ctx, located, spawn.Dir); err == nil {
		usual = project.Slug
	}
	err = s.write(ctx, func(t *tx) error {
		p := spawning{tx: t, Spawn: spawn, usualWorkspace: usual}
		for _, step := range []func() error{p.findOld, p.findParent, p.place, p.chooseRoles, p.chooseAccess} {
			if err := step(); err != nil {
				return err
			}
		}
		if located != "" && located == p.agent.Workspace && !p.Resurrect {
			p.agent.dir = spawn.Dir
		}
		if err := t.checkText("prompt", spawn.Prompt, maxPrompt, p.agent.Workspace); err != nil {
			return err
		}
		if stopped, err = p.save(); err == nil {
			agent, err = t.describe(p.agent)
		}
		return err
	})
	return agent, stopped, err
}

// spawning is a Spawn being worked out. Each step authorises what it decides.
type spawning struct {
	*tx
	Spawn
	usualWorkspace     string
	old, parent, agent *agentRow
	roles              access.Roles
}

func (p *spawning) findOld() (err error) {
	for part := range strings.SplitSeq(p.Slug, "/") {
		err = cmp.Or(err, p.checkName("slug", part))
	}
	if err = cmp.Or(err, p.checkText("slug", p.Slug, maxTitle, "")); err != nil {
		return err
	}
	p.old, err = p.agentWhere("a.slug = ?", p.Slug)
	switch {
	case err != nil:
		return err
	case p.ForceNew && p.Resurrect:
		return errors.New("--force-new starts afresh and --resurrect carries on; choose one")
	case p.old == nil && p.Resurrect:
		return p.missing("agent", p.Slug)
	case p.old == nil:
		return nil
	case !p.ForceNew && !p.Resurrect && p.requireOn(access.AgentEdit, p.old) != nil:
		return refuse("slug", "%s is taken; choose another", p.Slug)
	case !p.ForceNew && !p.Resurrect:
		return refuse("slug", "%s is taken; choose another, or replace that agent with --force-new or --resurrect", p.Slug)
	}
	// Rule 8. Giving the replacement a prompt is directing it.
	if err := cmp.Or(p.requireOn(access.AgentUse, p.old), p.requireOn(access.AgentEdit, p.old)); err != nil {
		return err
	}
	switch {
	case p.old.kind == Subagent:
		return errors.New("a subagent is started by its session, and cannot be replaced")
	case p.old.halt == snapshot.Stopped:
		return nil
	case p.Resurrect:
		return fmt.Errorf("agent %s is not stopped; `relaybay agent send` gives it more to do", p.Slug)
	}
	return p.requireOn(access.AgentDelete, p.old)
}

func (p *spawning) findParent() (err error) {
	path := plain(p.Under)
	if path == "" {
		path = p.Slug[:max(strings.LastIndexByte(p.Slug, '/'), 0)]
	}
	for ; path != "" && p.parent == nil && err == nil; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
		p.parent, err = p.agentWhere("a.slug = ?", path)
	}
	switch {
	case err != nil:
		return err
	case p.Under != "" && p.parent == nil:
		return p.missing("agent", p.Under)
	case p.old != nil && p.Under != "" && p.parent.ID != p.old.parent:
		return refuse("under", "a replacement keeps the place of the old agent; leave it out")
	case p.old != nil:
		p.parent, err = p.agentWhere("a.id = ?", p.old.parent)
	}
	if p.parent == nil {
		return err
	}
	if err := cmp.Or(p.requireOn(access.AgentEdit, p.parent), p.parent.directable()); err != nil { // rule 8
		return err
	}
	if len(p.parent.Above)+1 >= maxDepth {
		return fmt.Errorf("a tree is at most %d agents deep; start it higher up", maxDepth)
	}
	return p.refuseIf(fmt.Errorf("the tree already has %d spawned agents; stop some first", maxTreeSize),
		"SELECT 1 FROM agents WHERE top_id = ? AND kind = 'spawned' AND halt <> 'stopped' LIMIT 1 OFFSET ?", p.parent.top,
		maxTreeSize-1)
}

// place settles the workspace, owner and folder.
func (p *spawning) place() (err error) {
	a := &agentRow{kind: Spawned, session: newSessionID()}
	a.Slug, a.Workspace, a.Owner = p.Slug, cmp.Or(p.Workspace, p.usualWorkspace), p.who.Account
	p.agent = a
	var profile int64
	if p.ServiceProfile != "" {
		if profile, err = p.idOf(profileNames, p.ServiceProfile); err != nil {
			return err
		}
	}
	if from := cmp.Or(p.old, p.parent); from != nil {
		a.Workspace, a.Owner, a.profile, a.dir = from.Workspace, from.Owner, from.profile, from.dir
		if profile != 0 && profile != a.profile || p.Workspace != "" && p.Workspace != a.Workspace {
			return fmt.Errorf("the new agent takes its workspace and owner from %s; leave those out, or start a top-level agent", from.Slug)
		}
		err = p.refuseIf(errors.New("the account that owned that agent has been removed; purge the agent and start a new one"),
			"SELECT 1 WHERE ? = 0 AND ? NOT IN (SELECT id FROM accounts)", a.profile, a.Owner)
	} else {
		if p.who.agent != nil {
			a.profile = p.who.agent.profile
		}
		if profile != 0 && profile != a.profile {
			a.Owner, a.profile, err = 0, profile, p.require(access.ServiceProfileAssume, a.Workspace)
		}
		if a.Workspace == "" {
			return refuse("workspace", "is missing; run this in a registered project, or name one")
		}
	}
	if p.parent == nil {
		err = cmp.Or(p.require(access.AgentCreate, a.Workspace), err)
	}
	if a.Workspace == "" {
		a.dir = cmp.Or(a.dir, p.Dir) // under a session that was opened outside any project
	}
	if err == nil && a.dir == "" {
		if p.row("SELECT root FROM projects WHERE slug = ?", a.Workspace).Scan(&a.dir) != nil {
			return p.missing("project", a.Workspace)
		}
	}
	return err
}

func (p *spawning) save() (stopped []int64, err error) {
	a, verb := p.agent, "started"
	if old := p.old; old != nil {
		a.pullRequest, a.steeringPolicy = old.pullRequest, old.steeringPolicy
		if p.roles.Runtime.BroadAtRuntime() {
			a.steeringPolicy = access.OwnerOnly // rule 17
		}
		if stopped, err = p.stopAgents(old.subtree()); err != nil {
			return nil, err
		}
	}
	if p.Resurrect {
		a.ID, a.top, verb = p.old.ID, p.old.top, "resurrected"
		err = cmp.Or(p.exec("UPDATE agents SET kind = ?, halt = '', ended = FALSE WHERE id = ?", Spawned, a.ID), p.saveSettings(a))
		if p.parent == nil {
			err = cmp.Or(err, p.saveAccess(a.ID, a.Access))
		}
		stopped = nil
	} else {
		// No slug that a person chooses has a tilde, so the old agent's new one is free.
		if err = p.exec("UPDATE agents SET slug = slug || '~' || id WHERE slug = ?", a.Slug); err == nil {
			a.launchSession = a.session
			_, err = p.insertAgent(a, p.parent)
		}
	}
	if err == nil {
		p.agent, err = p.agentNamed(a.Slug)
	}
	if err != nil {
		return nil, err
	}
	return stopped, cmp.Or(p.queue(p.agent, p.who.name, p.Prompt, true),
		p.record(p.agent.event(AgentSpawned, p.who.name, fmt.Sprintf("%s agent %s (%s)", verb, a.Slug, p.agent.Access.Mode))))
}

// newSessionID gives a version 4 UUID, the only kind of id that `claude --session-id` takes.
func newSessionID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
