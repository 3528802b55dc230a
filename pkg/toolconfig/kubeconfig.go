package toolconfig

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
)

// KubeContext is a context with its cluster's address.
type KubeContext struct{ Name, Cluster, Server, Namespace string }

// Kubeconfig is one or more kubeconfig files, merged.
type Kubeconfig struct {
	Current  string
	Contexts []KubeContext
	// Broken says that a file did not parse, so that kubectl would refuse to run or know more than is here.
	Broken bool

	servers map[string]string
}

// KubeconfigPaths gives the files that kubectl reads: that of --kubeconfig, else those of $KUBECONFIG, else ~/.kube/config.
// A relative path is left for the caller to resolve.
func KubeconfigPaths(flagValue string, getenv Getenv) []string {
	if flagValue != "" {
		return []string{flagValue}
	}
	if list := getenv("KUBECONFIG"); list != "" {
		return unique(slices.DeleteFunc(hostpath.SplitList(list), func(path string) bool { return path == "" }))
	}
	return []string{getenv.home(".kube", "config")}
}

// LoadKubeconfig merges files as kubectl does: the first to set the current context, or to define a name, wins.
func LoadKubeconfig(fs FS, paths []string) *Kubeconfig {
	config := &Kubeconfig{servers: map[string]string{}}
	defined := map[string]bool{}
	for _, path := range paths {
		text, _ := fs.ReadFile(path)
		text = withoutCredentials(text)
		if strings.TrimSpace(text) == "" {
			continue
		}
		file := ParseDocument("", text)
		config.Broken = config.Broken || !file.Exists() || file.Text() != ""
		config.Current = cmp.Or(config.Current, file.Get("current-context").Text())
		for _, cluster := range file.Get("clusters").Items() {
			name := cluster.Get("name").Text()
			if _, known := config.servers[name]; !known {
				config.servers[name] = cluster.Get("cluster", "server").Text()
			}
		}
		for _, item := range file.Get("contexts").Items() {
			if name, context := item.Get("name").Text(), item.Get("context"); !defined[name] {
				defined[name] = true
				config.Contexts = append(config.Contexts,
					KubeContext{Name: name, Cluster: context.Get("cluster").Text(), Namespace: context.Get("namespace").Text()})
			}
		}
	}
	for i := range config.Contexts {
		config.Contexts[i].Server = config.servers[config.Contexts[i].Cluster]
	}
	return config
}

// withoutCredentials drops comments and embedded certificates. They are most of a real file, and the YAML scanner is slow.
func withoutCredentials(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, ": ")
		value = strings.TrimSpace(value)
		isBlob := len(value) > 64 && (strings.HasSuffix(key, "-data") || strings.HasSuffix(key, "token")) &&
			!strings.ContainsAny(value[:1], `"'&`) && !strings.Contains(value, " ") && !strings.Contains(key, "{")
		if isBlob {
			line = key + ":\n"
		}
		if !strings.HasPrefix(line, "#") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// Context finds a context by name.
func (k *Kubeconfig) Context(name string) (KubeContext, bool) {
	if i := slices.IndexFunc(k.Contexts, func(context KubeContext) bool { return context.Name == name }); i >= 0 {
		return k.Contexts[i], true
	}
	return KubeContext{}, false
}

// Server gives the address of a cluster, or "".
func (k *Kubeconfig) Server(clusterName string) string { return k.servers[clusterName] }
