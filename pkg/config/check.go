package config

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Limits on a map.
const (
	MaxEnvironments = 1000
	MaxText         = 10_000
	maxName         = 64
)

// CheckProject tidies a project in place and returns Problems if it cannot be stored.
// Every door calls it. The global policy says what counts as a secret.
func CheckProject(p *policy.Project, global policy.Policy) error { return CheckEdit(nil, p, global) }

// CheckEdit is CheckProject for the next version of a stored project, which is nil for a new one. An entry that an
// earlier release took does not stand in the way of other edits; doctor names it.
func CheckEdit(before, p *policy.Project, global policy.Policy) error {
	stored := map[string]bool{}
	for i := 0; before != nil && i < len(before.Environments); i++ {
		for _, entry := range Entries(&before.Environments[i]) {
			stored[entry.Kind+" "+entry.Text()] = true
		}
	}
	var ps Problems
	doc := documentOf(p)
	scanner := ps.scanner("policy", &doc.Policy, global, before)
	ps.checkTexts(doc, scanner)
	if len(ps) > 0 {
		return ps // later messages repeat names, which is safe only once no field holds a secret
	}
	p.Slug, p.Name, p.Policy = strings.ToLower(doc.Project.Slug), doc.Project.Name, doc.Policy
	ps.checkName("project.slug", p.Slug)
	if len(p.Environments) > MaxEnvironments {
		ps.add("environment", "a project holds at most %d environments", MaxEnvironments)
		return ps
	}
	seen := map[string]bool{}
	for i := range p.Environments {
		env, path := &p.Environments[i], item("environment", i)
		ps.checkEnvironment(path, env, stored)
		if name := strings.ToLower(env.Name); seen[name] && name != "" {
			ps.add(path+".name", "there is already an environment named %q; rename one, or merge the two", env.Name)
		} else {
			seen[name] = true
		}
	}
	ps.checkPolicy("policy", &p.Policy)
	for i := range p.Policy.Rules {
		rule := &p.Policy.Rules[i]
		if env := Find(p, rule.Environment); env != nil {
			rule.Environment = env.Name
		} else if rule.Environment != "" {
			ps.add(item("policy.rule", i)+".environment", "rule %s names an environment that the project lacks; %s",
				rule.ID, Suggest(rule.Environment, EnvironmentNames(p)))
		}
	}
	return ps.err()
}

// Find gives a project's environment by name, in any letter case, or nil.
func Find(p *policy.Project, name string) *policy.Environment {
	for i := range p.Environments {
		if strings.EqualFold(p.Environments[i].Name, strings.TrimSpace(name)) {
			return &p.Environments[i]
		}
	}
	return nil
}

// CloseSignIn turns off sign-in where an edit makes an environment live, so that tightening is never refused.
func CloseSignIn(before, after *policy.Project) {
	for i := range after.Environments {
		env := &after.Environments[i]
		old := Counterpart(after, before, env)
		wasOn := old != nil && old.SignIn != nil && old.SignIn.Allowed != nil && old.SignInAllowed()
		if wasOn && env.SignIn != nil && canonical(string(env.Kind)) == string(policy.Live) {
			env.SignIn.Allowed = nil
		}
	}
}

// EnvironmentNames lists the names of a project's environments.
func EnvironmentNames(p *policy.Project) []string {
	list := make([]string, len(p.Environments))
	for i := range p.Environments {
		list[i] = p.Environments[i].Name
	}
	return list
}

// checkTexts trims every text and refuses those that are too long or hold a secret.
func (ps *Problems) checkTexts(value any, scanner *secrets.Scanner) {
	visit("", reflect.ValueOf(value), func(path string, leaf reflect.Value) {
		if leaf.Kind() != reflect.String || leaf.Len() == 0 {
			return
		}
		leaf.SetString(strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(leaf.String(), "\uFFFD"), "\r\n", "\n")))
		switch {
		case strings.Contains(path, "secrets.excuse[") && builtInScanner().Check(path, leaf.String()) != nil:
			*ps = append(*ps, Problem{Field: path, Secret: true,
				Message: "spells out what looks like a secret, and relaybay stores none; its first few characters are enough to excuse it"})
		case strings.Contains(path, "secrets.detector["), strings.Contains(path, "secrets.excuse["): // a pattern may well match itself
			ps.checkText(path, leaf.String(), builtInScanner())
		default:
			ps.checkText(path, leaf.String(), scanner)
		}
	})
}

// CheckText refuses free text, such as a reason or a note, that is too long or holds a secret.
func CheckText(field, text string, layers policy.Layers) error {
	var ps Problems
	ps.checkText(field, text, secrets.Load(layers.Secrets()))
	return ps.err()
}

// CheckChange refuses a change for Merge that has the wrong shape or holds a secret, even in a value that Merge would drop.
func CheckChange(change map[string]any, layers policy.Layers) error {
	var env policy.Environment
	if err := Bind(change, &env); err != nil {
		return err
	}
	var ps Problems
	ps.checkTexts(&env, secrets.Load(layers.Secrets()))
	return ps.err()
}

func (ps *Problems) checkText(path, text string, scanner *secrets.Scanner) {
	if len(text) > MaxText {
		ps.add(path, "is longer than %d bytes; shorten it, or link to the text", MaxText)
	} else if detector := fieldAt(path, text, scanner).secret(); detector != "" {
		*ps = append(*ps, Problem{Field: path, Secret: true, Message: "looks like a secret (" + detector +
			`), and relaybay stores none; store a reference to where it lives, such as secret = { env = "NAME" }`})
	}
}

func (ps *Problems) checkName(path, name string) {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	switch {
	case name == "":
		ps.add(path, `is missing; give a short name, such as "shop" or "production"`)
	case len(name) > maxName || strings.ContainsFunc(name, odd) || strings.ContainsAny(name[:1], "-_."):
		ps.add(path, "must start with a letter or digit and hold at most %d letters, digits, dots, dashes and underscores", maxName)
	}
}

// checkChoice corrects the spelling of a word from a fixed list. An empty word passes.
func checkChoice[T ~string](ps *Problems, path, what string, word *T, choices []T) {
	*word = T(canonical(string(*word)))
	if *word != "" && !slices.Contains(choices, *word) {
		ps.add(path, "is not a %s; %s", what, Suggest(string(*word), choices))
	}
}

func (ps *Problems) checkLevels(path string, levels map[policy.Capability]policy.Level) map[policy.Capability]policy.Level {
	var kept map[policy.Capability]policy.Level
	known := 0
	for _, capability := range LevelKeys() {
		level, present := levels[capability]
		if present {
			known++
		}
		checkChoice(ps, join(path, string(capability)), "level", &level, policy.Levels)
		if level != "" {
			if kept == nil {
				kept = map[policy.Capability]policy.Level{}
			}
			kept[capability] = level
		}
	}
	if known < len(levels) {
		ps.add(path, "has an unknown capability; %s", Suggest("", LevelKeys()))
	}
	return kept
}

// dropEmpty makes empty lists and tables nil, so that equal maps compare equal whichever door they came through.
func dropEmpty(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() || value.Elem().Kind() != reflect.Struct {
			return
		}
		dropEmpty(value.Elem())
		if value.Elem().IsZero() {
			value.SetZero()
		}
	case reflect.Struct:
		for i := range keysOf(value.Type()) {
			dropEmpty(value.Field(i))
		}
	case reflect.Slice:
		for i := range value.Len() {
			dropEmpty(value.Index(i))
		}
		if value.Len() == 0 {
			value.SetZero()
		}
	default:
	}
}
