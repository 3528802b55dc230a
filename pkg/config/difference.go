package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// Difference is what a change does, and what of that loosens live.
type Difference struct {
	Changes []Change `json:"changes"`
	Loosens []string `json:"loosens"`
}

// Change is one value or entry that differs. Before is empty for what was added, and After for what was removed.
type Change struct {
	// Environment is empty for a change to the project or a policy.
	Environment string `json:"environment,omitempty"`
	Field       string `json:"field"`
	// Before and After are TOML values.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

func (c Change) String() string {
	field := strings.TrimPrefix(c.Environment+": "+c.Field, ": ")
	switch {
	case c.Before == "":
		return fmt.Sprintf("+ %s = %s", field, c.After)
	case c.After == "":
		return fmt.Sprintf("- %s = %s", field, c.Before)
	}
	return fmt.Sprintf("~ %s = %s -> %s", field, c.Before, c.After)
}

// ComparePolicies gives the difference between two versions of the global policy.
func ComparePolicies(before, after policy.Policy) Difference {
	return Difference{
		Changes: append([]Change{}, compare("", policyFacts("", &before), policyFacts("", &after))...),
		Loosens: append([]string{}, globalLoosens(before, after)...),
	}
}

// CompareProjects gives the difference between two versions of a project; nil stands for none.
// Others are the other registered projects, whose live names a new entry could also claim.
func CompareProjects(before, after *policy.Project, global policy.Policy, others []policy.Project) Difference {
	before, after = cmp.Or(before, &policy.Project{}), cmp.Or(after, &policy.Project{})
	changes := append([]Change{}, compare("", projectFacts(before), projectFacts(after))...)
	var oldOrder, newOrder []string
	for i := range before.Environments {
		if old := &before.Environments[i]; Counterpart(before, after, old) == nil {
			changes = append(changes, CompareEnvironments(old, nil)...)
		} else {
			oldOrder = append(oldOrder, old.Name)
		}
	}
	for i := range after.Environments {
		env := &after.Environments[i]
		old := Counterpart(after, before, env)
		changes = append(changes, CompareEnvironments(old, env)...)
		if old != nil {
			newOrder = append(newOrder, old.Name)
		}
	}
	if !slices.Equal(oldOrder, newOrder) {
		changes = append(changes, Change{Field: "order of environments", Before: inline(oldOrder), After: inline(newOrder)})
	}
	return Difference{changes, append([]string{}, projectLoosens(before, after, global, others)...)}
}

// Counterpart finds an environment of one version of a project in another version: by its name or,
// if it was renamed, by RenamedFrom or else by its identifiers. No two environments have the same counterpart.
func Counterpart(own, other *policy.Project, env *policy.Environment) *policy.Environment {
	if found := Find(other, env.Name); found != nil {
		return found
	}
	for i := range other.Environments {
		if e := &other.Environments[i]; e.RenamedFrom == env.Name || env.RenamedFrom != "" && env.RenamedFrom == e.Name {
			return e
		}
	}
	ids := env.Identifiers()
	unmatched := func(in, from *policy.Project) *policy.Environment {
		for i := range in.Environments {
			if e := &in.Environments[i]; slices.Equal(e.Identifiers(), ids) && Find(from, e.Name) == nil {
				return e
			}
		}
		return nil
	}
	found := unmatched(other, own)
	if found == nil {
		return nil
	}
	if back := unmatched(own, other); back == nil || back.Name != env.Name {
		return nil
	}
	return found
}

// CompareEnvironments lists what differs between two versions of an environment; nil stands for none.
func CompareEnvironments(before, after *policy.Environment) []Change {
	name := cmp.Or(after, before).Name
	changes := compare(name, environmentFacts(before), environmentFacts(after))
	if before == nil || after == nil {
		return changes
	}
	if before.Name != after.Name {
		changes = append(changes, Change{name, "name", inline(before.Name), inline(after.Name)})
	}
	for _, kind := range EntryKinds {
		was, is := inline(entryList(before, kind).Interface()), inline(entryList(after, kind).Interface())
		if was != is && !slices.ContainsFunc(changes, func(c Change) bool { return c.Field == kind }) {
			changes = append(changes, Change{name, "order of " + kind, was, is})
		}
	}
	return changes
}

// fact is one line of a project or policy. Title tells apart the entries of one field.
type fact struct{ field, title, text string }

func projectFacts(p *policy.Project) []fact {
	facts := textFacts("project.slug", p.Slug, "project.name", p.Name, "project.folder", p.Root, "project.origin", p.Origin,
		"project.subfolder", p.Folder)
	return append(facts, policyFacts("policy", &p.Policy)...)
}

func policyFacts(path string, p *policy.Policy) []fact {
	var facts []fact
	for _, s := range settingsOf(p) {
		if s.text != "" {
			facts = append(facts, fact{field: join(path, s.key), text: s.text})
		}
	}
	for _, rule := range p.Rules {
		facts = append(facts, fact{join(path, "rule"), rule.ID, inline(rule)})
	}
	for _, detector := range p.Secrets.Detectors {
		facts = append(facts, fact{join(path, "secrets.detector"), detector.ID, inline(detector)})
	}
	return facts
}

func environmentFacts(env *policy.Environment) []fact {
	if env == nil {
		return nil
	}
	facts := textFacts("kind", string(env.Kind), "base_url", env.BaseURL, "notes", env.Notes, "level", string(env.Level))
	for _, capability := range LevelKeys() {
		facts = append(facts, textFacts("levels."+string(capability), string(env.Levels[capability]))...)
	}
	for _, entry := range Entries(env) {
		facts = append(facts, fact{entry.Kind, entry.Title(), entry.Text()})
	}
	return facts
}

func textFacts(fieldsAndTexts ...string) []fact {
	var facts []fact
	for pair := range slices.Chunk(fieldsAndTexts, 2) {
		if pair[1] != "" {
			facts = append(facts, fact{field: pair[0], text: inline(pair[1])})
		}
	}
	return facts
}

func compare(environment string, before, after []fact) []Change {
	gone, fresh := without(before, after), without(after, before)
	replaced := map[fact]string{}
	for _, f := range gone {
		replaced[fact{field: f.field, title: f.title}] = f.text
	}
	var removals, changes []Change
	var paired []fact
	for _, f := range fresh {
		key := fact{field: f.field, title: f.title}
		changes = append(changes, Change{environment, f.field, replaced[key], f.text})
		paired = append(paired, fact{f.field, f.title, replaced[key]})
		delete(replaced, key)
	}
	for _, f := range without(gone, paired) {
		removals = append(removals, Change{Environment: environment, Field: f.field, Before: f.text})
	}
	return append(removals, changes...)
}

// without gives the items of a list that another list lacks.
func without[T comparable](list, other []T) []T {
	present := make(map[T]bool, len(other))
	for _, each := range other {
		present[each] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(each T) bool { return present[each] })
}
