package node

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"relaybay/internal/api"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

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

func (m onMachine) Policy(ctx context.Context) (*store.GlobalPolicy, error) {
	brief, cancel := context.WithTimeout(ctx, mapPatience)
	defer cancel()
	global, err := m.Remote.Policy(brief)
	if !m.cutOff(err) {
		return global, err
	}
	feed, err := m.team.Feed()
	return &store.GlobalPolicy{PolicyInForce: store.PolicyInForce{Policy: feed.Maps.Policy}, Version: store.NoVersion}, err
}

// cutOff reports whether a call has failed because the machine has no server that will answer it, and notes that.
func (m onMachine) cutOff(err error) bool {
	cut := errors.Is(err, api.ErrUnreachable) || errors.Is(err, store.ErrRevoked) || errors.Is(err, api.ErrVersion)
	if cut {
		m.team.NoteContact(err)
	}
	return cut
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
	if m.cutOff(err) {
		if kept := m.team.keptProjects(strings.ToLower(strings.TrimSpace(slug))); len(kept) > 0 {
			projects, err = kept, nil
		}
	}
	if err != nil || len(projects) == 0 {
		return nil, err
	}
	global, err := m.team.OnMachine(ctx, projects[0].Layers.Global)
	for _, project := range projects {
		if !m.team.node.HasFolder(project.Root) {
			project.Root = "" // it is on the machine that applied it
		}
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
