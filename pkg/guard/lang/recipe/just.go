package recipe

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// Just gives the steps of `just words`: NAME=value overrides, then recipes with their arguments. file is that of -f, or "".
func Just(fs toolconfig.FS, dir, file string, words []string, getenv toolconfig.Getenv) ([]Step, bool) {
	path, text, found := findFile(fs, dir, file, "justfile", "Justfile", ".justfile", "JUSTFILE")
	if !found {
		return nil, false
	}
	j := loadJustfile(&plan{fs: fs, getenv: getenv}, path, text, dir)
	for len(words) > 0 && strings.Contains(words[0], "=") {
		name, value, _ := strings.Cut(words[0], "=")
		j.values[name], words = value, words[1:]
	}
	found = j.invoke(words)
	return j.result(), found
}

type justfile struct {
	*plan
	path, calledFrom  string
	settings, aliases map[string]string
	modules           map[string]string
	assignments       map[string]justTokens
	exported          []string
	recipes           map[string]*justRecipe
	first             string
	// values holds the overrides and the assignments evaluated so far.
	values   map[string]string
	dotenv   map[string]string
	envFiles []string
	// done holds the recipes that have run, with their arguments, and the files that have been imported.
	done map[string]bool
}

type justRecipe struct {
	name          string
	attributes    map[string]string
	parameters    []justParameter
	before, after []justTokens
	body          []string
}

type justParameter struct {
	name               string
	fallback           justTokens
	variadic, exported bool
}

func loadJustfile(p *plan, path, text, calledFrom string) *justfile {
	j := &justfile{plan: p, path: path, calledFrom: calledFrom, settings: map[string]string{}, aliases: map[string]string{},
		modules: map[string]string{}, assignments: map[string]justTokens{}, recipes: map[string]*justRecipe{},
		values: map[string]string{}, dotenv: map[string]string{}, done: map[string]bool{}}
	j.parse(path, text)
	j.loadDotenv()
	return j
}

func (j *justfile) dir() string {
	return toolconfig.Absolute(hostpath.Dir(j.path), j.settings["working-directory"])
}

func (j *justfile) loadDotenv() {
	file, name := j.settings["dotenv-path"], j.settings["dotenv-filename"]
	if file == "" && name == "" && j.settings["dotenv-load"] != "true" && j.settings["dotenv-required"] != "true" {
		return
	}
	if path, text, found := findFile(j.fs, j.dir(), file, cmp.Or(name, ".env")); found {
		j.envFiles = []string{path}
		for _, variable := range toolconfig.ParseDotenv(text, j.getenv) {
			j.dotenv[variable.Name] = variable.Value
		}
	}
}

// invoke runs the recipes that words name, each taking as many words as it has parameters.
func (j *justfile) invoke(words []string) bool {
	if len(words) == 0 {
		words = []string{j.first}
	}
	for len(words) > 0 {
		name, inner, _ := strings.Cut(words[0], "::")
		if _, isModule := j.modules[name]; isModule {
			return j.invokeModule(name, append(strings.Fields(inner), words[1:]...))
		}
		recipe := j.recipes[cmp.Or(j.aliases[name], name)]
		if recipe == nil {
			return len(j.steps) > 0
		}
		taken := min(len(recipe.parameters), len(words)-1)
		if taken > 0 && recipe.parameters[len(recipe.parameters)-1].variadic {
			taken = len(words) - 1
		}
		j.run(recipe, words[1:1+taken])
		words = words[1+taken:]
	}
	return true
}

func (j *justfile) invokeModule(name string, words []string) bool {
	path, text, found := j.findModule(name)
	if !found || !j.enter() {
		return false
	}
	defer j.leave()
	module := loadJustfile(j.plan, path, text, j.calledFrom)
	maps.Copy(module.dotenv, j.dotenv)
	module.envFiles = append(module.envFiles, j.envFiles...)
	return module.invoke(words)
}

