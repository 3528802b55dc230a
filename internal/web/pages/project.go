package pages

import (
	"cmp"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const proposalsInBanner = 3

// projectOf gives the project that the address names, or nil on a page that spans all projects.
func projectOf(v *visit.Visit) (*store.Project, error) {
	if v.PathValue("project") == "" {
		return nil, nil
	}
	return v.Store.Project(v.Context(), v.PathValue("project"))
}

func projectAddress(p *store.Project) string { return view.Path("projects", p.Slug) }

// titled puts the project's name, if there is a project, in a page's title.
func titled(title string, p *store.Project) string {
	if p == nil {
		return title
	}
	return title + " · " + cmp.Or(p.Name, p.Slug)
}

type standsData struct {
	Project   *store.Project
	Stands    []stand
	Proposals []*store.Proposal
	// MoreProposals is set when the Inbox has more than the banner shows.
	MoreProposals bool
	EntryKinds    []entryKind
	Status        *guardStatus
}

// stand is an environment as the Stands & access page shows it.
type stand struct {
	*store.Environment
	Address  string
	Last     bool
	Standard policy.Setting[policy.Level]
	// Exceptions are the capabilities whose level differs from the standard one.
	Exceptions []levelRow
	Rows       []entryRow
}

func stands(v *visit.Visit) error {
	project, err := projectOf(v)
	if err != nil {
		return err
	}
	proposals, err := v.Store.Proposals(v.Context(), store.ProposalFilter{Project: project.Slug, OldestFirst: true, Limit: proposalsInBanner + 1})
	if err != nil {
		return err
	}
	data := standsData{
		Project: project, Proposals: proposals[:min(len(proposals), proposalsInBanner)],
		MoreProposals: len(proposals) > proposalsInBanner, EntryKinds: entryKinds(),
		Status: statusOf(v, []*store.Project{project}, standsPatience, func(slug string) bool { return slug == project.Slug }),
	}
	for i := range project.Environments {
		env := &project.Environments[i]
		s := stand{
			Environment: env, Address: environmentAddress(env), Last: i == len(project.Environments)-1,
			Standard: env.Effective[policy.Default], Rows: entryRows(env),
		}
		for _, capability := range policy.Capabilities {
			if level := env.Effective[capability]; level.Value != s.Standard.Value {
				s.Exceptions = append(s.Exceptions, levelRow{Capability: capability, Effective: level})
			}
		}
		data.Stands = append(data.Stands, s)
	}
	return v.Show("stands", titled("Stands & access", project), data)
}

func projectSettings(v *visit.Visit) error {
	project, err := projectOf(v)
	if err != nil {
		return err
	}
	name := form.Text("name", "Name", project.Name).Like(project.Slug)
	name.Prose = true
	f := form.New(name)
	if v.Submit(f, project.Slug, func() error {
		if _, err := v.Store.Edit(v.Context(), project.Slug, v.Options(project.Version), func(p *policy.Project) error {
			p.Name = name.Value
			return nil
		}); err != nil {
			return err
		}
		return v.Done("Saved the name.", v.URL.EscapedPath())
	}) {
		return nil
	}
	return v.Show("project", titled("Settings", project), struct {
		Project *store.Project
		Form    *form.Form
		File    string
	}{project, f, config.FormatProject(project.Map())})
}

func removeProject(v *visit.Visit) error {
	slug := v.PathValue("project")
	return v.Remove("the project "+slug, "/", 0, func(options store.Options) (config.Difference, error) {
		return v.Store.RemoveProject(v.Context(), slug, options)
	})
}
