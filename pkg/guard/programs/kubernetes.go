package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
	"relaybay/pkg/policy"
)

const (
	kubeFlags    = "--context --kube-context --kubeconfig --cluster -n --namespace --user --token --as --as-group --request-timeout"
	kubectlFlags = kubeFlags + ` -s --server -v -f --filename -k --kustomize -l --selector -o --output -c --container --field-selector
		--timeout --image --type --since --tail --replicas --grace-period --from --from-literal --from-file --env --address --port
		--cache-dir --certificate-authority --client-certificate --client-key --sort-by --for --patch --raw --target`
)

var kubePrograms = []program{
	{Names: "kubectl oc k kubecolor microk8s.kubectl", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubectlFlags},
		Model: kubectl, DryRun: "--dry-run --local", Verbs: verbs{
			Offline: "., config|kustomize|completion|plugin|krew|options|help|convert|ctx|ns|project, version --client",
			Read: `get|describe|logs|top|explain|events|diff|wait|version|cluster-info|api-*|port-forward|proxy|status|whoami,
				tree|neat|view-secret|stern|images|df-pv|who-can, auth can-i|whoami, rollout status|history, apply view-last-applied,
				argo rollouts get|list|status, cnpg status`,
			Write: `apply|create|patch|scale|autoscale|set|label|annotate|taint|expose|replace|cordon|uncordon|drain|rollout|run,
				certificate|new-app|start-build, auth reconcile, argo rollouts promote|abort|restart|undo|set|retry|pause`,
			Unknown: "edit|attach|debug|exec|rsh",
			Destroy: "delete|delete-project, replace --force, apply --prune|--force, drain --delete-emptydir-data|--delete-local-data",
		}, Examples: `
		destroy kubectl --cluster prod delete pod web-0
		destroy kubectl --server https://k8s.prod.acme.example:443 delete pod web-0
		read kubectl --context acme-prod logs -f deploy/shop
		elsewhere kubectl --context acme-prod create secret generic s --dry-run=client -o yaml
		destroy kubectl config set-context acme-shared --namespace jobs-live; kubectl --context acme-shared delete job a
		write kubectl --context acme-shared cordon node-1
		elsewhere kubectl --context acme-shared delete ns jobs-staging
		destroy kubectl run pg --rm -i --image postgres -- psql -h db.prod.acme.example -c 'DROP TABLE carts'
		destroy kubectl --context acme-prod port-forward svc/redis 7000:6379 & redis-cli -p 7000 FLUSHALL
		destroy for c in $(kubectl config get-contexts -o name); do kubectl --context $c delete job a; done`},
	{Names: "k3s k0s microk8s", Grammar: grammar{StopAt: 1}, Model: runRest},
	{Names: "kubectx kubens", Model: kubectx},
	{Names: "kubie", Grammar: grammar{StopAt: 4}, Model: kubie},
	{Names: "helm", Capability: policy.CapKubectl, DryRun: "--dry-run", Target: []source{{Find: helmTarget}},
		Grammar: grammar{Valued: kubeFlags + " --kube-apiserver -f --values --set --set-string --version --timeout -o --repo --description"},
		Verbs: verbs{
			Offline: `., template|lint|repo|search|show|inspect|pull|push|package|create|dependency|dep|plugin|env|version|registry,
				completion|verify|help|unittest, secrets template|lint|view|edit|encrypt|decrypt`,
			Read:    "list|ls|status|get|history|hist|diff, secrets diff",
			Write:   "install|upgrade|rollback|test, secrets install|upgrade",
			Destroy: "uninstall|delete|del|un",
		}, Examples: `destroy helm un shop --kube-context breakglass`},
	{Names: "helmfile", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags + " -f --file -l --selector"},
		Target: []source{{Find: helmTarget}, {Flag: "-e --environment", Env: "HELMFILE_ENVIRONMENT", As: policy.NameStage}},
		Verbs:  verbs{Offline: "template|lint|build|deps|repos|list|fetch|version|write-values", Read: "diff|status"},
		Examples: `
		write helmfile -e production apply
		destroy helmfile --kube-context acme-prod destroy`},
	{Names: "stern kubetail kail popeye kubent", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags},
		Target: []source{{Find: kubeTarget}}, Verbs: verbs{Otherwise: read}, Examples: `read stern . --context acme-prod`},
	{Names: "k9s", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags}, DryRun: "--readonly",
		Target: []source{{Find: kubeTarget}}, Verbs: verbs{Offline: "version|info", Otherwise: unknown},
		Examples: `read k9s --readonly --context acme-prod`},
	{Names: "flux", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags}, DryRun: "--dry-run",
		Target: []source{{Find: kubeTarget}}, Verbs: verbs{
			Offline: "completion|envsubst|build|push|pull|tag, create|install --export",
			Read:    "get|logs|check|events|stats|trace|tree|diff|export|version", Write: "reconcile|bootstrap"},
		Examples: `destroy flux delete kustomization shop --context acme-prod`},
	{Names: "istioctl linkerd velero argo kapp cmctl cilium kn tkn kubectl-argo-rollouts telepresence", Capability: policy.CapKubectl,
		Grammar: grammar{Valued: kubeFlags + " --kubecontext -a -f"}, DryRun: "--dry-run", Target: []source{{Find: kubeTarget}},
		Verbs:    verbs{Offline: "completion|help|manifest|lint", Read: "analyze|proxy-status|proxy-config|version, restore get|describe|logs"},
		Examples: `destroy velero backup delete nightly --kube-context acme-prod`},
	{Names: "skaffold", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags + " -f -p --profile"},
		Target: []source{{Find: skaffoldTarget}}, Verbs: verbs{
			Offline: "build|render|init|fix|diagnose|config|schema|version|test|inspect", Write: "run|dev|debug|deploy|apply"},
		Examples: `destroy SKAFFOLD_KUBE_CONTEXT=acme-prod skaffold delete`},
	{Names: "tilt devspace", Capability: policy.CapKubectl, Grammar: grammar{Valued: kubeFlags + " -f"},
		Target: []source{{Find: kubeTarget}}, Verbs: verbs{
			Offline: "version|doctor|get|describe|logs|dump|build|init|print|render", Write: "up|ci|dev|deploy", Destroy: "down|purge"},
		Examples: `destroy tilt down --context acme-prod`},
	{Names: "argocd", Capability: policy.CapDeploy, Grammar: grammar{Valued: kubeFlags + " --server --revision -o"}, DryRun: "--dry-run",
		Target: []source{{Find: argoTarget}}, Verbs: verbs{
			Offline: "login|logout|context|completion|version", Read: "app manifests|resources|history",
			Write: "app sync|terminate-op, app actions run", Destroy: "app sync --prune|--force|--replace"},
		Examples: `
		write argocd app sync shop --server argo.prod.acme.internal
		destroy argocd app delete shop --core --kube-context acme-prod`},
}

