package node

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// Side says which of a joined machine's two stores a caller means.
type Side int

// The sides. EitherSide leaves it to the project.
const (
	EitherSide Side = iota
	OwnSide
	TeamSide
)

// Request is what decides where a door's caller is served.
type Request struct {
	store.Identity
	Side Side
	// Project is the slug that the caller has named, if any, and Dir where the caller is.
	Project, Dir string
	// AskForToken is for a door that has a person to ask; see api.Remote.
	AskForToken func() (string, error)
}

// For gives a door its session. On a joined machine that is the team server's,
// unless the project is registered only here, or the caller is one of this machine's own agents.
func (n *Node) For(ctx context.Context, request Request) (*Session, error) {
	team, err := n.Team()
	if team == nil || err != nil {
		return n.As(request.Identity), err
	}
	side, holder := request.Side, access.HolderOf(request.Token)
	switch {
	case holder.Agent > 0:
		side = OwnSide
	case holder.Agent < 0:
		side = TeamSide
	case side == EitherSide && team.isOwn(ctx, request.Project, request.Dir):
		side = OwnSide
	}
	if side != OwnSide {
		return team.session(request), nil
	}
	session := n.As(request.Identity)
	if _, err := session.Me(ctx); errors.Is(err, store.ErrBadToken) && holder.Agent == 0 {
		request.Token = "" // it is the team's, and this store is its OS user's
		session = n.As(request.Identity)
	}
	return session, nil
}

func (t *Team) isOwn(ctx context.Context, slug, dir string) bool {
	if slug = strings.ToLower(strings.TrimSpace(slug)); slug == "" && dir != "" {
		_ = t.node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) { slug, _ = snap.Locate(dir) }) // its next use meets the fault
	}
	isOwn, _, err := t.ownProjects(ctx)
	return err == nil && isOwn(slug)
}

func (t *Team) session(request Request) *Session {
	membership.KeepSyncing(t.node.home)
	remote := t.remote()
	remote.Identity, remote.AskForToken = request.Identity, request.AskForToken
	if strings.HasPrefix(strings.TrimSpace(request.Token), access.ProfileTokenPrefix) {
		remote.Identity.Token = "" // it has done its work in joining
	}
	return &Session{Session: &store.Session{Operations: onMachine{remote, t}}, Node: t.Runner(), Team: t}
}

// remote has each call see this machine's earlier events, and hold here as soon as it returns.
// Where either fails, the sync process sees to it.
func (t *Team) remote() *api.Remote {
	return &api.Remote{
		Client: t.Client,
		Before: func(ctx context.Context) { _ = t.Flush(ctx) },
		After: func(ctx context.Context, tag string) {
			if feed, _ := t.Feed(); feed.Tag != tag {
				_ = t.Fetch(ctx, false)
			}
		},
	}
}

// Runner gives this machine as it runs the team's spawned agents, whose ids and locks are apart from those of its own.
func (t *Team) Runner() *Node {
	runner := *t.node
	runner.RunOperations, runner.runsFor = t.remote(), t
	return &runner
}

// onMachine is the team's store as it holds on this machine. Maps come with this machine's policy.toml as a further layer,
// and from the last feed while the server is out of reach.
type onMachine struct {
	*api.Remote
	team *Team
}

// mapPatience is how long an agent waits for a map that this machine has a copy of.
const mapPatience = 3 * time.Second

func (m onMachine) Project(ctx context.Context, slug string) (*store.Project, error) {
	return first(m.projects(ctx, slug, func(ctx context.Context) ([]*store.Project, error) {
		project, err := m.Remote.Project(ctx, slug)
		return []*store.Project{project}, err
	}))
}

func (m onMachine) Overview(ctx context.Context, slug string, limit int) (overview store.Overview, err error) {
	project, err := first(m.projects(ctx, slug, func(ctx context.Context) (_ []*store.Project, err error) {
		overview, err = m.Remote.Overview(ctx, slug, limit)
		return []*store.Project{overview.Project}, err
	}))
	overview.Project = project
	return overview, err
}

func (m onMachine) Projects(ctx context.Context, after string, limit int) ([]*store.Project, error) {
	projects, err := m.projects(ctx, "", func(ctx context.Context) ([]*store.Project, error) { return m.Remote.Projects(ctx, after, limit) })
	projects = slices.DeleteFunc(projects, func(p *store.Project) bool { return p.Slug <= after })
	if limit > 0 {
		projects = projects[:min(len(projects), limit)]
	}
	return projects, err
}

func first(projects []*store.Project, err error) (*store.Project, error) {
	if err != nil {
		return nil, err
	}
	return projects[0], nil
}

// projects gives what ask does or, failing that, the last feed's project of a slug, or all of them for "".
func (m onMachine) projects(ctx context.Context, slug string, ask func(context.Context) ([]*store.Project, error)) ([]*store.Project, error) {
	brief, cancel := context.WithTimeout(ctx, mapPatience)
	defer cancel()
	projects, err := ask(brief)
	if errors.Is(err, api.ErrUnreachable) || errors.Is(err, store.ErrRevoked) || errors.Is(err, api.ErrVersion) {
		m.team.NoteContact(err)
		if kept := m.team.keptProjects(strings.ToLower(strings.TrimSpace(slug))); len(kept) > 0 {
			projects, err = kept, nil
		}
	}
	if err != nil || len(projects) == 0 {
		return nil, err
	}
	global, err := m.team.OnMachine(ctx, projects[0].Layers.Global)
	for _, project := range projects {
		project.Settle(policy.Layers{Global: global, Project: project.Policy, Person: m.team.Person}, m.team.node.Now())
	}
	return projects, err
}

// OnMachine gives the team's policy with this machine's policy.toml as a later layer.
func (t *Team) OnMachine(ctx context.Context, team policy.Policy) (policy.Policy, error) {
	own, err := t.node.owner().Policy(ctx)
	if err != nil {
		return team, err
	}
	return policy.OnMachine(team, own.Policy), nil
}

// owner gives the session of the OS user on this machine's own store.
func (n *Node) owner() *Session { return n.As(store.Identity{Door: store.DoorCLI}) }

// ProjectsHere lists the caller's projects. On a joined machine those registered only here follow the team's.
func (s *Session) ProjectsHere(ctx context.Context) ([]*store.Project, error) {
	projects, err := s.Projects(ctx, "", 0)
	if s.Team == nil || err != nil {
		return projects, err
	}
	own, err := s.Node.owner().Projects(ctx, "", 0)
	return append(projects, slices.DeleteFunc(own, func(p *store.Project) bool {
		return slices.ContainsFunc(projects, func(theirs *store.Project) bool { return theirs.Slug == p.Slug })
	})...), err
}

func (t *Team) keptProjects(slug string) (projects []*store.Project) {
	feed, _ := t.Feed() // one that cannot be read has no projects
	for i := range feed.Maps.Projects {
		if kept := &feed.Maps.Projects[i]; slug == "" || kept.Slug == slug {
			projects = append(projects, store.ProjectFromMap(kept, policy.Layers{Global: feed.Maps.Policy}, t.node.Now()))
		}
	}
	slices.SortFunc(projects, func(a, b *store.Project) int { return strings.Compare(a.Slug, b.Slug) })
	return projects
}

// Warning says that the machine judges by an old map, and why. It is empty while the machine is in contact with its server.
func (t *Team) Warning() string { return membership.ReadContact(t.node.home).Warning() }
