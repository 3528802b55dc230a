package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

func globalLoosens(before, after policy.Policy) []string {
	was, is := policy.Layers{Global: before}, policy.Layers{Global: after}
	plain := &policy.Environment{Kind: policy.Live}
	return slices.Concat(guardLoosens(was, is), levelLoosens("live environments", was, is, plain, plain), floorLoosens(before, after))
}

func projectLoosens(before, after *policy.Project, global policy.Policy, others []policy.Project) []string {
	was, is := policy.Layers{Global: global, Project: before.Policy}, policy.Layers{Global: global, Project: after.Policy}
	var loosens []string
	if slices.ContainsFunc(after.Environments, func(env policy.Environment) bool { return env.Kind == policy.Live }) {
		loosens = guardLoosens(was, is)
	}
	if before.Slug != "" && after.Slug != "" && before.Root != after.Root && (before.Origin == "" || before.Origin != after.Origin) {
		loosens = append(
			loosens,
			fmt.Sprintf("%s no longer belongs to %s, so its stages and paths stop holding there", before.Slug, before.Root),
		)
	}
	for i := range before.Environments {
		if old := &before.Environments[i]; old.Kind == policy.Live {
			loosens = append(loosens, liveLoosens(was, is, old, Counterpart(before, after, old))...)
		}
	}
	for i := range after.Environments {
		env := &after.Environments[i]
		if old := Counterpart(after, before, env); env.Kind == policy.Live && (old == nil || old.Kind != policy.Live) {
			// What becomes live is measured against what live gets anyway.
			loosens = append(loosens, levelLoosens(env.Name, was, is, &policy.Environment{Kind: policy.Live}, env)...)
		}
	}
	return append(loosens, sharingLoosens(before, after, global, others)...)
}

func liveLoosens(was, is policy.Layers, old, env *policy.Environment) []string {
	if env == nil {
		return []string{fmt.Sprintf("%s is removed, so nothing guards it", old.Name)}
	}
	var loosens []string
	if env.Kind != policy.Live {
		loosens = append(loosens, fmt.Sprintf("%s: kind goes from live to %s", old.Name, env.Kind))
	}
	for _, id := range without(old.Identifiers(), env.Identifiers()) {
		loosens = append(loosens, fmt.Sprintf("%s: %s is no longer guarded as before", old.Name, describe(id)))
	}
	// A rule in policy.toml reaches its environment by name.
	for _, rule := range is.Rules() {
		if rule.Environment == old.Name && env.Name != old.Name {
			loosens = append(loosens, fmt.Sprintf("%s: rule %s no longer reaches it under its new name", old.Name, rule.ID))
		}
	}
	return append(loosens, levelLoosens(old.Name, was, is, old, env)...)
}

func levelLoosens(name string, was, is policy.Layers, old, env *policy.Environment) []string {
	var moves []string
	capabilities := map[string][]string{}
	for _, capability := range LevelKeys() {
		lasting := policy.AfterEveryUnlock()
		from, to := was.Level(old, capability, lasting).Value, is.Level(env, capability, lasting).Value
		if move := fmt.Sprintf("from %s to %s", from, to); to.LooserThan(from) {
			if capabilities[move] == nil {
				moves = append(moves, move)
			}
			capabilities[move] = append(capabilities[move], string(capability))
		}
	}
	for i, move := range moves {
		moves[i] = fmt.Sprintf("%s: level goes %s", name, move)
		if len(capabilities[move]) < len(LevelKeys()) {
			moves[i] += " for " + strings.Join(capabilities[move], ", ")
		}
	}
	return moves
}

func guardLoosens(was, is policy.Layers) []string {
	var loosens []string
	say := func(format string, args ...any) { loosens = append(loosens, fmt.Sprintf(format, args...)) }
	if from, to := was.Mode().Value, is.Mode().Value; to.SofterThan(from) {
		say("the guard's mode goes from %s to %s", from, to)
	}
	if was.ConfirmDestroy().Value && !is.ConfirmDestroy().Value {
		say("in warn mode, destruction is no longer asked about first")
	}
	if was.ProtectSecrets().Value && !is.ProtectSecrets().Value {
		say("agents may print live's secrets")
	}
	if was.PresumeLive().Value && !is.PresumeLive().Value {
		say("a change to a target that is on no map and is named like live is no longer asked about")
	}
	if was.NeedsSecondPerson(policy.Live) && !is.NeedsSecondPerson(policy.Live) {
		say("an ask on live no longer needs a second person")
	}
	if len(is.Webhooks()) < len(was.Webhooks()) {
		say("a webhook is no longer told of requests, unlocks and loosenings")
	}
	for _, id := range slices.Concat(is.Global.Guard.DisableRules, is.Project.Guard.DisableRules) {
		if is.Disables(id) && !was.Disables(id) {
			say("rule %s is disabled", id)
		}
	}
	oldRules, rules := was.Rules(), is.Rules()
	for _, old := range oldRules {
		weakened := old.Effect > policy.Read && !holds(rules, old, old.Effect, policy.Destroy) || old.Reveals &&
			!holds(slices.DeleteFunc(slices.Clone(rules), func(r policy.Rule) bool { return !r.Reveals }), old, policy.NoEffect, policy.Destroy)
		if weakened && !is.Disables(old.ID) {
			say("rule %s is removed or weakened", old.ID)
		}
	}
	for _, rule := range rules {
		if rule.Effect == policy.Read && !holds(oldRules, rule, policy.Read, policy.Read) {
			say("rule %s lets `%s` count as a read", rule.ID, strings.TrimSpace(rule.Program+" "+rule.Pattern))
		}
	}
	return loosens
}

// holds reports whether some rule covers the same commands as the given one, with an effect in a range.
func holds(rules []policy.Rule, like policy.Rule, least, most policy.Effect) bool {
	scope := func(r policy.Rule) policy.Rule {
		return policy.Rule{Program: r.Program, Pattern: r.Pattern, Environment: r.Environment, Capability: r.Capability}
	}
	return slices.ContainsFunc(rules, func(r policy.Rule) bool {
		return least <= r.Effect && r.Effect <= most && reflect.DeepEqual(scope(r), scope(like))
	})
}

func describe(id policy.Identifier) string {
	text := string(id.Kind) + " " + id.Name
	if id.Port != 0 {
		text += fmt.Sprintf(":%d", id.Port)
	}
	if id.Part != "" {
		text += " (" + id.Part + ")"
	}
	return text
}
