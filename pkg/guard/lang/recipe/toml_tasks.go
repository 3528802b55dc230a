package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// taskTables says where the runners that keep their tasks in TOML, or in JSON of the same shape, have them.
var taskTables = [...]struct{ program, files, table string }{
	{"devbox", "devbox.json", "shell scripts"},
	{"pixi", "pixi.toml", "tasks"},
	{"poe", "pyproject.toml", "tool poe tasks"},
	{"pdm", "pyproject.toml", "tool pdm scripts"},
	{"rye", "pyproject.toml", "tool rye scripts"},
	{"hatch", "pyproject.toml", "tool hatch envs default scripts"},
	{"pipenv", "Pipfile", "scripts"},
}

// tomlTask is a task's table, or for one that is a script of its own, that file.
type tomlTask struct {
	table      toolconfig.Document
	root, file string
}

type tomlRun struct {
	plan
	fs    toolconfig.FS
	tasks map[string]tomlTask
	done  map[string]bool
}

func newTOMLRun(fs toolconfig.FS) *tomlRun {
	return &tomlRun{fs: fs, tasks: map[string]tomlTask{}, done: map[string]bool{}}
}

// TOMLTask gives the steps of a task of pixi, poe, pdm, rye, hatch, pipenv or devbox, after those of the tasks that it depends on.
func TOMLTask(fs toolconfig.FS, dir, program, name string, args []string) ([]Step, bool) {
	for _, runner := range taskTables {
		if runner.program == program {
			file, root := manifest(fs, dir, strings.Fields(runner.files)...)
			t := newTOMLRun(fs)
			t.declare(file.Get(strings.Fields(runner.table)...), root)
			isFound := t.runNamed(name, args)
			return t.result(), isFound
		}
	}
	return nil, false
}

func (t *tomlRun) declare(tasks toolconfig.Document, root string) {
	for name, table := range tasks.Entries() {
		t.tasks[name] = tomlTask{table: table, root: root}
	}
}

// runNamed runs the tasks that a name, an alias or a pattern such as db:* stands for, and reports whether there are any.
func (t *tomlRun) runNamed(wanted string, args []string) (isFound bool) {
	if _, isName := t.tasks[wanted]; isName {
		t.run(wanted, args)
		return true
	}
	for _, name := range slices.Sorted(maps.Keys(t.tasks)) {
		if policy.Wildcard(wanted, name) || slices.Contains(t.tasks[name].table.Get("alias").Texts(), wanted) {
			t.run(name, args)
			isFound = true
		}
	}
	return isFound
}

// runReferences runs other tasks, each given by its name and arguments in one string.
func (t *tomlRun) runReferences(references, args []string) {
	for _, reference := range references {
		name, rest := cutWord(reference)
		if name != "" && !t.runNamed(name, append(strings.Fields(rest), args...)) && !strings.Contains(name, "*") {
			t.steps = append(t.steps, Step{Name: name, Missing: true})
		}
	}
}

func (t *tomlRun) run(name string, args []string) {
	if t.done[name] || !t.enter() {
		return
	}
	defer t.leave()
	t.done[name] = true
	declared := t.tasks[name]
	task := declared.table
	if declared.file != "" {
		task = miseHeader(t.fs, declared.file)
	}
	for _, key := range [...]string{"depends", "depends-on", "depends_post", "deps", "run"} {
		if key != "run" { // its strings are commands
			t.runReferences(task.Get(key).Texts(), nil)
		}
		for _, item := range task.Get(key).Items() {
			t.runReferences(slices.Concat(item.Get("task").Texts(), item.Get("tasks").Texts()), item.Get("args").Texts())
		}
	}
	step := Step{Name: name, Dir: hostpath.Join(declared.root, cmp.Or(task.Get("dir").Text(), task.Get("cwd").Text()))}
	for variable, value := range task.Get("env").Entries() {
		step.Env = append(step.Env, toolconfig.Variable{Name: variable, Value: value.Text()})
	}
	step.EnvFiles = slices.Concat(task.Get("envfile").Texts(), task.Get("env_file").Texts())
	lines := slices.Concat(task.Get("run").Texts(), []string{strings.Join(task.Get("cmd").Texts(), " ")}, task.Get("shell").Texts())
	if task.Get("run").Exists() { // for mise, `shell` names the shell
		lines = task.Get("run").Texts()
	}
	if file := cmp.Or(declared.file, task.Get("file").Text()); file != "" {
		lines = []string{shellword.Quote(toolconfig.Absolute(declared.root, file))}
	}
	// The items of a list may name other tasks.
	for _, line := range slices.Concat(task.Texts(), task.Get("sequence").Texts(), task.Get("composite").Texts(), task.Get("chain").Texts()) {
		if other, _ := cutWord(line); other != name && t.tasks[other].table.Exists() && task.Text() == "" {
			t.run(other, nil)
		} else {
			lines = append(lines, line)
		}
	}
	if script := strings.TrimSpace(strings.Join(lines, "\n")); script != "" {
		step.Script = withArguments(script, args)
		t.add(step)
	}
}
