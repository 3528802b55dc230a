package programs

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
)

const (
	contextFlags = "--context --kube-context --kubecontext --kubeconfig-context"
	kubeFlags    = contextFlags + " --kubeconfig --cluster -n --namespace --user --token --as --as-group --request-timeout"
	kubectlFlags = kubeFlags + ` -s --server -v -f --filename -k --kustomize -l --selector -o --output -c --container --field-selector
		--timeout --image --type --since --tail --replicas --grace-period --from --from-literal --from-file --env --address --port
		--cache-dir --certificate-authority --client-certificate --client-key --sort-by --for --patch --raw --target --retries`
)

var kubePrograms = []program{
	{
		Names:      "kubectl oc k kubecolor microk8s.kubectl",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Letters: "AiqRtw", Switches: "--stdin --tty --all-namespaces --overwrite --prune --previous --server-side --ignore-not-found --now --current", Valued: kubectlFlags},
		Model:      kubectl,
		DryRun:     "--dry-run --list",
		Verbs: verbs{
			Offline: "., config|kustomize|completion|plugin|krew|options|help|convert|ctx|ns|project, version --client",
			Read: `get|describe|logs|top|explain|events|diff|wait|version|cluster-info|api-*|port-forward|proxy|status|whoami,
				tree|neat|view-secret|stern|images|df-pv|who-can, auth can-i|whoami, rollout status|history, apply view-last-applied,
				argo rollouts get|list|status, cnpg status`,
			Write: `apply|create|patch|scale|autoscale|set|label|annotate|taint|expose|replace|cordon|uncordon|drain|rollout|run,
				certificate|new-app|start-build, auth reconcile, argo rollouts promote|abort|restart|undo|set|retry|pause`,
			Unknown: "edit|attach|debug|exec|rsh",
			Destroy: "delete|delete-project, replace --force, apply --prune|--force, drain --delete-emptydir-data|--delete-local-data",
		},
		Examples: `
		destroy ssh shop-prod kubectl exec web-0 -- rm -r /data
		destroy kubectl --cluster prod delete pod web-0
		destroy kubectl --server https://k8s.prod.acme.example:443 delete pod web-0
		read kubectl --context acme-prod logs -f deploy/shop
		elsewhere kubectl --context acme-prod create secret generic s --dry-run=client -o yaml
		destroy kubectl config set-context acme-shared --namespace jobs-live; kubectl --context acme-shared delete job a
		write kubectl --context acme-shared cordon node-1
		elsewhere kubectl --context acme-shared delete ns jobs-staging
		destroy kubectl run pg --rm -i --image postgres -- psql -h db.prod.acme.example -c 'DROP TABLE carts'
		destroy kubectl --context acme-prod port-forward svc/redis 7000:6379 & redis-cli -p 7000 FLUSHALL
		destroy for c in $(kubectl config get-contexts -o name); do kubectl --context $c delete job a; done`,
	},
	{Names: "k3s k0s microk8s", Runs: 1},
	{Names: "minikube", Grammar: grammar{Valued: "-p --profile"}, Model: minikube},
	{
		Names:    "kind k3d",
		Local:    true,
		Model:    localCluster,
		Examples: `elsewhere kind get kubeconfig > /tmp/kc && KUBECONFIG=/tmp/kc kubectl delete ns shop`,
	},
	{Names: "kubectx kubens", Model: kubectx, Local: true},
	{Names: "kubie", Grammar: grammar{StopAt: 4}, Model: kubie},
	{
		Names:      "helm",
		Capability: policy.CapKubectl,
		DryRun:     "--dry-run",
		Target:     []source{{Find: helmTarget}},
		Grammar: grammar{
			Letters: "aAiq", Switches: "--install --atomic --create-namespace --reuse-values --reset-values",
			Valued: kubeFlags + " --kube-apiserver -f --values --set --set-string --version --timeout -o --repo --description",
		},
		Verbs: verbs{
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
		Grammar:    grammar{Valued: kubeFlags + " -f --file -l --selector"},
		Target:     []source{{Find: helmTarget}, {Flag: "-e --environment", Env: "HELMFILE_ENVIRONMENT", As: policy.NameStage}},
		Verbs:      verbs{Offline: "template|lint|build|deps|repos|list|fetch|version|write-values", Read: engine.UsualReads + ", " + "diff|status"},
		Examples: `
		write helmfile -e production apply
		destroy helmfile --kube-context acme-prod destroy`,
	},
	{
		Names:      "stern kubetail kail popeye kubent",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags},
		Target:     []source{{Find: kubeTarget}},
		Verbs:      verbs{Otherwise: read},
		Examples:   `read stern . --context acme-prod`,
	},
	{
		Names:      "k9s",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags},
		DryRun:     "--readonly",
		Target:     []source{{Find: kubeTarget}},
		Verbs:      verbs{Offline: "version|info", Otherwise: unknown},
		Examples:   `read k9s --readonly --context acme-prod`,
	},
	{
		Names:      "flux",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags},
		DryRun:     "--dry-run",
		Target:     []source{{Find: kubeTarget}},
		Verbs: verbs{
			Offline: "completion|envsubst|build|push|pull|tag, create|install --export",
			Read:    "get|logs|check|events|stats|trace|tree|diff|export|version",
			Write:   "reconcile|bootstrap",
		},
		Examples: `destroy flux delete kustomization shop --context acme-prod`,
	},
	{
		Names:      "istioctl linkerd velero argo kapp cmctl cilium kn tkn kubectl-argo-rollouts telepresence",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags + " -a -f"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: kubeTarget}},
		Verbs: verbs{
			Offline: "completion|help|lint, manifest generate|diff|translate",
			Write:   "restore create",
			Read:    engine.UsualReads + ", " + "analyze|proxy-status|proxy-config|version, restore get|describe|logs",
		},
		Examples: `destroy velero backup delete nightly --kube-context acme-prod`,
	},
	{
		Names:      "ko werf helmwave helmsman timoni kluctl virtctl calicoctl",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags + " -f -t"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: kubeTarget}, {Find: engine.NamedInCall}},
		Verbs: verbs{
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
		Grammar:    grammar{Valued: kubeFlags + " -f -p --profile"},
		Target:     []source{{Find: skaffoldTarget}},
		Verbs: verbs{
			Offline: "build|render|init|fix|diagnose|config|schema|version|test|inspect",
			Write:   "run|dev|debug|deploy|apply",
		},
		Examples: `destroy SKAFFOLD_KUBE_CONTEXT=acme-prod skaffold delete`,
	},
	{
		Names:      "tilt devspace",
		Capability: policy.CapKubectl,
		Grammar:    grammar{Valued: kubeFlags + " -f"},
		Target:     []source{{Find: kubeTarget}},
		Verbs: verbs{
			Read:    "list",
			Offline: "version|doctor|get|describe|logs|dump|build|init|print|render",
			Write:   "up|ci|dev|deploy",
			Destroy: "down|purge",
		},
		Examples: `destroy tilt down --context acme-prod`,
	},
	{
		Names:      "argocd",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: kubeFlags + " --server --revision -o --timeout -l --selector --resource --auth-token"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: argoTarget}},
		Verbs: verbs{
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

func skaffoldTarget(c *call) []target {
	aim := kubectlAim(c)
	aim.context = engine.First(aim.context, c.Variable("SKAFFOLD_KUBE_CONTEXT"), c.InFile("skaffold.yaml", "deploy.kubeContext"))
	return aim.targets(c)
}

// argoTarget takes the server, and failing that the application's name, as in shop-production.
func argoTarget(c *call) []target {
	if c.Has("--core") {
		return kubeTarget(c)
	}
	server := engine.First(c.Flag("--server"), c.Variable("ARGOCD_SERVER"), c.InFile(".config/argocd/config", "current-context"))
	targets := append(c.Address(server, 0), resources(c, "argocd", c.From(2))...)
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

// minikube's kubectl uses minikube's own cluster unless it is given another.
func minikube(c *call) {
	if c.Operand(0) == "kubectl" {
		c.Start(append([]string{"kubectl", "--context", "minikube"}, c.From(1)...)...)
	}
}

// localCluster follows the tools whose clusters are containers on this machine.
func localCluster(c *call) {
	if slices.Contains(c.Operands, "kubeconfig") && slices.Contains(c.Operands, "get") {
		prints(c, "current-context: "+c.Name+"\n")
	}
}
