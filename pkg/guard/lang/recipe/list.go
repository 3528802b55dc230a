package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

func noVariables(string) string { return "" }

// MakeTargets lists the targets of the Makefile at path that a person would ask for: no pattern and no file.
func MakeTargets(fs toolconfig.FS, path string) []string {
	text, _ := fs.ReadFile(path)
	m := newMakefile(fs, hostpath.Dir(path), noVariables)
	m.preset(path, nil, nil)
	m.parse(text)
	var phony []string
	if rule := m.rules[".PHONY"]; rule != nil {
		phony = rule.prerequisites
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.rules)), func(target string) bool {
		rule := m.rules[target]
		return len(rule.recipe)+len(rule.prerequisites) == 0 || strings.Contains(target, commandMark) ||
			strings.ContainsAny(target, "./") && !slices.Contains(phony, target)
	})
}

// JustRecipes lists the words that call each recipe of the justfile at path and of its modules.
// A parameter that has no default is stood in for by its name in capitals.
func JustRecipes(fs toolconfig.FS, path string) [][]string {
	text, _ := fs.ReadFile(path)
	return loadJustfile(&plan{fs: fs, getenv: noVariables}, path, text, hostpath.Dir(path)).calls(nil)
}

func (j *justfile) calls(module []string) [][]string {
	var calls [][]string
	for _, name := range slices.Sorted(maps.Keys(j.recipes)) {
		words := append(slices.Clone(module), name)
		for _, parameter := range j.recipes[name].parameters {
			if parameter.fallback == nil && !parameter.variadic {
				words = append(words, strings.ToUpper(parameter.name))
			}
		}
		if name[0] != '_' && j.recipes[name].attributes["private"] == "" {
			calls = append(calls, words)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(j.modules)) {
		if path, text, found := j.findModule(name); found && j.enter() {
			calls = append(calls, loadJustfile(j.plan, path, text, j.calledFrom).calls(append(slices.Clone(module), name))...)
			j.leave()
		}
	}
	return calls
}

// Tasks lists the tasks of the Taskfile at path and of those that it includes.
func Tasks(fs toolconfig.FS, path string) []string {
	text, _ := fs.ReadFile(path)
	r, dir := &taskRun{plan: plan{fs: fs, getenv: noVariables}}, hostpath.Dir(path)
	r.root = r.load(&taskfile{dir: dir, env: variables{}, vars: variables{"ROOT_DIR": dir}}, path, text, nil)
	return r.names(r.root, "")
}

func (r *taskRun) names(f *taskfile, prefix string) []string {
	var names []string
	for name, task := range f.document.Get("tasks").Entries() {
		if task.Get("internal").Text() != "true" && !strings.Contains(name, "*") {
			names = append(names, prefix+name)
		}
	}
	for namespace, include := range f.document.Get("includes").Entries() {
		if include.Get("internal").Text() == "true" || !r.enter() {
			continue
		}
		if namespace += ":"; include.Get("flatten").Text() == "true" {
			namespace = ""
		}
		if included := r.include(f, include); included != nil {
			names = append(names, r.names(included, prefix+namespace)...)
		}
		r.leave()
	}
	return names
}

func (j *justfile) findModule(name string) (path, text string, found bool) {
	place := cmp.Or(j.modules[name], name)
	return toolconfig.FindIn(j.fs, hostpath.Dir(j.path), place, place+".just", place+"/mod.just", place+"/justfile", place+"/.justfile")
}
