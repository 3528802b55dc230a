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
	manifest toolconfig.Document
	// settings is its turbo.json or project.json.
	settings toolconfig.Document
}

// monorepo runs each task of each project at most once.
type monorepo struct {
	plan
	root     string
	projects []*project
	done     map[string]bool
}

func newMonorepo(fs toolconfig.FS, root, settingsFile string) *monorepo {
	m := &monorepo{plan: plan{fs: fs}, root: root, done: map[string]bool{}}
	for _, workspace := range Workspaces(fs, root) {
		m.addProject(workspace, settingsFile)
	}
	return m
}

func (m *monorepo) addProject(workspace Workspace, settingsFile string) *project {
	p := &project{Workspace: workspace, manifest: toolconfig.ReadDocument(m.fs, hostpath.Join(workspace.Dir, "package.json"))}
	if settingsFile != "" {
		p.settings = toolconfig.ReadDocument(m.fs, hostpath.Join(workspace.Dir, settingsFile))
	}
	m.projects = append(m.projects, p)
	return p
}

func (m *monorepo) where(wanted func(*project) bool) []*project {
	return slices.DeleteFunc(slices.Clone(m.projects), func(p *project) bool { return !wanted(p) })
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

func (p *project) dependsOn(other *project) bool {
	name := other.manifest.Get("name").Text()
	return name != "" && (p.manifest.Get("dependencies", name).Exists() || p.manifest.Get("devDependencies", name).Exists()) ||
		slices.Contains(p.settings.Get("implicitDependencies").Texts(), other.Name)
}

// closure adds to some projects all that are related to them, directly or not.
func (m *monorepo) closure(projects []*project, related func(a, b *project) bool) []*project {
	for i := 0; i < len(projects) && m.spend(stepCost*len(m.projects)); i++ {
		projects = append(projects, m.where(func(p *project) bool { return related(projects[i], p) && !slices.Contains(projects, p) })...)
	}
	return projects
}

// start reports whether a task is to be followed now. If so, leave must follow.
func (m *monorepo) start(p *project, task string) bool {
	key := p.Dir + "#" + task
	if m.done[key] {
		return false
	}
	m.done[key] = true
	return m.enter()
}

// script adds a project's package script, if it has one of that name.
func (m *monorepo) script(p *project, name string, args, envFiles []string) {
	if !p.manifest.Get("scripts", name).Exists() {
		return
	}
	steps, _ := Package(m.fs, p.Dir, name, args)
	for _, step := range steps {
		step.EnvFiles = envFiles
		m.add(step)
	}
}
