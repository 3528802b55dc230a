package kube

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/ssh"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var kubectlRows = []engine.Program{
	{
		Names:      "kubectl oc k kubecolor microk8s.kubectl",
		Capability: policy.CapKubectl,
		Grammar:    flags.Grammar{Letters: "AiqRtw", Switches: "--stdin --tty --all-namespaces --overwrite --prune --previous --server-side --ignore-not-found --now --current", Valued: kubectlFlags},
		Model:      kubectl,
		DryRun:     "--dry-run --list",
		Verbs: engine.Verbs{
			Offline: "., config|kustomize|completion|plugin|krew|options|help|convert|ctx|ns|project, version --client",
			Read: `get|describe|logs|top|explain|events|diff|wait|version|cluster-info|api-*|port-forward|proxy|status|whoami,
				tree|neat|view-secret|stern|images|df-pv|who-can, auth can-i|whoami, rollout status|history, apply view-last-applied,
				argo rollouts get|list|status, cnpg|cert-manager status, cert-manager inspect|check, get-all|resource-capacity|view-allocations,
				ingress-nginx backends|conf|ingresses|logs|info, process|projects|extract, adm top|inspect`,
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
}

const clusterWide = `node nodes no pv persistentvolume persistentvolumes crd crds customresourcedefinition customresourcedefinitions
	clusterrole clusterroles clusterrolebinding clusterrolebindings storageclass storageclasses sc validatingwebhookconfiguration
validatingwebhookconfigurations mutatingwebhookconfiguration mutatingwebhookconfigurations clusterissuer clusterissuers
ingressclass ingressclasses priorityclass priorityclasses apiservice apiservices`

// kindsOf gives the kinds in an operand such as pods,pv or Deployment.apps/shop.
func kindsOf(operand string) []string {
	list, _, _ := strings.Cut(strings.ToLower(operand), "/")
	kinds := strings.Split(list, ",")
	for i := range kinds {
		kinds[i], _, _ = strings.Cut(kinds[i], ".")
	}
	return kinds
}

func kubectl(c *engine.Call) {
	switch c.Operand(0) {
	case "logs": // there -f is --follow
		c.Args = c.Parse(flags.Grammar{Valued: kubeFlags + " -s --server -c -l"}, c.Argv[1:])
	case "proxy": // and there -p is --port
		c.Args = c.Parse(flags.Grammar{Valued: kubectlFlags + " -p"}, c.Argv[1:])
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
	case effect == policy.NoEffect, c.Has("--local"), verb == "create" && c.Value("--dry-run") == "client":
		c.Offline()
		return
	}
	aim := kubectlAim(c)
	aim.server = c.Value("-s --server")
	aim.Everywhere = aim.Everywhere || lexicon.In("cordon uncordon drain taint", verb) ||
		slices.ContainsFunc(kindsOf(c.Operand(1)), lexicon.Set(clusterWide).Has) && !lexicon.In("exec logs cp port-forward", verb)
	targets := kubectlTargets(c, aim, kubectlNamespaces(c, &aim))
	targets = byObjectNames(c, aim, targets, func() []string { return objectNames(c) })
	switch verb {
	case "exec", "rsh", "run", "debug":
		inPod(c, effect, targets)
	case "cp", "rsync":
		effect = policy.Write
		if strings.Contains(c.Operand(1), ":") && !strings.Contains(c.Operand(2), ":") {
			effect = policy.Read
		}
		c.Reach(effect, targets)
		ssh.CarryFiles(c, c.From(1), func(string) []engine.Target { return targets })
	case "annotate", "label":
		c.Reach(effect, targets)
		if len(targets) == 0 {
			c.StaysHere() // a key such as shop.example/started names no target
		}
	case "proxy":
		c.Tunnel(parse.Number(cmp.Or(c.Value("-p --port"), "8001")), targets)
		c.Reach(effect, targets)
	case "port-forward":
		for _, ports := range c.From(2) {
			local, _, _ := strings.Cut(ports, ":")
			c.Tunnel(parse.Number(local), targets)
		}
		fallthrough
	default:
		c.Reach(effect, targets)
	}
}

func kubectlTargets(c *engine.Call, aim Aim, namespaces []string) []engine.Target {
	if len(namespaces) == 0 {
		return aim.Targets(c)
	}
	var targets []engine.Target
	for _, aim.Namespace = range namespaces {
		targets = append(targets, aim.Targets(c)...)
	}
	return targets
}

// kubectlNamespaces gives the namespaces that a call names other than by flag: as its object, in a pod's path, or in its manifests.
func kubectlNamespaces(c *engine.Call, aim *Aim) []string {
	var namespaces []string
	if lexicon.In("ns namespace namespaces", kindsOf(c.Operand(1))[0]) {
		for i, operand := range c.From(1) {
			isLabel := strings.Contains(operand, "=") || strings.HasSuffix(operand, "-")
			if !isLabel && (i > 0 || strings.Contains(operand, "/")) {
				namespaces = append(namespaces, path.Base(operand))
			}
		}
		aim.Everywhere = len(namespaces) == 0
	}
	for _, operand := range c.From(1) {
		if pod, _, remote := strings.Cut(operand, ":"); remote && c.Operand(0) == "cp" && strings.Contains(pod, "/") {
			namespaces = append(namespaces, pod[:strings.Index(pod, "/")])
		}
	}
	everywhere := *aim
	everywhere.Everywhere = true
	if aim.Namespace != "" || !c.Has("-f --filename -k") || len(everywhere.Targets(c)) < 2 {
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
			for _, manifest := range toolconfig.ParseYAMLStream(c.Input(file).Read()) {
				namespaces = append(namespaces, cmp.Or(manifest.Get("metadata", "namespace").Text(), manifest.Get("namespace").Text()))
			}
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

func inPod(c *engine.Call, effect policy.Effect, targets []engine.Target) {
	command := c.From(2)
	if c.Dash >= 0 {
		command = c.From(c.Dash)
	}
	if verb := c.Operand(0); verb == "run" || verb == "debug" {
		c.Reach(min(effect, policy.Write), targets)
		if effect == policy.Read {
			return
		}
	}
	pod := c.Remote(targets)
	pod.Set(c.All("--env"))
	if !c.Has("-i --stdin") && c.Operand(0) != "rsh" {
		pod.Stdin = nil
	}
	if len(command) == 0 && c.Operand(0) != "run" {
		command = []string{"sh"}
	}
	pod.Start(command...)
	c.Out = pod.Out
}
