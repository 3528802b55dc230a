package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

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

func kubectl(c *call) {
	switch c.Operand(0) {
	case "logs": // there -f is --follow
		c.Args = c.Parse(grammar{Valued: kubeFlags + " -s --server -c -l"}, c.Argv[1:])
	case "proxy": // and there -p is --port
		c.Args = c.Parse(grammar{Valued: kubectlFlags + " -p"}, c.Argv[1:])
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
	case effect == offline, c.Has("--local"), verb == "create" && c.Value("--dry-run") == "client":
		c.Offline()
		return
	}
	aim := kubectlAim(c)
	aim.server = c.Value("-s --server")
	aim.everywhere = aim.everywhere || lexicon.In("cordon uncordon drain taint", verb) ||
		slices.ContainsFunc(kindsOf(c.Operand(1)), lexicon.Set(clusterWide).Has) && !lexicon.In("exec logs cp port-forward", verb)
	targets := kubectlTargets(c, aim, kubectlNamespaces(c, &aim))
	switch verb {
	case "exec", "rsh", "run", "debug":
		inPod(c, effect, targets)
	case "cp":
		effect = write
		if strings.Contains(c.Operand(1), ":") && !strings.Contains(c.Operand(2), ":") {
			effect = read
		}
		c.Reach(effect, targets)
		carryFiles(c, c.From(1), func(string) []target { return targets })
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
	if lexicon.In("ns namespace namespaces", kindsOf(c.Operand(1))[0]) {
		for i, operand := range c.From(1) {
			if i > 0 || strings.Contains(operand, "/") {
				namespaces = append(namespaces, path.Base(operand))
			}
		}
		aim.everywhere = len(namespaces) == 0
	}
	for _, operand := range c.From(1) {
		if pod, _, remote := strings.Cut(operand, ":"); remote && c.Operand(0) == "cp" && strings.Contains(pod, "/") {
			namespaces = append(namespaces, pod[:strings.Index(pod, "/")])
		}
	}
	everywhere := *aim
	everywhere.everywhere = true
	if aim.namespace != "" || !c.Has("-f --filename -k") || len(everywhere.targets(c)) < 2 {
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

func inPod(c *call, effect policy.Effect, targets []target) {
	command := c.From(2)
	if c.Dash >= 0 {
		command = c.From(c.Dash)
	}
	if verb := c.Operand(0); verb == "run" || verb == "debug" {
		c.Reach(min(effect, write), targets)
		if effect == read {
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
