package kube

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Aim is what a program has been told about its cluster. Whatever is empty comes from the kubeconfig.
type Aim struct {
	Context         engine.Found
	file            string
	cluster, server string
	Namespace       string
	// Everywhere says that the call is not confined to one namespace.
	Everywhere bool
}

func kubeconfig(c *engine.Call, file string) *toolconfig.Kubeconfig {
	paths := toolconfig.KubeconfigPaths(file, c.Env.Get)
	for i := range paths {
		paths[i] = c.Path(paths[i])
	}
	return loadKubeconfig(c, paths)
}

// contextSwitch names the switch by the file that holds the current context, however that is spelled.
func contextSwitch(c *engine.Call, file string) string {
	return kubeContextSwitch + c.Path(append(toolconfig.KubeconfigPaths(file, c.Env.Get), "")[0])
}

func loadKubeconfig(c *engine.Call, paths []string) *toolconfig.Kubeconfig {
	return engine.Remembered(c, "kubeconfig", paths, func() *toolconfig.Kubeconfig {
		return toolconfig.LoadKubeconfig(c, paths)
	})
}

// settle fills in the context and the namespace as kubectl does.
func (aim *Aim) settle(c *engine.Call) (config *toolconfig.Kubeconfig, context toolconfig.KubeContext) {
	config = kubeconfig(c, aim.file)
	if !c.Away {
		aim.Context = engine.First(aim.Context, c.Selected(contextSwitch(c, aim.file)))
	}
	aim.Context = engine.First(aim.Context, engine.Found{Text: config.Current, After: ", the current kube context"})
	context, _ = config.Context(aim.Context.Text)
	context.Name = aim.Context.Text
	aim.Namespace = cmp.Or(aim.Namespace, c.Selected(kubeNamespaceSwitch+context.Name).Text, context.Namespace)
	if aim.cluster != "" || aim.server != "" {
		context = toolconfig.KubeContext{Cluster: aim.cluster, Server: cmp.Or(aim.server, config.Server(aim.cluster))}
	}
	return config, context
}

// Targets counts the kubeconfig both as it is and as the command has edited it, since an edit may fail.
func (aim Aim) Targets(c *engine.Call) []engine.Target {
	return append(aim.asStored(c), aim.asEdited(c)...)
}

func (aim Aim) asStored(c *engine.Call) []engine.Target {
	config, context := aim.settle(c)
	if bash.HasHole(context.Name+context.Cluster+context.Server+aim.file) || config.Broken && context.Name == "" {
		return engine.Unresolved(c, policy.NameContext, "")
	}
	if aim.Everywhere || bash.HasHole(aim.Namespace) {
		aim.Namespace = ""
	}
	own := listedContext(c, config, context.Name)
	names := append(slices.Clone(own), sameCluster(c, config, context)...)
	if len(names) == 0 && context.Server != "" { // another kubeconfig may know the cluster under the listed name
		usual := loadKubeconfig(c, []string{c.Path("~/.kube/config")})
		names = sameCluster(c, usual, toolconfig.KubeContext{Server: context.Server})
	}
	byServer := c.Map().Cluster(context.Server)
	// Where a context's name is listed for one environment and its server for another, the name is somebody else's habit.
	if len(byServer) > 0 && !slices.ContainsFunc(byServer, func(n reach.Name) bool { return isAmong(own, n) }) {
		own = nil
	}
	for _, name := range byServer {
		if !slices.ContainsFunc(names, func(n reach.Name) bool { return isAmong([]reach.Name{n}, name) && cmp.Or(name.Part, n.Part) == n.Part }) {
			names = append(names, name)
		}
	}
	aimed := policy.Identifier{Kind: policy.NameContext, Name: cmp.Or(context.Name, context.Cluster), Part: aim.Namespace}
	if aimed.Name == "" && aimed.Part != "" {
		engine.MayAimAt(c, aimed)
		if c.Away && len(c.PartOf) == 0 { // a CI job has its cluster from a secret, and shows only the namespace
			names = slices.DeleteFunc(c.Map().Own(policy.NameContext), func(n reach.Name) bool { return n.Part != aim.Namespace })
		}
	}
	if len(names) == 0 {
		return engine.AimedAt(c, aimed, aim.Context, unlistedCluster(c, aim.Context, context))
	}
	listed := slices.ContainsFunc(names, func(n reach.Name) bool { return n.Part == aim.Namespace })
	if len(own) > 0 && !listed && !aim.Everywhere {
		names = own
	}
	targets := aim.Context.Targets(reach.Narrow(names, aim.Namespace))
	for i := range targets {
		if targets[i].Kind == policy.NameCluster {
			targets[i].How = "would run on the cluster at " + targets[i].Name.Name + aim.Context.After
		} else if targets[i].Name.Name != context.Name {
			targets[i].How = "would run on the cluster of " + targets[i].Name.Name + aim.Context.After
		}
	}
	return engine.AimedAt(c, aimed, aim.Context, targets)
}

func isAmong(names []reach.Name, name reach.Name) bool {
	return slices.ContainsFunc(names, func(n reach.Name) bool { return n.Project == name.Project && n.Environment == name.Environment })
}

// listedContext gives a context's entries. One that names no namespace has the context's own.
func listedContext(c *engine.Call, config *toolconfig.Kubeconfig, name string) []reach.Name {
	names := c.Map().Named(name, policy.NameContext)
	for i := range names {
		if context, _ := config.Context(name); names[i].Part == "" && len(names) == 1 {
			names[i].Part = context.Namespace
		}
	}
	return names
}

func sameCluster(c *engine.Call, config *toolconfig.Kubeconfig, context toolconfig.KubeContext) []reach.Name {
	server := policy.ClusterName(context.Server)
	var names []reach.Name
	for _, other := range config.Contexts {
		sameServer := server != "" && server == policy.ClusterName(other.Server)
		if other.Name != context.Name && (sameServer || context.Cluster != "" && other.Cluster == context.Cluster) {
			names = append(names, listedContext(c, config, other.Name)...)
		}
	}
	return names
}

// unlistedCluster finds a cluster that the map knows by its address, or by the cloud ids in an EKS or GKE name.
func unlistedCluster(c *engine.Call, how engine.Found, context toolconfig.KubeContext) []engine.Target {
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

// APITargets gives the environments behind a URL of a cluster's API that lies in a namespace.
func APITargets(c *engine.Call, url engine.Found) []engine.Target {
	group, object, namespaced := strings.Cut(url.Text, "/namespaces/")
	api := max(strings.LastIndex(group, "/api/"), strings.LastIndex(group, "/apis/"))
	if !namespaced || api <= 0 {
		return nil
	}
	namespace, _, _ := strings.Cut(object, "/")
	return Aim{Context: url.With(""), server: group[:api], Namespace: namespace}.Targets(c)
}

func kubectlAim(c *engine.Call) Aim {
	return Aim{
		Context: c.Flag(contextFlags), file: c.Value("--kubeconfig"), cluster: c.Value("--cluster"),
		Namespace: c.Value("-n --namespace"), Everywhere: c.Has("-A --all-namespaces"),
	}
}

// Target is the source of a target for every program that takes kubectl's flags.
func Target(c *engine.Call) []engine.Target { return kubectlAim(c).Targets(c) }
