package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// kubeAim is what a program has been told about its cluster. Whatever is empty comes from the kubeconfig.
type kubeAim struct {
	context         found
	file            string
	cluster, server string
	namespace       string
	// everywhere says that the call is not confined to one namespace.
	everywhere bool
}

func kubeconfig(c *call, file string) *toolconfig.Kubeconfig {
	paths := toolconfig.KubeconfigPaths(file, c.Env.Get)
	for i := range paths {
		paths[i] = c.Path(paths[i])
	}
	return loadKubeconfig(c, paths)
}

// contextSwitch names the switch by the file that holds the current context, however that is spelled.
func contextSwitch(c *call, file string) string {
	return kubeContextSwitch + c.Path(append(toolconfig.KubeconfigPaths(file, c.Env.Get), "")[0])
}

func loadKubeconfig(c *call, paths []string) *toolconfig.Kubeconfig {
	return engine.Remembered(c, "kubeconfig", paths, func() *toolconfig.Kubeconfig {
		return toolconfig.LoadKubeconfig(c, paths)
	})
}

// settle fills in the context and the namespace as kubectl does.
func (aim *kubeAim) settle(c *call) (config *toolconfig.Kubeconfig, context toolconfig.KubeContext) {
	config = kubeconfig(c, aim.file)
	if !c.Away {
		aim.context = engine.First(aim.context, c.Selected(contextSwitch(c, aim.file)))
	}
	aim.context = engine.First(aim.context, found{Text: config.Current, After: ", the current kube context"})
	context, _ = config.Context(aim.context.Text)
	context.Name = aim.context.Text
	aim.namespace = cmp.Or(aim.namespace, c.Selected(kubeNamespaceSwitch+context.Name).Text, context.Namespace)
	if aim.cluster != "" || aim.server != "" {
		context = toolconfig.KubeContext{Cluster: aim.cluster, Server: cmp.Or(aim.server, config.Server(aim.cluster))}
	}
	return config, context
}

// targets counts the kubeconfig both as it is and as the command has edited it, since an edit may fail.
func (aim kubeAim) targets(c *call) []target { return append(aim.asStored(c), aim.asEdited(c)...) }

func (aim kubeAim) asStored(c *call) []target {
	config, context := aim.settle(c)
	if bash.HasHole(context.Name+context.Cluster+context.Server+aim.file) || config.Broken && context.Name == "" {
		return engine.Unresolved(c, policy.NameContext, "")
	}
	if aim.everywhere || bash.HasHole(aim.namespace) {
		aim.namespace = ""
	}
	own := listedContext(c, config, context.Name)
	names := append(slices.Clone(own), sameCluster(c, config, context)...)
	if len(names) == 0 && context.Server != "" { // another kubeconfig may know the cluster under the listed name
		usual := loadKubeconfig(c, []string{c.Path("~/.kube/config")})
		names = sameCluster(c, usual, toolconfig.KubeContext{Server: context.Server})
	}
	aimed := policy.Identifier{Kind: policy.NameContext, Name: cmp.Or(context.Name, context.Cluster), Part: aim.namespace}
	if len(names) == 0 {
		return engine.AimedAt(c, aimed, aim.context, unlistedCluster(c, aim.context, context))
	}
	listed := slices.ContainsFunc(names, func(n reach.Name) bool { return n.Part == aim.namespace })
	if len(own) > 0 && !listed && !aim.everywhere {
		names = own
	}
	targets := aim.context.Targets(reach.Narrow(names, aim.namespace))
	for i := range targets {
		if targets[i].Name.Name != context.Name {
			targets[i].How = "would run on the cluster of " + targets[i].Name.Name + aim.context.After
		}
	}
	return engine.AimedAt(c, aimed, aim.context, targets)
}

// listedContext gives a context's entries. One that names no namespace has the context's own.
func listedContext(c *call, config *toolconfig.Kubeconfig, name string) []reach.Name {
	names := c.Map().Named(name, policy.NameContext)
	for i := range names {
		if context, _ := config.Context(name); names[i].Part == "" && len(names) == 1 {
			names[i].Part = context.Namespace
		}
	}
	return names
}

func sameCluster(c *call, config *toolconfig.Kubeconfig, context toolconfig.KubeContext) []reach.Name {
	host, port := policy.SplitAddress(context.Server)
	var names []reach.Name
	for _, other := range config.Contexts {
		otherHost, otherPort := policy.SplitAddress(other.Server)
		// Proxies such as Rancher's serve many clusters under one host, and tunnels many under localhost.
		sameServer := host != "" && host != policy.Loopback && host == otherHost && cmp.Or(port, 443) == cmp.Or(otherPort, 443) &&
			parse.URLPath(context.Server) == parse.URLPath(other.Server)
		if other.Name != context.Name && (sameServer || context.Cluster != "" && other.Cluster == context.Cluster) {
			names = append(names, listedContext(c, config, other.Name)...)
		}
	}
	return names
}

// unlistedCluster finds a cluster that the map knows by its address, or by the cloud ids in an EKS or GKE name.
func unlistedCluster(c *call, how found, context toolconfig.KubeContext) []target {
	targets := c.Address(how.With(context.Server), 0)
	provider, separators := "aws", ":/"
	if strings.HasPrefix(context.Name, "gke_") {
		provider, separators = "gcp", "_"
	} else if !strings.HasPrefix(context.Name, "arn:") {
		return targets
	}
	for id := range strings.FieldsFuncSeq(context.Name, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		targets = append(targets, c.Cloud(provider, how.With(id))...)
	}
	return targets
}

// kubeAPITargets gives the environments behind a URL of a cluster's API that lies in a namespace.
func kubeAPITargets(c *call, url found) []target {
	group, object, namespaced := strings.Cut(url.Text, "/namespaces/")
	api := max(strings.LastIndex(group, "/api/"), strings.LastIndex(group, "/apis/"))
	if !namespaced || api <= 0 {
		return nil
	}
	namespace, _, _ := strings.Cut(object, "/")
	return kubeAim{context: url.With(""), server: group[:api], namespace: namespace}.targets(c)
}

func kubectlAim(c *call) kubeAim {
	return kubeAim{
		context: c.Flag(contextFlags), file: c.Value("--kubeconfig"), cluster: c.Value("--cluster"),
		namespace: c.Value("-n --namespace"), everywhere: c.Has("-A --all-namespaces"),
	}
}

// kubeTarget is the source of a target for every program that takes kubectl's flags.
func kubeTarget(c *call) []target { return kubectlAim(c).targets(c) }

func helmTarget(c *call) []target {
	aim := kubectlAim(c)
	if file := cmp.Or(c.Value("-f --file"), "helmfile.yaml"); c.Name == "helmfile" {
		configured := toolconfig.ReadDocument(c, c.Path(file)).Get("helmDefaults", "kubeContext").Text()
		aim.context = engine.First(aim.context, engine.FromFile(file, configured))
	}
	aim.context = engine.First(aim.context, c.Variable("HELM_KUBECONTEXT"))
	aim.namespace = cmp.Or(aim.namespace, c.Env.Get("HELM_NAMESPACE"))
	aim.server = cmp.Or(c.Value("--kube-apiserver"), c.Env.Get("HELM_KUBEAPISERVER"))
	return aim.targets(c)
}
