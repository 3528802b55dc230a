package projects

import (
	"context"
	"slices"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/store/inbox"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Project gives one project.
func (s Session) Project(ctx context.Context, slug string) (project *Project, err error) {
	err = s.read(ctx, func(t *tx) error {
		project, err = t.project(slug)
		return err
	})
	if err == nil {
		project.withholdSecrets()
	}
	return project, err
}

// withholdSecrets masks what a detector finds that was added after the map was stored.
// The store keeps the text, since the detector may be what is wrong.
func (p *Project) withholdSecrets() {
	scanner := secrets.Load(p.Layers.Secrets())
	for i := range p.Environments {
		if env := &p.Environments[i]; config.Redact(&env.Environment, scanner) {
			for j, entry := range config.Entries(&env.Environment) {
				env.Entries[j].Entry = entry
			}
		}
	}
}

// Projects lists the projects that the caller may see, by slug, starting after a slug. A limit of 0 lists all.
// Their environments come without access entries.
func (s Session) Projects(ctx context.Context, after string, limit int) (projects []*Project, err error) {
	err = s.read(ctx, func(t *tx) error {
		page := t.VisibleProjects("slug")
		page.Add("slug > ?", after)
		var chosen sqldb.Where
		chosen.Add("p.id IN (SELECT id FROM projects WHERE "+page.String()+" ORDER BY slug LIMIT ?)", append(page.Args, sqldb.OrAll(limit))...)
		if projects, err = t.load(chosen, "p.slug", false); err != nil {
			return err
		}
		return t.settle(projects...)
	})
	for _, project := range projects {
		project.withholdSecrets()
	}
	return projects, err
}

// project loads a project that the caller may read.
func (t *tx) project(slug string) (*Project, error) { return t.readProject(slug, true) }

func (t *tx) readProject(slug string, withEntries bool) (*Project, error) {
	slug = txn.Plain(slug)
	chosen := t.VisibleProjects("p.slug")
	chosen.Add("p.slug = ?", slug)
	projects, err := t.load(chosen, "p.id", withEntries)
	if err != nil {
		return nil, err
	}
	if len(projects) == 0 {
		return nil, txn.Advise(txn.NotFound("no project of that name is registered"), "`relaybay project list` shows those that are")
	}
	if err := t.Require(access.WorkspaceRead, slug); err != nil {
		return nil, err
	}
	return projects[0], t.settle(projects[0])
}

// settle works out the effective settings.
func (t *tx) settle(projects ...*Project) error {
	global, err := t.Global()
	if err != nil {
		return err
	}
	person := ""
	if t.Who != nil && t.Who.Agent != nil && t.Who.Account != 0 { // an agent is shown the levels that hold for it
		err = t.Row("SELECT coalesce(max(login), '') FROM accounts WHERE id = ?", t.Who.Account).Scan(&person)
	}
	for _, p := range projects {
		p.PolicyProblem = global.Problem
		p.Settle(policy.Layers{Global: global.Policy, Project: p.Policy, Person: person}, t.Now)
	}
	return err
}

// Settle works out the project's effective settings under some layers.
func (p *Project) Settle(layers policy.Layers, now time.Time) {
	p.Layers, p.Mode = layers, layers.Mode()
	for i := range p.Environments {
		env := &p.Environments[i]
		env.MaySignIn, env.Effective = env.SignInAllowed(), map[policy.Capability]policy.Setting[policy.Level]{}
		for _, capability := range config.LevelKeys() {
			env.Effective[capability] = layers.Level(&env.Environment, capability, now)
		}
	}
}

// NoVersion is the version of a machine's own copy, which no save accepts.
const NoVersion = -1

// FromMap gives a project as Session.Project would, for a machine that has only its map. It has no stamps.
func FromMap(m *policy.Project, layers policy.Layers, now time.Time) *Project {
	p := &Project{Slug: m.Slug, Name: m.Name, Root: m.Root, Origin: m.Origin, Folder: m.Folder, Version: NoVersion, Policy: m.Policy}
	for i, plain := range m.Environments {
		env := Environment{Environment: plain, Project: m.Slug, Position: i, Version: NoVersion, Entries: []Entry{}}
		env.Unlocks = slices.DeleteFunc(slices.Clone(env.Unlocks), func(unlock policy.Unlock) bool { return !unlock.HoldsAt(now) })
		for _, entry := range config.Entries(&plain) {
			env.Entries = append(env.Entries, Entry{Entry: entry})
		}
		p.Environments = append(p.Environments, env)
	}
	layers.Project = m.Policy
	p.Settle(layers, now)
	return p
}

// Overview gives a project without its access entries, and its newest proposals.
func (s Session) Overview(ctx context.Context, slug string, limit int) (overview Overview, err error) {
	err = s.read(ctx, func(t *tx) error {
		if overview.Project, err = t.readProject(slug, false); err == nil {
			overview.Project.withholdSecrets()
			overview.Proposals, err = t.proposals(t.chooseProposals(inbox.Filter{Project: overview.Project.Slug, All: true}), inbox.Filter{Limit: limit})
		}
		return err
	})
	return overview, err
}

// Overview is what an agent is first told of a project.
type Overview struct {
	Project   *Project
	Proposals []*Proposal
}
