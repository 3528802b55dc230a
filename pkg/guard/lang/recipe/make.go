package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/shlex"

	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig"
)

// Make gives the steps of `make targets` in dir, with every target taken to be out of date. file is that of -f, or "".
func Make(fs toolconfig.FS, dir, file string, targets []string, overrides []toolconfig.Variable,
	getenv toolconfig.Getenv) ([]Step, bool) {
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if file != "" {
		names = []string{file}
	}
	path, text, found := toolconfig.FindIn(fs, dir, names...)
	if !found {
		return nil, false
	}
	m := newMakefile(fs, dir, getenv)
	m.preset(path, targets, overrides)
	m.parse(text)
	if len(targets) == 0 {
		targets = []string{cmp.Or(strings.TrimSpace(m.value(".DEFAULT_GOAL")), m.firstTarget)}
	}
	found = false
	for _, target := range targets {
		found = m.build(target, true) || found
	}
	return m.result(), found || m.cut
}

type makefile struct {
	plan
	dir         string
	scope       *makeScope
	rules       map[string]*makeRule
	patterns    []*makeRule
	specific    []makeTargetVariable
	exported    map[string]bool
	exportsAll  bool
	firstTarget string
	made        map[string]bool
	// expanding holds the variables being expanded, and including the files being read, so that neither loops.
	expanding, including []string
	building             bool
}

func newMakefile(fs toolconfig.FS, dir string, getenv toolconfig.Getenv) *makefile {
	return &makefile{plan: plan{fs: fs, getenv: getenv}, dir: dir, scope: &makeScope{variables: map[string]makeVariable{}},
		rules: map[string]*makeRule{}, exported: map[string]bool{}, made: map[string]bool{}}
}

type makeRule struct {
	target, stem             string
	prerequisites, orderOnly []string
	recipe                   []string
	// inUse keeps a pattern rule from making its own prerequisites.
	inUse bool
}

type makeTargetVariable struct {
	target     string
	assignment makeAssignment
}

// preset defines make's own variables and those of the command line, which MAKEFLAGS hands on to a sub-make.
func (m *makefile) preset(path string, targets []string, overrides []toolconfig.Variable) {
	for name, value := range map[string]string{"MAKE": "make", "CURDIR": m.dir, "MAKEFILE_LIST": path, "SHELL": "/bin/sh",
		"MAKECMDGOALS": strings.Join(targets, " "), "RM": "rm -f"} {
		m.scope.variables[name] = makeVariable{value: value, simple: true, origin: "default"}
	}
	inherited, _ := shlex.Split(m.getenv("MAKEFLAGS"))
	assignments := slices.DeleteFunc(inherited, func(word string) bool {
		return strings.HasPrefix(word, "-") ||
			!strings.Contains(word, "=")
	})
	for _, override := range overrides {
		assignments = append(assignments, override.Name+"="+override.Value)
	}
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		name = strings.TrimRight(name, ":?+")
		m.scope.variables[name], m.exported[name] = makeVariable{value: value, origin: "command line"}, true
	}
	if len(assignments) > 0 {
		m.scope.variables["MAKEFLAGS"] = makeVariable{value: "-- " + shellword.Quote(assignments...), simple: true, origin: "override"}
		m.exported["MAKEFLAGS"] = true
	}
}

