package kube

import (
	"cmp"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var helmRows = []engine.Program{
	{
		Names:      "helm",
		Capability: policy.CapKubectl,
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: helmTarget}},
		Grammar: flags.Grammar{
			Letters: "aAiq", Switches: "--install --atomic --create-namespace --reuse-values --reset-values",
			Valued: kubeFlags + " --kube-apiserver -f --values --set --set-string --version --timeout -o --repo --description",
		},
		Verbs: engine.Verbs{
			Offline: `., template|lint|repo|search|show|inspect|pull|push|package|create|dependency|dep|plugin|env|version|registry,
				completion|verify|help|unittest, secrets template|lint|view|edit|encrypt|decrypt`,
			Read:    "list|ls|status|get|history|hist|diff, secrets diff",
			Write:   "install|upgrade|rollback|test, secrets install|upgrade",
			Destroy: "uninstall|delete|del|un",
		},
		Examples: `destroy helm un shop --kube-context breakglass`,
	},
	{
		Names:      "helmfile",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags + " -f --file -l --selector"},
		Target:     []engine.Source{{Find: helmTarget}, {Flag: "-e --environment", Env: "HELMFILE_ENVIRONMENT", As: policy.NameStage}},
		Verbs:      engine.Verbs{Offline: "template|lint|build|deps|repos|list|fetch|version|write-values", Read: engine.UsualReads + ", " + "diff|status"},
		Examples: `
		write helmfile -e production apply
		write helmfile --kube-context acme-prod apply --context 5
		destroy helmfile --kube-context acme-prod destroy`,
	},
}

func helmTarget(c *engine.Call) []engine.Target {
	aim := kubectlAim(c)
	if file := cmp.Or(c.Value("-f --file"), "helmfile.yaml"); c.Name == "helmfile" {
		aim.Context = engine.First(c.Flag("--kube-context"), helmfileContext(c, file)) // its --context counts lines of a diff
	}
	aim.Context = engine.First(aim.Context, c.Variable("HELM_KUBECONTEXT"))
	aim.Namespace = cmp.Or(aim.Namespace, c.Env.Get("HELM_NAMESPACE"))
	aim.server = cmp.Or(c.Value("--kube-apiserver"), c.Env.Get("HELM_KUBEAPISERVER"))
	return byObjectNames(c, aim, aim.Targets(c), func() []string { return c.From(1)[:min(len(c.From(1)), 1)] })
}

// helmfileContext gives the context that the selected environment sets, or else the one for all of them.
func helmfileContext(c *engine.Call, file string) engine.Found {
	text, _ := c.ReadFile(file)
	environment := cmp.Or(c.Value("-e --environment"), c.Env.Get("HELMFILE_ENVIRONMENT"), "default")
	var own, shared string
	for _, part := range toolconfig.ParseYAMLStream(text) {
		own = cmp.Or(own, part.Get("environments", environment, "kubeContext").Text())
		shared = cmp.Or(shared, part.Get("helmDefaults", "kubeContext").Text())
	}
	return engine.FromFile(file, cmp.Or(own, shared))
}
