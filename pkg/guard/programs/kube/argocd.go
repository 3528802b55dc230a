package kube

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var argocdRows = []engine.Program{
	{
		Names:      "argocd",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: kubeFlags + " --server --revision -o --timeout -l --selector --resource --auth-token"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: argoTarget}},
		Verbs: engine.Verbs{
			Offline: "login|logout|context|completion|version",
			Read:    engine.UsualReads + ", " + "app manifests|resources|history",
			Write:   "app sync|terminate-op, app actions run",
			Destroy: "app sync --prune|--force|--replace",
		},
		Examples: `
		write argocd app sync shop --server argo.prod.acme.internal
		destroy argocd app delete shop --core --kube-context acme-prod`,
	},
}

// argoTarget takes the server, and failing that the application's name, as in shop-production.
func argoTarget(c *engine.Call) []engine.Target {
	if c.Has("--core") {
		return Target(c)
	}
	server := engine.First(c.Flag("--server"), c.Variable("ARGOCD_SERVER"), c.InFile(".config/argocd/config", "current-context"))
	targets := append(c.Address(server, 0), lookup.Resources(c, "argocd", c.From(2))...)
	if len(targets) > 0 || c.Operand(0) != "app" {
		return targets
	}
	for i, app := range c.From(2) {
		if i > 0 && c.Doubtful[2+i] {
			continue
		}
		targets = slices.Concat(targets, c.Stage(c.Given(app[strings.LastIndexAny(app, "-/")+1:])), engine.NamedIn(c, c.Given(app)))
	}
	return targets
}
