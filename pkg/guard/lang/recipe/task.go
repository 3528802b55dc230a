package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// taskfileNames gives the names of a Taskfile in dir, in Task's order of preference.
func taskfileNames(dir string) []string {
	var names []string
	for _, suffix := range []string{".yml", ".yaml", ".dist.yml", ".dist.yaml"} {
		names = append(names, hostpath.Join(dir, "Taskfile"+suffix), hostpath.Join(dir, "taskfile"+suffix))
	}
	return names
}

// Task gives the steps of `task words -- cliArgs`, where words are tasks and NAME=value. file is that of -t, or "".
func Task(fs toolconfig.FS, dir, file string, words, cliArgs []string, getenv toolconfig.Getenv) ([]Step, bool) {
	path, text, found := findFile(fs, dir, file, taskfileNames("")...)
	if !found && file != "" {
		path, text, found = toolconfig.FindIn(fs, dir, taskfileNames(file)...)
	}
	if !found {
		return nil, false
	}
	r, overrides := &taskRun{plan: plan{fs: fs, getenv: getenv}}, variables{}
	var names []string
	for _, word := range words {
		if name, value, assigns := strings.Cut(word, "="); assigns {
			overrides[name] = value
		} else {
			names = append(names, word)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	base := &taskfile{dir: hostpath.Dir(path), env: variables{},
		vars: variables{"CLI_ARGS": shellword.Quote(cliArgs...), "ROOT_DIR": hostpath.Dir(path), "USER_WORKING_DIR": dir, "TASK_EXE": "task"}}
	maps.Copy(base.vars, overrides)
	r.root = r.load(base, path, text, overrides)
	found = false
	for _, name := range names {
		found = r.call(r.root, name, nil) || found
	}
	return r.result(), found
}

type variables map[string]string

type taskRun struct {
	plan
	root *taskfile
	// running holds the calls in progress, so that tasks which call each other end.
	running []string
}

type taskfile struct {
	document  toolconfig.Document
	path, dir string
	vars, env variables
	envFiles  []string
}

// load reads a Taskfile over what it inherits from the one that includes it. The command line overrides only the first.
func (r *taskRun) load(outer *taskfile, path, text string, overrides variables) *taskfile {
	f := &taskfile{document: toolconfig.ParseDocument(path, r.charged(text)), path: path, dir: outer.dir,
		vars: r.clone(outer.vars), env: r.clone(outer.env)}
	f.vars["TASKFILE_DIR"] = hostpath.Dir(path)
	// Variables, the environment and the names of dotenv files may each refer to the others, so variables are set twice.
	early := r.clone(f.vars)
	r.set(early, f.document.Get("vars"), early, overrides)
	f.envFiles = append(r.dotenv(f.document, f.dir, early, f.vars), outer.envFiles...)
	r.set(f.env, f.document.Get("env"), early, nil)
	r.beneathEnvironment(f.vars, f.env)
	r.set(f.vars, f.document.Get("vars"), f.vars, overrides)
	return f
}

func (r *taskRun) clone(vars variables) variables {
	if !r.spend(len(vars) * stepCost / 8) {
		return variables{}
	}
	return maps.Clone(vars)
}

// set evaluates definitions in order into target, except those that fixed overrides.
func (r *taskRun) set(target variables, definitions toolconfig.Document, scope, fixed variables) {
	for name, definition := range definitions.Entries() {
		if _, isFixed := fixed[name]; isFixed {
			continue
		}
		if command := definition.Get("sh"); command.Exists() {
			target[name] = r.outputOf(r.template(command.Text(), scope))
		} else if reference := definition.Get("ref"); reference.Exists() {
			target[name] = r.template("{{"+reference.Text()+"}}", scope)
		} else {
			target[name] = r.template(strings.Join(definition.Texts(), " "), scope)
		}
	}
}

func (r *taskRun) beneathEnvironment(target, env variables) {
	for name, value := range env {
		if _, set := target[name]; !set && r.getenv(name) == "" {
			target[name] = value
		}
	}
}

// dotenv gives the files that owner lists, and lets templates see their variables through target.
func (r *taskRun) dotenv(owner toolconfig.Document, dir string, scope, target variables) []string {
	var paths []string
	for _, name := range owner.Get("dotenv").Texts() {
		path := toolconfig.Absolute(dir, r.template(name, scope))
		text, _ := r.fs.ReadFile(path)
		loaded := variables{}
		for _, variable := range toolconfig.ParseDotenv(r.charged(text), r.getenv) {
			loaded[variable.Name] = variable.Value
		}
		r.beneathEnvironment(target, loaded)
		paths = append(paths, path)
	}
	return paths
}

// call runs the task of that name in f or a file it includes, and reports whether there is one.
func (r *taskRun) call(f *taskfile, name string, given variables) bool {
	if rooted, ok := strings.CutPrefix(name, ":"); ok {
		f, name = r.root, rooted
	}
	key := f.path + "\x00" + name + "\x00" + strings.Join(slices.Sorted(maps.Values(given)), "\x00")
	if slices.Contains(r.running, key) || !r.enter() {
		return true
	}
	r.running = append(r.running, key)
	defer func() { r.running = r.running[:len(r.running)-1]; r.leave() }()
	if task, match := r.findTask(f, name); task.Exists() {
		r.run(f, name, task, match, given)
		return true
	}
	namespace, inner, _ := strings.Cut(name, ":")
	for key, include := range f.document.Get("includes").Entries() {
		wanted := cmp.Or(inner, "default")
		if include.Get("flatten").Text() == "true" {
			wanted = name
		} else if key != namespace && !slices.Contains(include.Get("aliases").Texts(), namespace) {
			continue
		}
		if included := r.include(f, include); included != nil && r.call(included, wanted, given) {
			return true
		}
	}
	return false
}

// findTask finds a task by its name, an alias, or a name with a wildcard, whose match it also gives.
func (r *taskRun) findTask(f *taskfile, name string) (found toolconfig.Document, match string) {
	for key, task := range f.document.Get("tasks").Entries() {
		r.spend(stepCost)
		if key == name || slices.Contains(task.Get("aliases").Texts(), name) {
			return task, ""
		}
		if stem, matches := matchPercent(strings.Replace(key, "*", "%", 1), name); matches && !found.Exists() {
			found, match = task, stem
		}
	}
	return found, match
}

func (r *taskRun) include(f *taskfile, include toolconfig.Document) *taskfile {
	place := r.template(cmp.Or(include.Text(), include.Get("taskfile").Text()), f.vars)
	path, text, found := toolconfig.FindIn(r.fs, hostpath.Dir(f.path), append([]string{place}, taskfileNames(place)...)...)
	if !found {
		return nil
	}
	outer := *f
	if dir := include.Get("dir").Text(); dir != "" {
		outer.dir = toolconfig.Absolute(hostpath.Dir(f.path), r.template(dir, f.vars))
	}
	outer.vars = r.clone(f.vars)
	r.set(outer.vars, include.Get("vars"), outer.vars, nil)
	return r.load(&outer, path, text, nil)
}

func (r *taskRun) run(f *taskfile, name string, task toolconfig.Document, match string, given variables) {
	vars, env := r.clone(f.vars), r.clone(f.env)
	maps.Copy(vars, given)
	vars["TASK"], vars["MATCH"] = name, match
	r.set(vars, task.Get("vars"), vars, nil)
	step := Step{Name: name, Dir: toolconfig.Absolute(f.dir, r.template(task.Get("dir").Text(), vars))}
	step.EnvFiles = append(r.dotenv(task, step.Dir, vars, vars), f.envFiles...)
	r.set(env, f.document.Get("env"), vars, nil)
	r.set(env, task.Get("env"), vars, nil)
	r.beneathEnvironment(vars, env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		// Task lets the inherited environment win over a Taskfile's.
		if r.getenv(name) == "" {
			step.Env = append(step.Env, toolconfig.Variable{Name: name, Value: env[name]})
		}
	}
	for _, dependency := range task.Get("deps").Items() {
		r.command(f, step, dependency, vars, true)
	}
	for _, command := range slices.Concat(task.Get("preconditions").Items(), task.Get("status").Items(), task.Items(),
		task.Get("cmds").Items(),
		[]toolconfig.Document{task}) {
		r.command(f, step, command, vars, false)
	}
}

// command adds a command, or the task that it calls, once for each item of its loop.
func (r *taskRun) command(f *taskfile, step Step, command toolconfig.Document, vars variables, isDependency bool) {
	if deferred := command.Get("defer"); deferred.Exists() {
		command = deferred
	}
	script := cmp.Or(command.Text(), command.Get("cmd").Text(), command.Get("sh").Text())
	callee := command.Get("task").Text()
	if isDependency {
		callee = cmp.Or(callee, script)
	}
	loop := command.Get("for")
	items := loop.Texts()
	if name := loop.Get("var").Text(); name != "" {
		items = strings.Fields(r.replaceAll(r.variable(name, vars), loop.Get("split").Text(), " "))
	}
	for i := 0; i < max(len(items), 1) && r.spend(stepCost); i++ {
		if i < len(items) {
			vars[cmp.Or(loop.Get("as").Text(), "ITEM")] = r.template(items[i], vars)
		}
		if callee == "" {
			step.Script = r.template(script, vars)
			r.add(step)
			continue
		}
		given := variables{}
		r.set(given, command.Get("vars"), vars, nil)
		r.call(f, r.template(callee, vars), given)
	}
}
