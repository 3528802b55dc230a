package recipe

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// NxCall is what nx is asked to run.
type NxCall struct {
	Targets []string
	// Projects are patterns. With none, the project of the folder is meant, or else every project.
	Projects, Excluded []string
	Configuration      string
	Args               []string
	// Only leaves out the targets that the named ones depend on.
	Only bool
}

type nxRun struct {
	*monorepo
	call     NxCall
	defaults toolconfig.Document
	found    bool
}

// Nx gives the steps of some targets after those of the targets that they depend on, and reports whether it found any of them.
func Nx(fs toolconfig.FS, dir string, call NxCall) ([]Step, bool) {
	settings, root := manifest(fs, dir, "nx.json")
	if !settings.Exists() {
		root = dir
	}
	n := &nxRun{monorepo: newMonorepo(fs, root, "project.json"), call: call, defaults: settings.Get("targetDefaults")}
	n.addProjectFiles()
	projects := n.selected(call.Projects)
	if len(call.Projects) == 0 {
		if projects = n.holding(dir); projects == nil {
			projects = n.projects
		}
	}
	excluded := n.selected(call.Excluded)
	for _, target := range call.Targets {
		for _, p := range projects {
			if !slices.Contains(excluded, p) {
				n.run(p, target)
			}
		}
	}
	return n.result(), n.found
}

// addProjectFiles adds the projects that have a project.json and are no workspace, and gives each the name that Nx has for it.
func (n *nxRun) addProjectFiles() {
	for _, folders := range []string{".", "*", "apps/*", "libs/*", "packages/*", "services/*", "tools/*", "apps/*/*", "libs/*/*"} {
		for _, file := range n.fs.Glob(hostpath.Join(toolconfig.QuoteGlob(n.root), folders, "project.json")) {
			if dir := hostpath.Dir(file); len(n.where(func(p *project) bool { return p.Dir == dir })) == 0 {
				n.addProject(Workspace{Name: filepath.Base(dir), Dir: dir}, "project.json")
			}
		}
	}
	for _, p := range n.projects {
		if !p.settings.Exists() {
			p.settings = p.manifest.Get("nx")
		}
		p.Name = cmp.Or(p.settings.Get("name").Text(), p.Name)
	}
}

func (n *nxRun) selected(patterns []string) []*project {
	var projects []*project
	for _, pattern := range patterns {
		if tag, byTag := strings.CutPrefix(pattern, "tag:"); byTag {
			projects = append(projects, n.where(func(p *project) bool { return slices.Contains(p.settings.Get("tags").Texts(), tag) })...)
		} else {
			projects = append(projects, n.matching(pattern)...)
		}
	}
	return projects
}

// setting gives a key of a target, or else of its defaults in nx.json.
func (n *nxRun) setting(p *project, target string, keys ...string) toolconfig.Document {
	if own := p.settings.Get("targets", target).Get(keys...); own.Exists() {
		return own
	}
	return n.defaults.Get(target).Get(keys...)
}

func (p *project) hasTarget(name string) bool {
	return p.settings.Get("targets", name).Exists() || p.manifest.Get("scripts", name).Exists()
}

func (n *nxRun) run(p *project, target string) {
	configuration := n.call.Configuration
	if at := strings.LastIndexByte(target, ':'); at > 0 && !p.hasTarget(target) { // deploy:production, where db:migrate is a name
		target, configuration = target[:at], target[at+1:]
		n.call.Configuration = configuration // it holds for the targets that this one depends on too
	}
	if !p.hasTarget(target) || !n.start(p, target) {
		return
	}
	defer n.leave()
	n.found = true
	for _, dependency := range n.setting(p, target, "dependsOn").Items() {
		if !n.call.Only {
			n.runDependency(p, dependency)
		}
	}
	configuration = cmp.Or(configuration, n.setting(p, target, "defaultConfiguration").Text())
	option := func(name string) toolconfig.Document {
		if configured := n.setting(p, target, "configurations", configuration, name); configured.Exists() {
			return configured
		}
		return n.setting(p, target, "options", name)
	}
	var args []string
	if slices.Contains(n.call.Targets, target) {
		args = n.call.Args
	}
	projectRoot, _ := hostpath.Rel(n.root, p.Dir) // both are absolute
	fill := strings.NewReplacer("{projectRoot}", projectRoot, "{projectName}", p.Name, "{workspaceRoot}", n.root).Replace
	step := Step{Name: target, Dir: toolconfig.Absolute(n.root, fill(option("cwd").Text())), EnvFiles: n.envFiles(p, target, configuration)}
	if file := option("envFile").Text(); file != "" {
		step.EnvFiles = append([]string{toolconfig.Absolute(n.root, fill(file))}, step.EnvFiles...)
	}
	for name, value := range option("env").Entries() {
		step.Env = append(step.Env, toolconfig.Variable{Name: name, Value: value.Text()})
	}
	commands := slices.Concat(n.setting(p, target, "command").Texts(), option("command").Texts())
	for _, command := range option("commands").Items() {
		commands = append(commands, cmp.Or(command.Text(), command.Get("command").Text()))
	}
	executor := n.setting(p, target, "executor").Text()
	if command := executorCommand(executor, configuration); len(commands) == 0 && command != "" {
		commands, step.Dir = []string{command}, p.Dir
	}
	for _, command := range commands {
		step.Script = withArguments(fill(command), args)
		n.add(step)
	}
	if len(commands) == 0 {
		n.script(p, cmp.Or(option("script").Text(), target), args, step.EnvFiles)
	}
}

func (n *nxRun) runDependency(p *project, dependency toolconfig.Document) {
	target, isUpstream := strings.CutPrefix(cmp.Or(dependency.Text(), dependency.Get("target").Text()), "^")
	projects := []*project{p}
	name, rest, _ := strings.Cut(target, ":")
	switch listed := dependency.Get("projects").Texts(); {
	case isUpstream || dependency.Get("dependencies").Text() == "true" || slices.Contains(listed, "dependencies"):
		// Without a package.json, Nx finds what a project depends on in its source code, so any library may be among that.
		projects = n.where(func(other *project) bool {
			return !p.manifest.Exists() && other != p && other.settings.Get("projectType").Text() != "application"
		})
		projects = append(projects, n.closure([]*project{p}, n.dependenciesOf)[1:]...)
	case len(listed) > 0 && listed[0] != "self":
		projects = n.selected(listed)
	case rest != "" && len(n.matching(name)) > 0:
		projects, target = n.matching(name), rest
	}
	for _, other := range projects {
		n.run(other, target)
	}
}

// envFiles lists the files that Nx loads for a target, the winning one first.
func (n *nxRun) envFiles(p *project, target, configuration string) []string {
	var files []string
	for _, dir := range []string{p.Dir, n.root} {
		for _, name := range []string{".env." + target + "." + configuration, ".env." + configuration, ".env." + target, ".env.local", ".env"} {
			if !strings.HasSuffix(name, ".") {
				files = append(files, hostpath.Join(dir, name))
			}
		}
	}
	return files
}

// executorCommand gives a command that does what a plugin's executor does, as far as can be told from its name.
func executorCommand(executor, configuration string) string {
	plugin, name, _ := strings.Cut(executor[strings.LastIndexByte(executor, '/')+1:], ":")
	switch {
	case name == "jest" || name == "test":
		return "jest"
	case name == "playwright" || name == "cypress":
		return name + " test"
	case plugin == "next" && name == "server":
		return "next dev"
	case strings.Contains(name, "deploy"):
		return shellword.Quote("deploy", configuration)
	}
	return ""
}
