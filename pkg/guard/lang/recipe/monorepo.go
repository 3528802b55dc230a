package recipe

import (
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// project is a package of a monorepo, as Turborepo and Nx see it.
type project struct {
	Workspace
	// settings is its turbo.json or project.json.
	settings toolconfig.Document
	// packageName is the manifest's, which Nx may not go by.
	packageName string
	// dependencies and dependents are in the order of the projects, once those are linked.
	dependencies, dependents []*project
}

// monorepo runs each task of each project at most once.
type monorepo struct {
	plan
	root     string
	projects []*project
	done     map[projectTask]bool
	isLinked bool
}

type projectTask struct {
	*project
	task string
}

func newMonorepo(fs toolconfig.FS, root, settingsFile string) *monorepo {
	m := &monorepo{plan: plan{fs: fs}, root: root}
	for _, workspace := range Workspaces(fs, root) {
		m.addProject(workspace, settingsFile)
	}
	m.steps, m.done = make([]Step, 0, len(m.projects)), make(map[projectTask]bool, len(m.projects))
	return m
}

func (m *monorepo) addProject(workspace Workspace, settingsFile string) *project {
	p := &project{Workspace: workspace}
	if !p.manifest.Exists() {
		p.manifest = toolconfig.ReadDocument(m.fs, hostpath.Join(workspace.Dir, "package.json"))
	}
	p.packageName = p.manifest.Get("name").Text()
	if settingsFile != "" {
		p.settings = toolconfig.ReadDocument(m.fs, hostpath.Join(workspace.Dir, settingsFile))
	}
	m.projects, m.isLinked = append(m.projects, p), false
	return p
}

func (m *monorepo) where(wanted func(*project) bool) []*project {
	var found []*project
	for _, p := range m.projects {
		if wanted(p) {
			found = append(found, p)
		}
	}
	return found
}

// matching gives the projects whose name or folder matches a pattern.
func (m *monorepo) matching(pattern string) []*project {
	folder := hostpath.Join(m.root, strings.Trim(pattern, "{}"))
	return m.where(func(p *project) bool {
		return policy.Wildcard(pattern, p.Name) || policy.Wildcard("@*/"+pattern, p.Name) || policy.Wildcard(folder, p.Dir) ||
			strings.Contains(pattern, "/") && strings.HasSuffix(p.Dir, "/"+strings.TrimPrefix(pattern, "./"))
	})
}

// holding gives the innermost project that holds a folder, unless that is the top of the repository.
func (m *monorepo) holding(dir string) []*project {
	for at := range toolconfig.Upward(dir) {
		if found := m.where(func(p *project) bool { return p.Dir == at && at != m.root }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// link finds which projects depend on which, by their package or by their name in Nx.
func (m *monorepo) link() {
	if m.isLinked {
		return
	}
	m.isLinked = true
	byPackage, byName := make(map[string][]*project, len(m.projects)), map[string][]*project{}
	for _, p := range m.projects {
		p.dependencies, p.dependents = nil, nil
		byPackage[p.packageName] = nil
	}
	for _, p := range m.projects {
		for _, list := range [...]string{"dependencies", "devDependencies"} {
			for name := range p.manifest.Get(list).Entries() {
				if dependents, isProject := byPackage[name]; isProject {
					byPackage[name] = append(dependents, p)
				}
			}
		}
		for _, name := range p.settings.Get("implicitDependencies").Texts() {
			byName[name] = append(byName[name], p)
		}
	}
	for _, p := range m.projects {
		for _, dependent := range slices.Concat(byPackage[p.packageName], byName[p.Name]) {
			dependent.dependencies = append(dependent.dependencies, p)
		}
	}
	for _, p := range m.projects {
		p.dependencies = slices.Compact(p.dependencies)
		for _, dependency := range p.dependencies {
			dependency.dependents = append(dependency.dependents, p)
		}
	}
}

func (m *monorepo) dependenciesOf(p *project) []*project {
	m.link()
	return p.dependencies
}

func (m *monorepo) dependentsOf(p *project) []*project {
	m.link()
	return p.dependents
}

// closure adds to some projects all that are related to them, directly or not.
func (m *monorepo) closure(projects []*project, relatedTo func(*project) []*project) []*project {
	isFound := setOf(projects)
	for i := 0; i < len(projects) && m.spend(stepCost*(1+len(relatedTo(projects[i])))); i++ {
		for _, p := range relatedTo(projects[i]) {
			if !isFound[p] {
				projects, isFound[p] = append(projects, p), true
			}
		}
	}
	return projects
}

func setOf(projects []*project) map[*project]bool {
	set := make(map[*project]bool, len(projects))
	for _, p := range projects {
		set[p] = true
	}
	return set
}

// start reports whether a task is to be followed now. If so, leave must follow.
func (m *monorepo) start(p *project, task string) bool {
	key := projectTask{p, task}
	if m.done[key] {
		return false
	}
	m.done[key] = true
	return m.enter()
}

// script adds a project's package script, if it has one of that name.
func (m *monorepo) script(p *project, name string, args, envFiles []string) {
	if p.manifest.Get("scripts", name).Exists() {
		m.addPackageScript(p.manifest, Step{Name: name, Dir: p.Dir, EnvFiles: envFiles}, args)
	}
}
