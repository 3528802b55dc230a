package recipe

import (
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// TurboCall is what `turbo run` or `lerna run` is asked for.
type TurboCall struct {
	Tasks, Filters, Args []string
	// Only leaves out the tasks that the named ones depend on.
	Only bool
}

type turboRun struct {
	*monorepo
	call TurboCall
	top  *project
}

// Turbo gives the steps of some tasks in the packages that the filters choose, after those of the tasks that they depend on.
func Turbo(fs toolconfig.FS, dir string, call TurboCall) []Step {
	root := dir
	for at := range toolconfig.Upward(dir) { // a package may have a turbo.json of its own, which extends the top one
		file, text, found := toolconfig.FindIn(fs, at, "turbo.json", "turbo.jsonc", "lerna.json")
		if found && !toolconfig.ParseDocumentOnce(fs, file, text).Get("extends").Exists() {
			root = at
			break
		}
	}
	t := &turboRun{monorepo: newMonorepo(fs, root, "turbo.json"), call: call}
	packages := t.chosen(dir)
	t.top = t.addProject(Workspace{Name: "//", Dir: root}, "turbo.json")
	if !t.top.settings.Exists() {
		t.top.settings = toolconfig.ReadDocument(fs, hostpath.Join(root, "turbo.jsonc"))
	}
	for _, task := range call.Tasks {
		if len(t.projects) == 1 || len(call.Filters) == 0 && t.definition(t.top, "//#"+task).Exists() {
			t.run(t.top, task)
		}
		t.runIn(packages, task)
	}
	return t.result()
}

// WorkspaceFolders gives the packages that pnpm's filters, or the names given to npm or yarn, choose. With none found it gives dir.
func WorkspaceFolders(fs toolconfig.FS, dir string, filters []string) []string {
	t := &turboRun{monorepo: newMonorepo(fs, dir, ""), call: TurboCall{Filters: filters}}
	projects := t.projects
	if len(filters) > 0 {
		projects = t.chosen(dir)
	}
	var folders []string
	for _, p := range projects {
		folders = append(folders, p.Dir)
	}
	if len(folders) == 0 {
		return []string{dir}
	}
	return folders
}

// chosen applies the filters. One that goes by what has changed in git may choose any package.
func (t *turboRun) chosen(dir string) []*project {
	var included, excluded []*project
	includes := false
	for _, filter := range t.call.Filters {
		filter, excludes := strings.CutPrefix(filter, "!")
		filter, withDependents := strings.CutPrefix(filter, "...")
		filter, withDependencies := strings.CutSuffix(filter, "...")
		pattern, _, byChanges := strings.Cut(strings.Trim(filter, "^"), "[")
		projects := t.matching(strings.TrimSuffix(pattern, "..."))
		if pattern == "" {
			projects = slices.Clone(t.projects)
		}
		if withDependents {
			projects = t.closure(projects, t.dependentsOf)
		}
		if withDependencies {
			projects = t.closure(projects, t.dependenciesOf)
		}
		if !excludes {
			included, includes = append(included, projects...), true
		} else if !byChanges {
			excluded = append(excluded, projects...)
		}
	}
	if here := t.holding(dir); len(t.call.Filters) == 0 && here != nil {
		return here
	}
	isIncluded, isExcluded := setOf(included), setOf(excluded)
	return t.where(func(p *project) bool { return (!includes || isIncluded[p]) && !isExcluded[p] })
}

// runIn follows a task in some packages, or in the one that it names as package#task.
func (t *turboRun) runIn(packages []*project, task string) {
	if name, bare, isNamed := strings.Cut(task, "#"); isNamed {
		packages, task = t.where(func(p *project) bool { return p.Name == name }), bare
	}
	for _, p := range packages {
		t.run(p, task)
	}
}

func (t *turboRun) definition(in *project, task string) toolconfig.Document {
	if definition := in.settings.Get("tasks", task); definition.Exists() {
		return definition
	}
	return in.settings.Get("pipeline", task) // its name before version 2
}

func (t *turboRun) run(p *project, task string) {
	if !t.start(p, task) {
		return
	}
	defer t.leave()
	definitions := []toolconfig.Document{t.definition(p, task), t.definition(t.top, p.Name+"#"+task), t.definition(t.top, task)}
	for _, key := range []string{"dependsOn", "with"} {
		i := slices.IndexFunc(definitions, func(definition toolconfig.Document) bool { return definition.Get(key).Exists() })
		if i < 0 || t.call.Only {
			continue
		}
		for _, dependency := range definitions[i].Get(key).Texts() {
			if upstream, isUpstream := strings.CutPrefix(dependency, "^"); isUpstream {
				t.runIn(t.dependenciesOf(p), upstream)
			} else {
				t.runIn([]*project{p}, dependency)
			}
		}
	}
	var args []string
	if slices.Contains(t.call.Tasks, task) {
		args = t.call.Args
	}
	t.script(p, task, args, nil)
}
