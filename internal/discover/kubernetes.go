package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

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
		strings.HasPrefix(name, "minikube") || slices.Contains([]string{"docker-desktop", "rancher-desktop", "orbstack", "microk8s"}, name)
}

// isMinikube knows the addresses that minikube gives to a cluster of any name.
func isMinikube(server string) bool {
	return strings.HasPrefix(server, "https://192.168.") && strings.HasSuffix(server, ":8443")
}

// addContext notes a context, which this user's kubeconfig may lack. With no namespace it takes the context's own.
func (f *finder) addContext(sc scope, name, namespace string) *sighting {
	context, _ := f.kube.Context(name)
	context.Name, context.Namespace = name, cmp.Or(namespace, context.Namespace)
	return f.addCluster(sc, context)
}

func (f *finder) addCluster(sc scope, context toolconfig.KubeContext) *sighting {
	name, namespace := context.Name, context.Namespace
	if !plainName().MatchString(name) {
		return nil
	}
	s := &sighting{host: cmp.Or(context.Server, "context "+name), part: namespace, sort: sortKubectl}
	s.entry.Kubectl = []policy.Kubectl{{Context: name, Namespace: namespace}}
	server, _ := policy.SplitAddress(context.Server)
	s.names = []string{clusterName(name), name, clusterName(context.Cluster), namespace}
	s.hints = []hint{f.nameOfCluster(name, byName), f.nameOfCluster(context.Cluster, byAddress), f.named(namespace, byPart)}
	switch marked := slices.ContainsFunc(s.hints, func(h hint) bool { return h.stage == Production || h.stage == Staging }); {
	case isLocalCluster(name) || isLocalCluster(context.Cluster) || (isLoopback(server) || isMinikube(context.Server)) && !marked: // else it is a tunnel
		s.hints = []hint{onThisMachine}
	case !isLoopback(server):
		s.names, s.hints = append(s.names, server), append(s.hints, f.addressed(server))
		s.entry.Kubectl[0].Server = withoutCredentials(context.Server)
	}
	// A cluster may be called live for the work that it does, and still hold the project's staging.
	if stage := f.stageOf(namespace); stage != "" && stage != Production && s.hints[0] != onThisMachine &&
		(f.names.sharedWord(namespace) != "" || len(words(namespace)) == 1) {
		s.inLiveCluster = slices.ContainsFunc(s.hints, func(h hint) bool { return h.stage == Production })
		s.hints = slices.DeleteFunc(s.hints, func(h hint) bool { return h.stage == Production })
	}
	f.add(sc, s)
	// An unmarked Google project may hold other environments beside this cluster's.
	project, _ := splitGKE(context.Cluster)
	f.listenFor(s, project)
	if f.stageOf(project) != "" {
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

// readManifest reads a Kubernetes object or a kustomization, and reports whether the document is one.
func (f *finder) readManifest(sc scope, doc toolconfig.Document) bool {
	isKustomization := strings.HasPrefix(path.Base(sc.source), "kustomization.")
	if !isKustomization && (!doc.Get("apiVersion").Exists() || !doc.Get("kind").Exists()) {
		return false
	}
	f.uses[sortKubectl] = true
	f.hasStagingManifests = f.hasStagingManifests || sc.hint.stage == Staging
	f.addStagedPath(sc)
	f.addNamespace(sc, cmp.Or(doc.Get("namespace").Text(), doc.Get("metadata", "namespace").Text()))
	if doc.Get("kind").Text() == "Namespace" {
		f.addNamespace(sc, doc.Get("metadata", "name").Text())
	}
	return true
}
