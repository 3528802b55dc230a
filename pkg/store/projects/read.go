package store

import (
	"context"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Project gives one project.
func (s *Session) Project(ctx context.Context, slug string) (project *Project, err error) {
	err = s.read(ctx, func(t *tx) error {
		project, err = t.project(slug)
		return err
	})
	return project, err
}

// Projects lists the projects that the caller may see, by slug, starting after a slug. A limit of 0 lists all.
// Their environments come without access entries.
func (s *Session) Projects(ctx context.Context, after string, limit int) (projects []*Project, err error) {
	err = s.read(ctx, func(t *tx) error {
		page := t.visibleProjects("slug")
		page.add("slug > ?", after)
		var chosen where
		chosen.add("p.id IN (SELECT id FROM projects WHERE "+page.String()+" ORDER BY slug LIMIT ?)", append(page.args, orAll(limit))...)
		if projects, err = t.load(chosen, "p.slug", false); err != nil {
			return err
		}
		return t.settle(projects...)
	})
	return projects, err
}

// project loads a project that the caller may read.
func (t *tx) project(slug string) (*Project, error) { return t.readProject(slug, true) }

func (t *tx) readProject(slug string, withEntries bool) (*Project, error) {
	slug = plain(slug)
	chosen := t.visibleProjects("p.slug")
	chosen.add("p.slug = ?", slug)
	projects, err := t.load(chosen, "p.id", withEntries)
	if err != nil {
		return nil, err
	}
	if len(projects) == 0 {
		return nil, notFound("no project of that name is registered; `relaybay project list` shows those that are")
	}
	if err := t.require(access.WorkspaceRead, slug); err != nil {
		return nil, err
	}
	return projects[0], t.settle(projects[0])
}

// settle works out the effective settings.
func (t *tx) settle(projects ...*Project) error {
	global, err := t.global()
	if err != nil {
		return err
	}
	for _, p := range projects {
		p.Layers = policy.Layers{Global: global.Policy, Project: p.Policy}
		p.Mode, p.PolicyProblem = p.Layers.Mode(), global.Problem
		for i := range p.Environments {
			env := &p.Environments[i]
			env.MaySignIn, env.Effective = env.SignInAllowed(), map[policy.Capability]policy.Setting[policy.Level]{}
			for _, capability := range config.LevelKeys() {
				env.Effective[capability] = p.Layers.Level(&env.Environment, capability, t.now)
			}
		}
	}
	return nil
}

// Locate gives the slug of the project that a folder belongs to, or "".
func (s *Session) Locate(ctx context.Context, dir string) (slug string, err error) {
	err = s.store.withSnapshot(ctx, func(snap *snapshot.Snapshot) { slug, _ = snap.Locate(dir) })
	return slug, err
}

// Choose gives the project that a caller means: the named one, else the folder's, else the only one that they can see.
func (s *Session) Choose(ctx context.Context, slug, dir string) (*Project, error) {
	slug, err := s.chooseSlug(ctx, slug, dir)
	if err != nil {
		return nil, err
	}
	return s.Project(ctx, slug)
}

// Overview gives the project that Choose would, without its access entries, and its newest proposals.
func (s *Session) Overview(ctx context.Context, slug, dir string, limit int) (project *Project, proposals []*Proposal, err error) {
	if slug, err = s.chooseSlug(ctx, slug, dir); err != nil {
		return nil, nil, err
	}
	err = s.read(ctx, func(t *tx) error {
		if project, err = t.readProject(slug, false); err == nil {
			proposals, err = t.proposals(t.chooseProposals(ProposalFilter{Project: project.Slug, All: true}), limit)
		}
		return err
	})
	return project, proposals, err
}

func (s *Session) chooseSlug(ctx context.Context, slug, dir string) (string, error) {
	if slug != "" {
		return slug, nil
	}
	if slug, err := s.Locate(ctx, dir); slug != "" || err != nil {
		return slug, err
	}
	projects, err := s.Projects(ctx, "", 2)
	switch {
	case err != nil:
		return "", err
	case len(projects) == 0:
		return "", notFound("no project is registered; a person registers one with `relaybay init` or `relaybay apply relaybay.toml`")
	case len(projects) > 1:
		return "", notFound("this folder belongs to no registered project; name one, such as %s or %s", projects[0].Slug, projects[1].Slug)
	}
	return projects[0].Slug, nil
}