const clusterWide = `node nodes no pv persistentvolume persistentvolumes crd crds customresourcedefinition customresourcedefinitions
	clusterrole clusterroles clusterrolebinding clusterrolebindings storageclass storageclasses sc`

func kubectl(c *call) {
	if c.Operand(0) == "logs" { // there -f is --follow
		c.Args = grammar{Valued: kubeFlags + " -s --server -c -l"}.Parse(c.Argv[1:])
	}
	effect := c.Verb()
	verb := c.Operand(0)
	switch {
	case verb == "config":
		kubectlConfig(c)
		return
	case verb == "ctx" || verb == "ns" || verb == "project":
		c.Name, c.Operands = "kube"+strings.Replace(verb, "project", "ns", 1), c.From(1)
		kubectx(c)
		return
	case effect == offline, verb == "create" && c.Value("--dry-run") == "client":
		c.Offline()
		return
	}
	aim := kubectlAim(c)
	aim.server = c.Value("-s --server")
	kind, _, _ := strings.Cut(c.Operand(1), "/")
	aim.everywhere = aim.everywhere || lexicon.In("cordon uncordon drain taint", verb) || lexicon.In(clusterWide, kind)
	targets := kubectlTargets(c, aim, kubectlNamespaces(c, &aim))
	switch verb {
	case "exec", "rsh", "run", "debug":
		inPod(c, effect, targets)
	case "cp":
		if effect = write; strings.Contains(c.Operand(1), ":") {
			effect = read
		}
		c.Reach(effect, targets)
	case "proxy":
		c.Tunnel(number(cmp.Or(c.Value("--port"), "8001")), targets)
		c.Reach(effect, targets)
	case "port-forward":
		for _, ports := range c.From(2) {
			local, _, _ := strings.Cut(ports, ":")
			c.Tunnel(number(local), targets)
		}
		fallthrough
	default:
		c.Reach(effect, targets)
	}
}

func kubectlTargets(c *call, aim kubeAim, namespaces []string) []target {
	if len(namespaces) == 0 {
		return aim.targets(c)
	}
	var targets []target
	for _, aim.namespace = range namespaces {
		targets = append(targets, aim.targets(c)...)
	}
	return targets
}

