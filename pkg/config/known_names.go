package config

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

// KnownNames is what a policy can refer to. A name beyond it does not make policy.toml invalid, since a project may be
// registered later. But it holds nothing, so a page marks it, and refuses to add it.
type KnownNames struct {
	Environments []string
	// Rules are those of the other layers.
	Rules []policy.Rule
}

// HasEnvironment reports whether a rule with this environment, which may be none, lands anywhere.
func (k KnownNames) HasEnvironment(name string) bool {
	return name == "" || slices.ContainsFunc(k.Environments, func(known string) bool { return strings.EqualFold(known, name) })
}

// HasRule reports whether disabling an id in a policy would cover any rule.
func (k KnownNames) HasRule(own policy.Policy, id string) bool {
	disabling := policy.Layers{Global: policy.Policy{Guard: policy.Guard{DisableRules: []string{id}}}}
	return guard.IsBuiltInRule(id) || slices.ContainsFunc(slices.Concat(own.Rules, k.Rules), func(r policy.Rule) bool {
		return disabling.Disables(r.ID)
	})
}

// CheckAdded refuses the unknown names that an edit brings into a policy.
func (k KnownNames) CheckAdded(before, after policy.Policy) error {
	var ps Problems
	for i, rule := range after.Rules {
		old := slices.ContainsFunc(before.Rules, func(r policy.Rule) bool { return r.Environment == rule.Environment })
		if !old && !k.HasEnvironment(rule.Environment) {
			ps.add(item("rule", i)+".environment", "is not the name of any registered environment, so the rule would hold nowhere%s",
				didYouMean(rule.Environment, k.Environments))
		}
	}
	for i, id := range after.Guard.DisableRules {
		if !slices.Contains(before.Guard.DisableRules, id) && !k.HasRule(after, id) {
			ps.add(item("guard.disable_rules", i), "line %d is the id of no rule, so it would disable nothing%s", i+1, k.mendedID(after, id))
		}
	}
	return ps.err()
}

// mendedID suggests what a mistyped rule id means. Built-in ids can be listed only by their first word.
func (k KnownNames) mendedID(own policy.Policy, id string) string {
	var ids []string
	for _, rule := range slices.Concat(own.Rules, k.Rules) {
		ids = append(ids, rule.ID)
	}
	advice := didYouMean(id, ids)
	if program, _, _ := strings.Cut(id, "."); advice == "" && !guard.IsBuiltInRule(program) {
		advice = didYouMean(program, guard.BuiltInRules())
	}
	return cmp.Or(advice, "; try a command to learn its rule's id")
}

func didYouMean(word string, names []string) string {
	if near := Nearest(word, names); near != "" {
		return `; did you mean "` + near + `"?`
	}
	return ""
}
