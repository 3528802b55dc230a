package recipe

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// taskTables says where the runners that keep their tasks in TOML, or in JSON of the same shape, have them.
var taskTables = [...]struct{ program, files, table string }{
	{"mise", "mise.toml .mise.toml .config/mise.toml .config/mise/config.toml .mise/config.toml", "tasks"},
	{"devbox", "devbox.json", "shell scripts"},
	{"pixi", "pixi.toml", "tasks"},
	{"poe", "pyproject.toml", "tool poe tasks"},
	{"pdm", "pyproject.toml", "tool pdm scripts"},
	{"rye", "pyproject.toml", "tool rye scripts"},
	{"hatch", "pyproject.toml", "tool hatch envs default scripts"},
	{"pipenv", "Pipfile", "scripts"},
}

type tomlRun struct {
	plan
	tasks toolconfig.Document
	root  string
	done  map[string]bool
	// script finds the file of a task that is a script of its own, where the runner has such.
	script func(name string) (file, root string)
}

// TOMLTask gives the steps of a task of mise, pixi, poe, pdm, rye, hatch, pipenv or devbox, after those of the tasks that it depends on.
func TOMLTask(fs toolconfig.FS, dir, program, name string, args []string) ([]Step, bool) {
	for _, runner := range taskTables {
		if runner.program == program {
			file, root := manifest(fs, dir, strings.Fields(runner.files)...)
			t := &tomlRun{tasks: file.Get(strings.Fields(runner.table)...), root: root, done: map[string]bool{}}
			if program == "mise" {
				t.script = func(name string) (string, string) { return miseScript(fs, dir, name) }
			}
			isFound := t.runNamed(name, args)
			return t.result(), isFound
		}
	}
	return nil, false
}

// runNamed runs the tasks that a name, an alias or a pattern such as db:* stands for, and reports whether there are any.
func (t *tomlRun) runNamed(wanted string, args []string) (isFound bool) {
	if t.tasks.Get(wanted).Exists() {
		t.run(wanted, args)
		return true
	}
	for name, task := range t.tasks.Entries() {
		if policy.Wildcard(wanted, name) || slices.Contains(task.Get("alias").Texts(), wanted) {
			t.run(name, args)
			isFound = true
		}
	}
	if t.script != nil && wanted != "" {
		if file, root := t.script(wanted); file != "" {
			t.add(Step{Name: wanted, Dir: root, Script: withArguments(shellword.Quote(file), args)})
			isFound = true
		}
	}
	return isFound
}

func miseScript(fs toolconfig.FS, dir, task string) (file, root string) {
	for folder := range strings.FieldsSeq("mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks") {
		name := folder + "/" + strings.ReplaceAll(task, ":", "/")
		if file, _, isFound := toolconfig.FindUpward(fs, dir, name, name+".sh", name+"/_default"); isFound {
			return file, file[:strings.LastIndex(file, "/"+folder+"/")]
		}
	}
	return "", ""
}

func (t *tomlRun) run(name string, args []string) {
	task := t.tasks.Get(name)
	if t.done[name] || !task.Exists() || !t.enter() {
		return
	}
	defer t.leave()
	t.done[name] = true
	for _, key := range [...]string{"depends", "depends-on", "depends_post", "deps"} {
		for _, dependency := range task.Get(key).Texts() {
			words := strings.Fields(dependency)
			if len(words) > 0 {
				t.runNamed(words[0], words[1:])
			}
		}
	}
	for _, item := range task.Get("run").Items() {
		for _, other := range slices.Concat(item.Get("task").Texts(), item.Get("tasks").Texts()) {
			t.runNamed(other, item.Get("args").Texts())
		}
	}
	step := Step{Name: name, Dir: hostpath.Join(t.root, cmp.Or(task.Get("dir").Text(), task.Get("cwd").Text()))}
	for variable, value := range task.Get("env").Entries() {
		step.Env = append(step.Env, toolconfig.Variable{Name: variable, Value: value.Text()})
	}
	step.EnvFiles = slices.Concat(task.Get("envfile").Texts(), task.Get("env_file").Texts())
	lines := slices.Concat(task.Get("run").Texts(), []string{strings.Join(task.Get("cmd").Texts(), " ")}, task.Get("shell").Texts())
	if task.Get("run").Exists() { // for mise, `shell` names the shell
		lines = task.Get("run").Texts()
	}
	// The items of a list may name other tasks.
	for _, line := range slices.Concat(task.Texts(), task.Get("sequence").Texts(), task.Get("composite").Texts(), task.Get("chain").Texts()) {
		if other, _ := cutWord(line); other != name && t.tasks.Get(other).Exists() && task.Text() == "" {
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
