package store_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// world is a random tenant, and a model of it that is written from the rules without pkg/access.
type world struct {
	t      *testing.T
	random *rand.Rand
	st     *node.Node
	admin  *node.Session
	roles  map[string]string
	crew   []string
	grants []store.Grant
	agents []*modelAgent
	people map[string]*node.Session
}

type modelAgent struct {
	slug, workspace, owner, role string
	parent                       *modelAgent
	setting                      store.AccessSetting
	session                      *node.Session
}

// viewer is a person, or an agent with its owner.
type viewer struct {
	login string
	agent *modelAgent
}

func (a *modelAgent) top() *modelAgent {
	if a.parent == nil {
		return a
	}
	return a.parent.top()
}

func (a *modelAgent) within(other *modelAgent) bool {
	return a != nil && (a == other || a.parent.within(other))
}

func (w *world) lists(role, permission string) bool {
	family, _, _ := strings.Cut(permission, ".")
	return slices.ContainsFunc(strings.Fields(w.roles[role]), func(p string) bool {
		return p == "*" || p == permission ||
			p == family+".*"
	})
}

func (w *world) holds(v viewer, permission, workspace string) bool {
	return (v.agent == nil || w.lists(v.agent.role, permission)) && slices.ContainsFunc(w.grants, func(g store.Grant) bool {
		mine := g.User == v.login || g.Group != "" && slices.Contains(w.crew, v.login)
		return mine && (g.Workspace == "" || g.Workspace == workspace) && w.lists(g.Role, permission)
	})
}

func (w *world) uses(v viewer, a *modelAgent) bool {
	setting := a.top().setting
	if v.agent != nil {
		return setting.Access == access.Shared || a.within(v.agent)
	}
	return setting.Access == access.Shared || a.owner == v.login || w.holds(v, "tenant.administer", "") ||
		slices.Contains(setting.Users, v.login) || len(setting.Groups) > 0 && slices.Contains(w.crew, v.login)
}

func (w *world) sees(v viewer, a *modelAgent) bool {
	ownTree := v.agent != nil && a.within(v.agent) && w.lists(v.agent.role, "agent.own-tree")
	return w.holds(v, "workspace.administer", a.workspace) || w.uses(v, a) && (ownTree || w.holds(v, "agent.read", a.workspace))
}

func (w *world) reads(v viewer, workspace string) bool {
	return w.holds(v, "workspace.read", workspace) || v.agent != nil && v.agent.workspace == workspace &&
		w.lists(v.agent.role, "workspace.read")
}