func (j *justfile) run(recipe *justRecipe, arguments []string) {
	key := recipe.name + "\x00" + strings.Join(arguments, "\x00")
	if j.done[key] || !j.enter() {
		return
	}
	defer j.leave()
	j.done[key] = true
	step, locals := j.bindArguments(recipe, arguments)
	j.runDependencies(recipe.before, locals)
	j.addBody(step, recipe, locals)
	j.runDependencies(recipe.after, locals)
}

func (j *justfile) bindArguments(recipe *justRecipe, arguments []string) (step Step, locals map[string]string) {
	step = Step{Name: recipe.name, Dir: toolconfig.Absolute(j.dir(), recipe.attributes["working-directory"]), EnvFiles: j.envFiles}
	if recipe.attributes["no-cd"] != "" {
		step.Dir = j.calledFrom
	}
	exportsAll, exported := j.settings["export"] == "true", j.exported
	if exportsAll {
		exported = slices.Sorted(maps.Keys(j.assignments))
	}
	for _, name := range exported {
		step.Env = append(step.Env, toolconfig.Variable{Name: name, Value: j.variable(name, nil)})
	}
	locals = map[string]string{}
	arguments = slices.Clone(arguments)
	for i, parameter := range recipe.parameters {
		if i >= len(arguments) && (parameter.fallback != nil || !parameter.variadic) {
			arguments = append(arguments, j.evaluate(parameter.fallback, locals))
		}
		if parameter.variadic || i >= len(arguments) {
			locals[parameter.name] = strings.Join(arguments[min(i, len(arguments)):], " ")
		} else {
			locals[parameter.name] = arguments[i]
		}
		if parameter.exported || exportsAll {
			step.Env = append(step.Env, toolconfig.Variable{Name: parameter.name, Value: locals[parameter.name]})
		}
	}
	if j.settings["positional-arguments"] == "true" || recipe.attributes["positional-arguments"] != "" {
		step.Args = arguments
	}
	return step, locals
}

// runDependencies takes each dependency as its name followed by the expressions of its arguments.
func (j *justfile) runDependencies(dependencies []justTokens, locals map[string]string) {
	for _, dependency := range dependencies {
		expression := justExpression{justfile: j, tokens: dependency[1:], locals: locals}
		var arguments []string
		for len(expression.tokens) > 0 && j.spend(stepCost) {
			arguments = append(arguments, expression.sum())
		}
		if name := dependency[0].text; strings.Contains(name, "::") {
			j.invoke(append([]string{name}, arguments...))
		} else if recipe := j.recipes[name]; recipe != nil {
			j.run(recipe, arguments)
		}
	}
}

func (j *justfile) addBody(step Step, recipe *justRecipe, locals map[string]string) {
	body := j.interpolate(strings.Join(recipe.body, "\n"), locals)
	interpreter := recipe.attributes["script"]
	if interpreter == "" && j.settings["default-script"] == "true" && recipe.attributes["shell"] == "" {
		interpreter = "true"
	}
	if shebang, isScript := strings.CutPrefix(body, "#!"); isScript {
		interpreter, body, _ = strings.Cut(shebang, "\n")
	}
	if interpreter == "" {
		for _, line := range logicalLines(body) {
			step.Script = strings.TrimLeft(line, "@- \t")
			j.add(step)
		}
		return
	}
	isShell := func(word string) bool { return lexicon.Set("true sh bash zsh dash ksh").Has(filepath.Base(word)) }
	step.Script = body
	if !slices.ContainsFunc(strings.Fields(interpreter), isShell) {
		step.Script = interpreter + " <<'END_OF_RECIPE'\n" + body + "\nEND_OF_RECIPE"
	}
	j.add(step)
}

func (j *justfile) interpolate(text string, locals map[string]string) string {
	var out strings.Builder
	for text = j.charged(text); text != ""; {
		before, rest, opened := strings.Cut(text, "{{")
		out.WriteString(before)
		if after, escaped := strings.CutPrefix(rest, "{{"); escaped || !opened {
			out.WriteString(strings.TrimSuffix(text[len(before):len(text)-len(after)], "{{"))
			text = after
			continue
		}
		var code string
		code, text, _ = strings.Cut(rest, "}}")
		tokens, _ := scanJustLine(code)
		out.WriteString(j.evaluate(tokens, locals))
	}
	return out.String()
}
