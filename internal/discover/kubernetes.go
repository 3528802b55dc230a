package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// namespace is one that a manifest or a command gives to an environment.
type namespace struct {
	scope
	name string
}

func (f *finder) readKubeconfig() {
	paths := toolconfig.KubeconfigPaths("", f.Getenv)
	f.kube = toolconfig.LoadKubeconfig(disk, paths)
	source := f.display(paths[0])
	if len(paths) > 1 {
		source = "$KUBECONFIG"
	}
	if f.kube.Broken {
		f.skips = append(f.skips, source+" is not valid YAML; `kubectl config view` says where")
	}
	for _, context := range f.kube.Contexts {
		f.addContext(scope{source: source, home: true}, context.Name, "")
	}
}

// splitGKE takes apart gke_project_zone_cluster, and gives nothing for any other name.
func splitGKE(name string) (project, cluster string) {
	if parts := strings.SplitN(name, "_", 4); len(parts) == 4 && parts[0] == "gke" {
		return parts[1], parts[3]
	}
	return "", ""
}

// clusterName takes the cluster's own name out of an EKS ARN, an eksctl name or a GKE name.
func clusterName(name string) string {
	if _, cluster := splitGKE(name); cluster != "" {
		return cluster
	}
	name = name[strings.LastIndexAny(name, "/@")+1:]
	if strings.HasSuffix(name, ".eksctl.io") {
		name, _, _ = strings.Cut(name, ".")
	}
	return name
}

func isLocalCluster(name string) bool {
	return strings.HasPrefix(name, "kind-") || strings.HasPrefix(name, "k3d-") || strings.HasPrefix(name, "colima") ||
		slices.Contains([]string{"minikube", "docker-desktop", "rancher-desktop", "orbstack", "microk8s"}, name)
}

// addContext notes a context, which this user's kubeconfig may lack. With no namespace it takes the context's own.
func (f *finder) addContext(sc scope, name, namespace string) *sighting {
	if !plainName().MatchString(name) {
		return nil
	}
	context, _ := f.kube.Context(name)
	namespace = cmp.Or(namespace, context.Namespace)
	s := &sighting{host: cmp.Or(context.Server, "context "+name), part: namespace, sort: sortKubectl}
	s.entry.Kubectl = []policy.Kubectl{{Context: name, Namespace: namespace}}
	server, _ := policy.SplitAddress(context.Server)
	s.names = []string{clusterName(name), name, clusterName(context.Cluster), namespace}
	s.hints = []hint{f.nameOfCluster(name, byName), f.nameOfCluster(context.Cluster, byAddress), f.named(namespace, byPart)}
	switch marked := slices.ContainsFunc(s.hints, func(h hint) bool { return h.stage == Production || h.stage == Staging }); {
	case isLocalCluster(name) || isLocalCluster(context.Cluster) || isLoopback(server) && !marked: // else it is a tunnel
		s.hints = []hint{onThisMachine}
	case !isLoopback(server):
		s.names, s.hints = append(s.names, server), append(s.hints, f.addressed(server))
	}
	f.add(sc, s)
	// An unmarked Google project may hold other environments beside this cluster's.
	if project, _ := splitGKE(context.Cluster); f.stageOf(project) != "" {
		f.addCloud(sc, "gcp", project)
	}
	return s
}

// nameOfCluster prefers the cluster's own name to that of the cloud project or the user around it.
func (f *finder) nameOfCluster(name string, c clue) hint {
	if own := f.named(clusterName(name), c); own.stage != "" || strings.Contains(name, "@") {
		return own
	}
	return f.named(name, c)
}

// useCluster notes the contexts that lead to a cluster, named as its cloud knows it. It may as well be ECS's or a database's.
func (f *finder) useCluster(sc scope, provider, name string) {
	for _, context := range f.kube.Contexts {
		if name != "" && (clusterName(context.Cluster) == name || clusterName(context.Name) == name) {
			f.uses[sortKubectl] = true
			f.addContext(sc, context.Name, "")
		}
	}
	f.addResource(sc, provider, name)
}

func (f *finder) addNamespace(sc scope, name string) {
	sc = f.under(sc, name, byPart)
	if sc.hint.stage != "" && plainName().MatchString(name) {
		f.namespaces = append(f.namespaces, namespace{sc, name})
	}
}

// placeNamespaces handles one cluster that holds several environments: the project's namespaces tell them apart.
// They go on each cluster of the project's whose own name speaks for no environment.
func (f *finder) placeNamespaces() {
	stages := map[string]string{}
	for _, ns := range f.namespaces {
		if earlier, seen := stages[ns.name]; seen && earlier != ns.hint.stage {
			stages[ns.name] = "" // the same name on every cluster
		} else {
			stages[ns.name] = ns.hint.stage
		}
	}
	clusters, marked := map[string][]*sighting{}, map[string]bool{}
	var order []string
	for _, s := range f.seen {
		if s.sort == sortKubectl {
			clusters[s.host] = append(clusters[s.host], s)
			if len(clusters[s.host]) == 1 {
				order = append(order, s.host)
			}
			marked[s.host] = marked[s.host] || slices.ContainsFunc(s.hints, func(h hint) bool {
				return h.stage != "" && (h.clue == byAddress || h.clue == byMachine || h.clue == byName && s.part == "")
			})
		}
	}
	remote := slices.DeleteFunc(order, func(host string) bool { return clusters[host][0].hints[0].stage == Local })
	for _, host := range remote {
		if marked[host] || len(remote) > 1 && f.tieOf(&place{sightings: clusters[host]}) == "" {
			continue
		}
		first, before := clusters[host][0], len(f.seen)
		for _, ns := range f.namespaces {
			if stages[ns.name] != "" && (f.stageOf(ns.name) != "" || len(stages) > 1) {
				f.addContext(ns.scope, first.entry.Kubectl[0].Context, ns.name)
			}
		}
		if len(remote) == 1 && len(f.seen) == before && f.uses[sortKubectl] {
			first.usual = "the project uses Kubernetes, and this is the only cluster that is not on this machine"
		}
	}
}

// readManifest reads a Kubernetes object or a kustomization, and reports whether the document is one.
func (f *finder) readManifest(sc scope, doc toolconfig.Document) bool {
	isKustomization := strings.HasPrefix(path.Base(sc.source), "kustomization.")
	if !isKustomization && (!doc.Get("apiVersion").Exists() || !doc.Get("kind").Exists()) {
		return false
	}
	f.uses[sortKubectl] = true
	f.addStagedPath(sc)
	f.addNamespace(sc, cmp.Or(doc.Get("namespace").Text(), doc.Get("metadata", "namespace").Text()))
	switch doc.Get("kind").Text() {
	case "Namespace":
		f.addNamespace(sc, doc.Get("metadata", "name").Text())
	case "Application": // Argo CD
		source, target := doc.Get("spec", "source"), doc.Get("spec", "destination", "namespace").Text()
		for _, label := range []string{target, source.Get("path").Text(), doc.Get("metadata", "name").Text()} {
			sc = f.under(sc, label, bySetting)
		}
		f.addNamespace(sc, target)
		if branch := source.Get("targetRevision").Text(); !source.Get("chart").Exists() {
			if branch == "" || branch == "HEAD" {
				branch = f.defaultBranch()
			}
			f.addBranch(sc, withoutCredentials(source.Get("repoURL").Text()), branch)
		}
	}
	return true
}
