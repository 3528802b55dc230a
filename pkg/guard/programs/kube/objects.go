package kube

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// byObjectNames settles a cluster that holds several stages in one namespace, where only a workload's name tells whose it is.
// Such a cluster is on the map for each of them, or for none.
func byObjectNames(c *engine.Call, aim Aim, targets []engine.Target, names func() []string) []engine.Target {
	isLive := func(t engine.Target) bool { return len(c.Map().Live([]reach.Name{t.Name})) > 0 }
	if len(targets) > 0 {
		others := slices.DeleteFunc(slices.Clone(targets), isLive)
		if len(others) == 0 || len(others) == len(targets) || aim.Everywhere {
			return targets
		}
		if all := names(); len(all) > 0 && !slices.ContainsFunc(all, func(name string) bool { return lookup.OtherStageOf(name) == "" }) {
			return others
		}
		return targets
	}
	_, context := aim.settle(c)
	host, _ := policy.SplitAddress(context.Server)
	isElsewhere := context.Server == "" || host == policy.Loopback || engine.IsLocalCluster(context.Name) ||
		policy.LooksNotLive(context.Name) || policy.LooksNotLive(aim.Namespace)
	if !isElsewhere && slices.ContainsFunc(names(), policy.LooksLive) {
		return lookup.Production(c, "", engine.Found{})
	}
	return nil
}

// objectNames gives the names of what kubectl acts on, from its operands or else from its manifests.
func objectNames(c *engine.Call) (names []string) {
	operands := c.From(1)
	if c.Dash > 0 {
		operands = c.Operands[1:c.Dash]
	}
	for i, operand := range operands {
		// A bare word is the kind of object, or part of the verb, where it comes first.
		if !strings.Contains(operand, "=") && (strings.ContainsAny(operand, "/-") || i > 0) && !lexicon.In("deployment deploy statefulset", operand) {
			names = append(names, path.Base(operand))
		}
	}
	for _, file := range c.All("-f --filename") {
		for _, manifest := range toolconfig.ParseYAMLStream(c.Input(file).Read()) {
			names = append(names, manifest.Get("metadata", "name").Text())
		}
	}
	return names
}
