package recipe

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// manifest finds the nearest of names, and gives it parsed, with its folder.
func manifest(fs toolconfig.FS, dir string, names ...string) (toolconfig.Document, string) {
	path, text, found := toolconfig.FindUpward(fs, dir, names...)
	if !found {
		return toolconfig.Document{}, dir
	}
	return toolconfig.ParseDocumentOnce(fs, path, text), hostpath.Dir(path)
}

func withArguments(script string, args []string) string {
	if len(args) == 0 {
		return strings.TrimSpace(script)
	}
	return strings.TrimSpace(script + " " + shellword.Quote(args...))
}

// Package gives the steps of a script in the nearest package.json, with its pre and post scripts.
func Package(fs toolconfig.FS, dir, script string, args []string) ([]Step, bool) {
	file, root := manifest(fs, dir, "package.json")
	if !file.Get("scripts", script).Exists() {
		return nil, false
	}
	var p plan
	p.addPackageScript(file, Step{Name: script, Dir: root}, args)
	return p.result(), true
}

// addPackageScript adds the script that a step names, between its pre and post scripts.
func (p *plan) addPackageScript(file toolconfig.Document, step Step, args []string) {
	step.Automatic = []toolconfig.Variable{
		{Name: "npm_package_name", Value: file.Get("name").Text()},
		{Name: "npm_package_version", Value: file.Get("version").Text()},
	}
	for key, value := range file.Get("config").Entries() {
		step.Env = append(step.Env, toolconfig.Variable{Name: "npm_package_config_" + key, Value: value.Text()})
	}
	scripts, main := file.Get("scripts"), step.Name
	for _, when := range [...]string{"pre", "", "post"} {
		if step.Script = scripts.Get(when + main).Text(); when == "" {
			step.Script = withArguments(step.Script, args)
		}
		if step.Script != "" {
			step.Name = when + main
			p.add(step)
		}
	}
}

// PackageScripts lists the scripts of the nearest package.json.
func PackageScripts(fs toolconfig.FS, dir string) []string {
	file, _ := manifest(fs, dir, "package.json")
	return file.Get("scripts").Keys()
}

// Composer gives the steps of a script in the nearest composer.json. PHP callbacks are left out.
func Composer(fs toolconfig.FS, dir, script string, args []string) ([]Step, bool) {
	file, root := manifest(fs, dir, "composer.json")
	c := composerRun{scripts: file.Get("scripts"), root: root}
	if !c.scripts.Get(script).Exists() {
		return nil, false
	}
	c.run(script, shellword.Quote(args...), nil)
	return c.result(), true
}

type composerRun struct {
	plan
	scripts toolconfig.Document
	root    string
	env     []toolconfig.Variable
}

func (c *composerRun) run(name, arguments string, callers []string) {
	if slices.Contains(callers, name) || !c.enter() {
		return
	}
	defer c.leave()
	for _, line := range c.scripts.Get(name).Texts() {
		if strings.Contains(line, "@additional_args") {
			line = c.replaceAll(line, "@additional_args", arguments)
		} else if !strings.Contains(line, "@no_additional_args") && !strings.HasPrefix(line, "@putenv") {
			line += " " + arguments
		}
		line = c.charged(strings.TrimSpace(strings.ReplaceAll(line, "@no_additional_args", "")))
		switch word, rest := cutWord(line); {
		case word == "@putenv":
			variable, value, _ := strings.Cut(rest, "=")
			c.env = append(c.env, toolconfig.Variable{Name: variable, Value: value})
		case strings.HasPrefix(word, "@") && word != "@php" && word != "@composer":
			c.run(word[1:], rest, append(callers, name))
		case !strings.Contains(word, "::"):
			c.add(Step{Name: name, Script: strings.TrimPrefix(line, "@"), Dir: c.root, Env: c.env})
		}
	}
}

// Deno gives the steps of a task in the nearest deno.json after those of its dependencies, or else of a package script.
func Deno(fs toolconfig.FS, dir, script string, args []string) ([]Step, bool) {
	file, root := manifest(fs, dir, "deno.json", "deno.jsonc")
	tasks := file.Get("tasks")
	if !tasks.Get(script).Exists() {
		return Package(fs, dir, script, args)
	}
	var p plan
	done := map[string]bool{}
	var run func(name string, args []string)
	run = func(name string, args []string) {
		if done[name] || !p.enter() {
			return
		}
		defer p.leave()
		done[name] = true
		task := tasks.Get(name)
		for _, dependency := range task.Get("dependencies").Texts() {
			run(dependency, nil)
		}
		if command := cmp.Or(task.Text(), task.Get("command").Text()); command != "" {
			p.add(Step{Name: name, Script: withArguments(command, args), Dir: root})
		}
	}
	run(script, args)
	return p.result(), true
}
