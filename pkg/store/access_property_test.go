package store_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/access"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

var (
	workspaces = []string{"east", "west"}
	logins     = []string{"ana", "bo", "cy"}
	customRole = map[string][]string{
		"everything": {"*"}, "agents": {"agent.*"}, "user": {"agent.use", "agent.read", "workspace.read"},
		"overseer": {"workspace.administer"}, "blind": {"workspace.read"}, "keeper": {"agent.own-tree", "workspace.read"},
	}
	grantable = []string{"everything", "agents", "user", "overseer", "blind", access.RoleMember, access.RoleViewer}
	runtimes  = []string{access.RoleAgent, access.RoleDirector, access.RoleUnrestricted, "user", "keeper", "overseer"}
)

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func got[T any](value T, err error) func(*world) T {
	return func(w *world) T {
		w.t.Helper()
		w.must(err)
		return value
	}
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) addPeople() {
	ctx := w.t.Context()
	for _, slug := range workspaces {
		got(w.admin.Apply(ctx, &policy.Project{Slug: slug,
			Environments: []policy.Environment{{Name: "prod", Kind: policy.Test}}}, anyway))(w)
	}
	for name, permissions := range customRole {
		w.must(w.admin.AddRole(ctx, name, permissions))
	}
	for _, role := range got(w.admin.Roles(ctx))(w) {
		w.roles[role.Name] = strings.Trim(fmt.Sprint(role.Permissions), "[]")
	}
	for _, login := range logins {
		w.must(w.admin.AddAccount(ctx, login, 0))
		w.must(w.admin.AddGrant(ctx, store.Grant{Role: access.RoleAdmin, User: login})) // until the agents are there
		w.people[login] = w.st.As(store.Identity{Door: store.DoorDashboard, Token: got(w.admin.NewToken(ctx, login))(w)})
	}
	w.crew = []string{pick(w, logins...), pick(w, logins...)}
	w.must(w.admin.AddToGroup(ctx, "crew", w.crew...))
}

// addAgent starts an agent, which makes a live action, asks for an approval and, if it may, files a proposal.
func (w *world) addAgent(number int) {
	ctx := w.t.Context()
	a := &modelAgent{slug: fmt.Sprintf("agent%dx", number), role: pick(w, runtimes...),
		parent: pick(w, append(slices.Clone(w.agents), nil, nil)...)}
	a.workspace, a.owner = pick(w, workspaces...), pick(w, logins...)
	a.setting = pick(w, store.AccessSetting{Access: access.Shared}, store.AccessSetting{Access: access.Private},
		store.AccessSetting{Access: access.Selected, Users: []string{pick(w, logins...)}},
		store.AccessSetting{Access: access.Selected, Groups: []string{"crew"}})
	under := ""
	if a.parent != nil {
		under, a.workspace, a.owner, a.setting = a.parent.slug, a.parent.workspace, a.parent.owner, a.parent.setting
	}
	spawned, err := w.people[a.owner].Spawn(ctx, store.Spawn{
		Slug: a.slug, Under: under, Workspace: a.workspace, Role: a.role, AccessSetting: a.setting, Prompt: "Begin.",
	})
	w.must(err)
	run := got(w.st.NextRun(ctx, spawned.Agent.ID))(w)
	w.must(w.st.BeginRun(ctx, run))
	a.session = w.st.As(store.Identity{Door: store.DoorMCP, Token: run.Token})
	event := spool.Event{At: time.Now(), Session: run.Session, Project: a.workspace, Environment: "prod", Command: spooled.Text("needle " + a.slug)}
	got(spool.Append(w.st.Home(), event.WithDetail(spool.LiveAction, spool.AgentDetail{}),
		event.WithDetail(spool.ApprovalAsked, spool.AgentDetail{Call: a.slug})))(w)
	if w.lists(a.role, "proposal.create") {
		got(a.session.Propose(ctx, a.workspace, "prod", map[string]any{"notes": a.slug}, "because"))(w)
	}
	w.agents = append(w.agents, a)
}

