package pages

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// What a policy says is not always what holds: the floor, a project or an environment may have the last word.
// The marks here compare it with the effective values, and so know nothing of how layers combine.

const placesNamed = 5

func overriddenIn(places []string) string {
	if len(places) == 0 {
		return ""
	}
	if more := len(places) - placesNamed; more > 0 {
		places = append(places[:placesNamed], fmt.Sprintf("and %d more", more))
	}
	return "Overridden: " + strings.Join(places, "; ") + "."
}

// markOverridden says under a setting's field where another value holds.
func markOverridden[T comparable](l layer, effective func(policy.Layers) policy.Setting[T], field *form.Field) *form.Field {
	var places []string
	note := func(where string, setting policy.Setting[T]) {
		places = append(places, fmt.Sprintf("%s%s (%s)", where, field.Wording(fmt.Sprint(setting.Value)), setting.Layer))
	}
	here := effective(l.All)
	if field.Value != "" && field.Value != fmt.Sprint(here.Value) {
		note("what holds is ", here)
	}
	for _, p := range l.Projects {
		if there := effective(p.Layers); there.Value != here.Value {
			note(p.Slug+" has ", there)
		}
	}
	field.Overridden = overriddenIn(places)
	return field
}

// levelsOverridden says where a kind's levels are not those that this policy gives it.
func levelsOverridden(l layer, kind policy.Kind) string {
	var places []string
	note := func(where string, differs func(policy.Capability) (policy.Setting[policy.Level], bool)) {
		var layers []string
		for _, capability := range config.LevelKeys() {
			if level, other := differs(capability); other && !slices.Contains(layers, string(level.Layer)) {
				layers = append(layers, string(level.Layer))
			}
		}
		if len(layers) > 0 {
			places = append(places, where+" ("+strings.Join(layers, ", ")+")")
		}
	}
	note("everywhere", func(capability policy.Capability) (policy.Setting[policy.Level], bool) {
		own, level := l.Own.Levels[kind], l.All.KindLevel(kind, capability)
		return level, cmp.Or(own[capability], own[policy.Default], level.Value) != level.Value
	})
	for _, p := range l.Projects {
		for _, env := range p.Environments {
			note("in "+p.Slug+" "+env.Name, func(capability policy.Capability) (policy.Setting[policy.Level], bool) {
				level := env.Effective[capability]
				return level, env.Kind == kind && level.Value != l.All.KindLevel(kind, capability).Value
			})
		}
	}
	return overriddenIn(places)
}

type ruleRow struct {
	policy.Rule
	// Own is set unless a project's page shows it from policy.toml.
	Own, Disabled bool
	// Overridden says where it does not hold, or why it holds nowhere.
	Overridden string
}

func ruleRows(l layer) (rows []ruleRow) {
	known := l.names()
	for i, rule := range slices.Concat(l.Own.Rules, l.Below.Global.Rules) {
		row := ruleRow{Rule: rule, Own: i < len(l.Own.Rules), Disabled: l.All.Disables(rule.ID)}
		var places []string
		for _, p := range l.Projects {
			holds := slices.ContainsFunc(p.Layers.Rules(), func(r policy.Rule) bool { return reflect.DeepEqual(r, rule) })
			if !holds && !row.Disabled {
				places = append(places, "it does not hold in "+p.Slug)
			}
		}
		if row.Overridden = overriddenIn(places); !known.HasEnvironment(rule.Environment) {
			row.Overridden = "It holds nowhere here: no environment is called " + rule.Environment + "."
		}
		rows = append(rows, row)
	}
	return rows
}