// kubectlNamespaces gives the namespaces that a call names other than by flag: as its object, in a pod's path, or in its manifests.
func kubectlNamespaces(c *call, aim *kubeAim) []string {
	var namespaces []string
	if kind, name, _ := strings.Cut(c.Operand(1), "/"); lexicon.In("ns namespace namespaces", kind) {
		if namespaces = slices.Clone(c.From(2)); name != "" {
			namespaces = append(namespaces, name)
		}
		aim.everywhere = len(namespaces) == 0
	}
	for _, operand := range c.From(1) {
		if pod, _, remote := strings.Cut(operand, ":"); remote && c.Operand(0) == "cp" && strings.Contains(pod, "/") {
			namespaces = append(namespaces, pod[:strings.Index(pod, "/")])
		}
	}
	everywhere := *aim
	if everywhere.everywhere = true; aim.namespace != "" || !c.Has("-f --filename -k") || len(everywhere.targets(c)) < 2 {
		return namespaces // manifests are read only where the namespace decides
	}
	for _, name := range append(c.All("-f --filename"), c.All("-k")...) {
		if name != "-" && !strings.Contains(name[strings.LastIndex(name, "/")+1:], ".") || name == "." {
			name += "/*.y*ml"
		}
		for _, file := range c.Files(name) {
			if name == "-" {
				file = name
			}
			for _, manifest := range surroundings.ParseYAMLStream(c.Input(file).Read()) {
				namespaces = append(namespaces, cmp.Or(manifest.Get("metadata", "namespace").Text(), manifest.Get("namespace").Text()))
			}
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

func inPod(c *call, effect policy.Effect, targets []target) {
	command := c.From(2)
	if c.Dash >= 0 {
		command = c.From(c.Dash)
	}
	if verb := c.Operand(0); verb == "run" || verb == "debug" {
		if c.Reach(min(effect, write), targets); effect == read {
			return
		}
	}
	pod := c.Remote(targets)
	if pod.Set(c.All("--env")); !c.Has("-i --stdin") && c.Operand(0) != "rsh" {
		pod.Stdin = nil
	}
	if len(command) == 0 && c.Operand(0) != "run" {
		command = []string{"sh"}
	}
	pod.Start(command...)
	c.Out = pod.Out
}

func kubectlConfig(c *call) {
	aim := kubectlAim(c)
	switch c.Offline(); c.Operand(1) {
	case "use-context", "use":
		useKubeContext(c, c.Operand(2))
	case "set":
		if c.Operand(2) == "current-context" {
			useKubeContext(c, c.Operand(3))
		}
	case "set-context":
		useKubeNamespace(c, c.Operand(2), c.Value("-n --namespace"))
	case "current-context":
		_, context := aim.settle(c)
		prints(c, context.Name+"\n")
	case "get-contexts":
		if c.Value("-o --output") == "name" {
			listContexts(c)
		}
	}
}

func listContexts(c *call) {
	c.Out = shell.Lazy(func() string {
		var names strings.Builder
		for _, context := range kubeconfig(c, c.Value("--kubeconfig")).Contexts {
			names.WriteString(context.Name + "\n")
		}
		return names.String()
	})
}

func kubectx(c *call) {
	switch c.Offline(); {
	case c.Has("-d -c -u"):
	case c.Name == "kubens":
		useKubeNamespace(c, "", c.Operand(0))
	case len(c.Operands) == 0:
		listContexts(c)
	default:
		useKubeContext(c, c.Operand(0))
	}
}

func kubie(c *call) {
	if c.Operand(0) == "exec" {
		useKubeContext(c, c.Operand(1))
		useKubeNamespace(c, "", c.Operand(2))
		c.Start(c.From(3)...)
	}
}

func skaffoldTarget(c *call) []target {
	aim := kubectlAim(c)
	aim.context = trace.First(aim.context, c.Variable("SKAFFOLD_KUBE_CONTEXT"), c.InFile("skaffold.yaml", "deploy.kubeContext"))
	return aim.targets(c)
}

// argoTarget takes the server, and failing that the application's name, as in shop-production.
func argoTarget(c *call) []target {
	if c.Has("--core") {
		return kubeTarget(c)
	}
	server := trace.First(c.Flag("--server"), c.Variable("ARGOCD_SERVER"), c.InFile(".config/argocd/config", "current-context"))
	targets := append(c.Address(server, 0), c.Cloud("argocd", c.Given(c.Operand(2)))...)
	if app := c.Operand(2); len(targets) == 0 && c.Operand(0) == "app" {
		return append(c.Stage(c.Given(app[strings.LastIndexAny(app, "-/")+1:])), c.Handed(c.Given(app))...)
	}
	return targets
}