func (w *world) regrant() {
	for _, login := range logins {
		w.must(w.admin.RemoveGrant(w.t.Context(), store.Grant{Role: access.RoleAdmin, User: login}))
	}
	for range pick(w, 3, 5, 8) {
		grant := pick(w, store.Grant{User: pick(w, logins...)}, store.Grant{User: pick(w, logins...)}, store.Grant{Group: "crew"})
		grant.Role, grant.Workspace = pick(w, grantable...), pick(w, "east", "west", "east", "")
		w.must(w.admin.AddGrant(w.t.Context(), grant))
		w.grants = append(w.grants, grant)
	}
}

func (w *world) check(v viewer, s *node.Session) {
	ctx := w.t.Context()
	listed, journal := got(s.Agents(ctx, store.AgentFilter{}))(w), got(s.Journal(ctx, store.Filter{Limit: store.MaxPage}))(w)
	search, stream := got(s.Journal(ctx, store.Filter{Search: "needle"}))(w), got(s.Journal(ctx, store.Filter{AfterID: -1}))(w)
	approvals, proposals := got(s.Approvals(ctx, store.ProposalFilter{}))(w), got(s.Proposals(ctx, store.ProposalFilter{}))(w)
	all := toText(listed, journal, search, stream, approvals, proposals)
	var agents, actions, proposed int
	for _, a := range w.agents {
		sees, reads := w.sees(v, a), w.sees(v, a) && w.reads(v, a.workspace)
		decisions := got(s.CheckPermissions(ctx, a.slug, "", []access.Permission{access.AgentUse, access.AgentRead}))(w)
		_, historyErr := s.History(ctx, a.slug, 0)
		byAgent := got(s.Journal(ctx, store.Filter{Agent: a.slug}))(w)
		found := []bool{decisions[0].Allowed, decisions[1].Allowed, historyErr == nil, strings.Contains(all, a.slug),
			len(byAgent.Events) > 0}
		if want := []bool{w.uses(v, a), sees, sees, sees, reads}; !slices.Equal(found, want) {
			w.t.Fatalf("%s %v on %+v: use, read, history, anywhere, journal are %v, want %v", v.login, v.agent, a, found, want)
		}
		agents, actions, proposed = agents+one(sees), actions+one(reads), proposed+one(reads && w.lists(a.role, "proposal.create"))
	}
	charted := 0
	for _, day := range got(s.Days(ctx, "", 2))(w) {
		charted += day.Counts[policy.Pass]
	}
	counts := []int{
		len(listed), got(s.CountAgents(ctx, store.AgentFilter{}))(w), len(search.Events), charted,
		got(s.CountApprovals(ctx, store.ProposalFilter{}))(w), got(s.CountProposals(ctx, store.ProposalFilter{}))(w),
	}
	if want := []int{agents, agents, actions, actions, actions, proposed}; !slices.Equal(counts, want) {
		w.t.Fatalf("%s %v: listed, counted, found, charted, approvals, proposals are %v, want %v", v.login, v.agent, counts, want)
	}
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Rules 4 and 6: what each caller finds, by any way of reading, is exactly what the rules give them.
func TestNoHiddenAgentShowsAndNoWorkspaceGrantGivesUse(t *testing.T) {
	seeds := uint64(16)
	if server != nil {
		seeds = 6 // each needs a database, which costs PostgreSQL more than the test does
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, random: rand.New(rand.NewPCG(seed, seed)), roles: map[string]string{},
				people: map[string]*node.Session{}}
			w.st = openNode(t, home.Dir(t.TempDir()))
			w.admin = w.st.As(store.Identity{Door: store.DoorCLI})
			w.addPeople()
			for number := range pick(w, 3, 6) {
				w.addAgent(number)
			}
			w.regrant()
			for _, login := range logins {
				w.check(viewer{login, nil}, w.people[login])
			}
			for _, a := range w.agents {
				w.check(viewer{a.owner, a}, a.session)
			}
		})
	}
}

func toText(values ...any) string {
	text, _ := json.Marshal(values)
	return string(text)
}
