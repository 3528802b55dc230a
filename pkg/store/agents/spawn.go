package agents

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/txn"
)

// AgentSpawned is an agent started through relaybay.
const AgentSpawned journal.EventType = "agent.spawn"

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
	Workspace, Dir string
	// DirWorkspace is the project that Dir belongs to, and UsualWorkspace the one that is meant there. The caller's machine finds them.
	DirWorkspace, UsualWorkspace string
	Role, GitHubRole             string
	ServiceProfile               string
	AccessSetting
	// ForceNew replaces the agent of this slug with a fresh session, and Resurrect carries a stopped one's session on.
	ForceNew, Resurrect bool
	Prompt              string
}

// Spawning is what a Spawn did.
type Spawning struct {
	Agent *Agent
	// Stopped holds the ids of the agents that were stopped to make room.
	Stopped []int64
}

// Spawn stores a new agent with its prompt waiting; see runner.Spawn, which also starts it.
func (s Session) Spawn(ctx context.Context, spawn Spawn) (done Spawning, err error) {
	spawn.Slug, spawn.Workspace = txn.Plain(spawn.Slug), txn.Plain(spawn.Workspace)
	err = s.write(ctx, func(t *tx) error {
		p := spawnPlan{tx: t, Spawn: spawn}
		if p.starter, err = t.callingAgent(); err != nil {
			return err
		}
		for _, step := range []func() error{p.findOld, p.findParent, p.place, p.placeHere, p.chooseRoles, p.chooseAccess} {
			if err := step(); err != nil {
				return err
			}
		}
		if spawn.DirWorkspace != "" && spawn.DirWorkspace == p.agent.Workspace && !p.Resurrect {
			p.agent.dir = spawn.Dir
		}
		if err := t.CheckText("prompt", spawn.Prompt, maxPrompt, p.agent.Workspace); err != nil {
			return err
		}
		if done.Stopped, err = p.save(); err == nil {
			done.Agent, err = t.describe(p.agent)
		}
		return err
	})
	return done, err
}

// spawnPlan is a Spawn being worked out. Each step authorises what it decides.
type spawnPlan struct {
	*tx
	Spawn
	// starter is nil when a person spawns.
	starter, old, parent, agent *agentRow
	roles                       access.Roles
}

func (p *spawnPlan) findOld() (err error) {
	for part := range strings.SplitSeq(p.Slug, "/") {
		err = cmp.Or(err, p.CheckName("slug", part))
	}
	if err = cmp.Or(err, p.CheckText("slug", p.Slug, txn.MaxTitle, "")); err != nil {
		return err
	}
	p.old, err = p.agentWhere("a.slug = ?", p.Slug)
	switch {
	case err != nil:
		return err
	case p.ForceNew && p.Resurrect:
		return errors.New("--force-new starts afresh and --resurrect carries on; choose one")
	case p.old == nil && p.Resurrect:
		return p.Missing("agent", p.Slug)
	case p.old == nil:
		return nil
	case !p.ForceNew && !p.Resurrect && p.requireOn(access.AgentEdit, p.old) != nil:
		return txn.Refuse("slug", "%s is taken; choose another", p.Slug)
	case !p.ForceNew && !p.Resurrect:
		return txn.Advise(txn.Refuse("slug", "%s is taken; choose another", p.Slug), "or replace that agent with --force-new or --resurrect")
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

func (p *spawnPlan) findParent() (err error) {
	path := txn.Plain(p.Under)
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
		return p.Missing("agent", p.Under)
	case p.old != nil && p.Under != "" && p.parent.ID != p.old.parent:
		return txn.Refuse("under", "a replacement keeps the place of the old agent; leave it out")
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
	return p.RefuseIf(fmt.Errorf("the tree already has %d spawned agents; stop some first", maxTreeSize),
		"SELECT 1 FROM agents WHERE top_id = ? AND kind = 'spawned' AND halt <> 'stopped' LIMIT 1 OFFSET ?", p.parent.top,
		maxTreeSize-1)
}

// place settles the workspace, owner and folder.
func (p *spawnPlan) place() (err error) {
	a := &agentRow{kind: Spawned, session: newSessionID()}
	a.Slug, a.Workspace, a.Owner = p.Slug, cmp.Or(p.Workspace, p.UsualWorkspace), p.Who.Account
	p.agent = a
	var profile int64
	if p.ServiceProfile != "" {
		if profile, err = p.IDOf(txn.ProfileNames, p.ServiceProfile); err != nil {
			return err
		}
	}
	if from := cmp.Or(p.old, p.parent); from != nil {
		a.Workspace, a.Owner, a.profile, a.dir = from.Workspace, from.Owner, from.profile, from.dir
		if profile != 0 && profile != a.profile || p.Workspace != "" && p.Workspace != a.Workspace {
			return fmt.Errorf("the new agent takes its workspace and owner from %s; leave those out, or start a top-level agent", from.Slug)
		}
		if a.profile == 0 {
			err = p.RefuseIf(errors.New("the account that owned that agent has been removed; purge the agent and start a new one"),
				"SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE id = ?)", a.Owner)
		}
	} else {
		if p.starter != nil {
			a.profile = p.starter.profile
		}
		if profile != 0 && profile != a.profile {
			a.Owner, a.profile, err = 0, profile, p.Require(access.ServiceProfileAssume, a.Workspace)
		}
		if a.Workspace == "" {
			return txn.Refuse("workspace", "is missing; run this in a registered project, or name one")
		}
	}
	if p.parent == nil {
		err = cmp.Or(p.Require(access.AgentCreate, a.Workspace), err)
	}
	if a.Workspace == "" {
		a.dir = cmp.Or(a.dir, p.Dir) // under a session that was opened outside any project
	}
	if err == nil && a.dir == "" {
		if p.Row("SELECT root FROM projects WHERE slug = ?", a.Workspace).Scan(&a.dir) != nil {
			return p.Missing("project", a.Workspace)
		}
	}
	return err
}

func (p *spawnPlan) save() (stopped []int64, err error) {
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
		stopped, verb, err = nil, "resurrected", p.resurrect()
	} else {
		err = p.insert()
	}
	if err == nil {
		p.agent, err = p.agentNamed(a.Slug)
	}
	if err != nil {
		return nil, err
	}
	if err := p.queue(p.agent, p.Who.Name, p.Prompt, true); err != nil {
		return nil, err
	}
	return stopped, journal.Record(p.Tx, p.agent.event(AgentSpawned, p.Who.Name, fmt.Sprintf("%s agent %s (%s)", verb, a.Slug, p.agent.Access.Mode)))
}

func (p *spawnPlan) resurrect() error {
	a := p.agent
	a.ID, a.top = p.old.ID, p.old.top
	if err := p.Exec("UPDATE agents SET kind = ?, halt = '', ended = FALSE WHERE id = ?", Spawned, a.ID); err != nil {
		return err
	}
	if err := p.saveSettings(a); err != nil || p.parent != nil {
		return err
	}
	return p.saveAccess(a.ID, a.Access)
}

func (p *spawnPlan) insert() error {
	// No slug that a person chooses has a tilde, so the old agent's new one is free.
	if err := p.Exec("UPDATE agents SET slug = slug || '~' || id WHERE slug = ?", p.agent.Slug); err != nil {
		return err
	}
	p.agent.launchSession = p.agent.session
	_, err := p.insertAgent(p.agent, p.parent)
	return err
}

// newSessionID gives a version 4 UUID, the only kind of id that `claude --session-id` takes.
func newSessionID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