// build adds the steps of target after those of its prerequisites, and reports whether a rule makes it.
func (m *makefile) build(target string, isGoal bool) bool {
	target = strings.TrimPrefix(target, "./")
	if m.made[target] || !m.enter() {
		return true
	}
	defer m.leave()
	rule, pattern := m.ruleFor(target, isGoal)
	if rule == nil {
		return false
	}
	m.made[target], m.building = true, true
	if pattern != nil {
		pattern.inUse = true
		defer func() { pattern.inUse = false }()
	}
	defer m.pushScope()()
	m.spend(len(m.specific))
	for _, specific := range m.specific {
		if _, matches := matchPercent(specific.target, target); matches {
			m.assign(specific.assignment)
		}
	}
	for _, prerequisite := range slices.Concat(rule.prerequisites, rule.orderOnly) {
		m.build(prerequisite, false)
	}
	all := strings.Join(rule.prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	for name, value := range map[string]string{"@": target, "*": rule.stem, "<": first, "^": all, "+": all, "?": all} {
		m.bind(name, value)
	}
	m.addRecipe(target, rule.recipe)
	return true
}

// ruleFor gives the rule of target, completed from the pattern rule with the shortest stem if it has no recipe.
func (m *makefile) ruleFor(target string, isGoal bool) (rule, pattern *makeRule) {
	own := m.rules[target]
	if own != nil && len(own.recipe) > 0 {
		return own, nil
	}
	stem := ""
	m.spend(len(m.patterns))
	for _, candidate := range m.patterns {
		found, matches := matchPercent(candidate.target, target)
		if matches && !candidate.inUse && len(candidate.recipe) > 0 && (pattern == nil || len(found) < len(stem)) &&
			(candidate.target != "%" || own == nil && (isGoal || !strings.ContainsAny(target, "./"))) {
			pattern, stem = candidate, found
		}
	}
	if pattern == nil {
		if own == nil && isGoal {
			own = m.rules[".DEFAULT"]
		}
		return own, nil
	}
	rule = &makeRule{stem: stem, recipe: pattern.recipe,
		prerequisites: withStem(pattern.prerequisites, stem), orderOnly: withStem(pattern.orderOnly, stem)}
	if own != nil {
		rule.prerequisites = slices.Concat(rule.prerequisites, own.prerequisites)
		rule.orderOnly = slices.Concat(rule.orderOnly, own.orderOnly)
	}
	return rule, pattern
}

func (m *makefile) addRecipe(target string, recipe []string) {
	var scripts []string
	for _, line := range recipe {
		// A canned recipe expands to several lines, each with prefixes of its own.
		for _, script := range logicalLines(m.expand(line)) {
			scripts = append(scripts, strings.TrimLeft(script, "@-+ \t"))
		}
	}
	if len(scripts) == 0 {
		return
	}
	if m.rules[".ONESHELL"] != nil {
		scripts = []string{strings.Join(scripts, "\n")}
	}
	chosen, atHand := m.environment()
	for _, script := range scripts {
		m.add(Step{Name: target, Script: script, Dir: m.dir, Env: chosen, Automatic: atHand})
	}
}

// environment gives the variables that a recipe gets: those exported, and those that came from the environment.
// One that is kept at hand, as PROD_HOST is, and exported only because all are, was not chosen for the recipe.
func (m *makefile) environment() (chosen, atHand []toolconfig.Variable) {
	isChosen := map[string]bool{}
	for scope := m.scope; scope != nil && m.spend(len(scope.variables)); scope = scope.outer {
		for name, variable := range scope.variables {
			exported, decided := m.exported[name]
			automatic := variable.origin == "default" || variable.origin == "automatic" || strings.ContainsAny(name, ".- ")
			if variable.exported || exported || !decided && !automatic &&
				(m.exportsAll || m.rules[".EXPORT_ALL_VARIABLES"] != nil || m.getenv(name) != "") {
				isChosen[name] = isChosen[name] || variable.exported || exported || !policy.LooksLive(name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isChosen)) {
		if variable := (toolconfig.Variable{Name: name, Value: m.value(name)}); isChosen[name] {
			chosen = append(chosen, variable)
		} else {
			atHand = append(atHand, variable)
		}
	}
	return chosen, atHand
}

// matchPercent matches word against a pattern with at most one %, and gives what that stood for.
func matchPercent(pattern, word string) (stem string, matches bool) {
	prefix, suffix, hasPercent := strings.Cut(pattern, "%")
	if !hasPercent {
		return "", pattern == word
	}
	rest, hasPrefix := strings.CutPrefix(word, prefix)
	stem, hasSuffix := strings.CutSuffix(rest, suffix)
	return stem, hasPrefix && hasSuffix
}

func withStem(patterns []string, stem string) []string {
	words := make([]string, len(patterns))
	for i, pattern := range patterns {
		words[i] = strings.Replace(pattern, "%", stem, 1)
	}
	return words
}
