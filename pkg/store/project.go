package store

import (
	"context"
	"strings"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// Stamp says who last changed something, and when.
type Stamp struct {
	ChangedAt time.Time `json:"changed_at"`
	ChangedBy string    `json:"changed_by"`
}

// Project is a registered project, with its effective settings.
type Project struct {
	Slug   string `json:"slug"`
	Name   string `json:"name,omitempty"`
	Root   string `json:"root,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Version changes whenever anything in the project does.
	Version int64 `json:"version"`
	Stamp
	Policy       policy.Policy               `json:"policy,omitzero"`
	Mode         policy.Setting[policy.Mode] `json:"mode"`
	Environments []Environment               `json:"environments"`
	// PolicyProblem says why policy.toml is not in force, if it is not.
	PolicyProblem string        `json:"policy_problem,omitempty"`
	Layers        policy.Layers `json:"-"`

	id int64
}

// Environment is a stored environment. Its Unlocks are those that have not ended.
type Environment struct {
	policy.Environment
	ID       int64  `json:"id"`
	Project  string `json:"project"`
	Position int    `json:"position"`
	Version  int64  `json:"version"`
	Stamp
	// Effective holds the level in force for policy.Default and for each capability.
	Effective map[policy.Capability]policy.Setting[policy.Level] `json:"effective_levels"`
	MaySignIn bool                                               `json:"sign_in_allowed"`
	Entries   []Entry                                            `json:"entries"`
}

// Exceptions gives the capabilities whose effective level is not the environment's default.
func (e *Environment) Exceptions() map[policy.Capability]policy.Level {
	levels := map[policy.Capability]policy.Level{}
	for capability, level := range e.Effective {
		if level.Value != e.Effective[policy.Default].Value {
			levels[capability] = level.Value
		}
	}
	return levels
}

// Entry is an item of an access map, with its stamp.
type Entry struct {
	config.Entry
	Stamp
}

// Map gives a copy of what the project's file would hold.
func (p *Project) Map() *policy.Project { return config.Clone(p.plain()) }

func (p *Project) plain() *policy.Project {
	m := &policy.Project{Slug: p.Slug, Name: p.Name, Root: p.Root, Origin: p.Origin, Policy: p.Policy}
	for i := range p.Environments {
		m.Environments = append(m.Environments, p.Environments[i].Environment)
	}
	return m
}

// Environment finds an environment by name, in any letter case.
func (p *Project) Environment(name string) (*Environment, error) {
	if env := p.find(name); env != nil {
		return env, nil
	}
	if len(p.Environments) == 0 {
		return nil, notFound("%s has no environments yet; add one with `relaybay env add`", p.Slug)
	}
	return nil, notFound("%s has no environment of that name; %s", p.Slug, config.Suggest(name, config.EnvironmentNames(p.plain())))
}

func (p *Project) find(name string) *Environment {
	for i := range p.Environments {
		if strings.EqualFold(p.Environments[i].Name, strings.TrimSpace(name)) {
			return &p.Environments[i]
		}
	}
	return nil
}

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

// CountProjects counts the projects that the caller may see.
func (s *Session) CountProjects(ctx context.Context) (count int, err error) {
	err = s.read(ctx, func(t *tx) error {
		visible := t.visibleProjects("slug")
		return t.row("SELECT count(*) FROM projects WHERE "+visible.String(), visible.args...).Scan(&count)
	})
	return count, err
}

func orAll(limit int) int {
	if limit <= 0 {
		return 1<<31 - 1
	}
	return limit
}

// project loads a project that the caller may read.
func (t *tx) project(slug string) (*Project, error) {
	slug = strings.ToLower(strings.TrimSpace(slug))
	chosen := t.visibleProjects("p.slug")
	chosen.add("p.slug = ?", slug)
	projects, err := t.load(chosen, "p.id", true)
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
