package kube

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

const (
	contextFlags = "--context --kube-context --kubecontext --kubeconfig-context"
	kubeFlags    = contextFlags + " --kubeconfig --cluster -n --namespace --user --token --as --as-group --request-timeout"
	kubectlFlags = kubeFlags + ` -s --server -v -f --filename -k --kustomize -l --selector -o --output -c --container --field-selector
		--timeout --image --type --since --tail --replicas --grace-period --from --from-literal --from-file --env --address --port
		--cache-dir --certificate-authority --client-certificate --client-key --sort-by --for --patch --raw --target --retries`
)

var kubeRows = []engine.Program{
	{Names: "k3s k0s microk8s", Runs: 1, Examples: `destroy k3s kubectl --context acme-prod delete ns shop`},
	{
		Names:    "minikube",
		Grammar:  flags.Grammar{Valued: "-p --profile"},
		Model:    minikube,
		Examples: `elsewhere KUBECONFIG=~/.kube/main.yaml minikube kubectl -- delete ns shop`,
	},
	{
		Names:    "kind k3d",
		Local:    true,
		Model:    localCluster,
		Examples: `elsewhere kind get kubeconfig > /tmp/kc && KUBECONFIG=/tmp/kc kubectl delete ns shop`,
	},
	{
		Names:      "stern kubetail kail popeye kubent",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags},
		Target:     []engine.Source{{Find: Target}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read stern . --context acme-prod`,
	},
	{
		Names:      "k9s",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags},
		DryRun:     "--readonly",
		Target:     []engine.Source{{Find: Target}},
		Verbs:      engine.Verbs{Offline: "version|info", Otherwise: policy.Unknown},
		Examples:   `read k9s --readonly --context acme-prod`,
	},
	{
		Names:      "flux",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: Target}},
		Verbs: engine.Verbs{
			Offline: "completion|envsubst|build|push|pull|tag, create|install --export",
			Read:    "get|logs|check|events|stats|trace|tree|diff|export|version|debug|list",
			Write:   "reconcile|bootstrap",
		},
		Examples: `destroy flux delete kustomization shop --context acme-prod`,
	},
	{
		Names:      "istioctl linkerd velero argo kapp cmctl cilium kn tkn kubectl-argo-rollouts telepresence",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags + " -a -f"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: Target}},
		Verbs: engine.Verbs{
			Offline: "completion|help|lint, manifest generate|diff|translate",
			Write:   "restore create",
			Read:    engine.UsualReads + ", " + "analyze|proxy-status|proxy-config|ps|pc|version, restore get|describe|logs",
		},
		Examples: `destroy velero backup delete nightly --kube-context acme-prod`,
	},
	{
		Names:      "ko werf helmwave helmsman timoni kluctl virtctl calicoctl",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags + " -f -t"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: Target}, {Find: engine.NamedInCall}},
		Verbs: engine.Verbs{
			Read:    engine.UsualReads,
			Offline: "., build|publish|resolve|render|lint|yml|mod|login|version|help|completion",
			Write:   "converge|up, --apply",
			Destroy: "dismiss|down, --destroy",
		},
		Examples: `
		write kubectx acme-prod && ko apply -f k8s/
		elsewhere kubectx acme-prod && ko build ./cmd/shop`,
	},
	{
		Names:      "skaffold",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags + " -f -p --profile"},
		Target:     []engine.Source{{Find: skaffoldTarget}},
		Verbs: engine.Verbs{
			Offline: "build|render|init|fix|diagnose|config|schema|version|test|inspect",
			Write:   "run|dev|debug|deploy|apply",
		},
		Examples: `destroy SKAFFOLD_KUBE_CONTEXT=acme-prod skaffold delete`,
	},
	{
		Names:      "tilt devspace",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Valued: kubeFlags + " -f"},
		Target:     []engine.Source{{Find: Target}},
		Verbs: engine.Verbs{
			Read:    "list",
			Offline: "version|doctor|get|describe|logs|dump|build|init|print|render",
			Write:   "up|ci|dev|deploy",
			Destroy: "down|purge",
		},
		Examples: `destroy tilt down --context acme-prod`,
	},
}

func skaffoldTarget(c *engine.Call) []engine.Target {
	aim := kubectlAim(c)
	aim.Context = engine.First(aim.Context, c.Variable("SKAFFOLD_KUBE_CONTEXT"), c.InFile("skaffold.yaml", "deploy.kubeContext"))
	return aim.Targets(c)
}

// minikube's kubectl uses minikube's own cluster unless it is given another.
func minikube(c *engine.Call) {
	if c.Operand(0) == "kubectl" {
		c.Start(append([]string{"kubectl", "--context", "minikube"}, c.From(1)...)...)
	}
}

// localCluster follows the tools whose clusters are containers on this machine.
func localCluster(c *engine.Call) {
	if slices.Contains(c.Operands, "kubeconfig") && slices.Contains(c.Operands, "get") {
		c.Prints("current-context: " + c.Name + "\n")
	}
}
