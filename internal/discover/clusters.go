package discover

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// readTalosconfig reads the machines of a cluster that is run by talosctl.
func (f *finder) readTalosconfig(sc scope, text string) {
	for name, context := range toolconfig.ParseDocument("", text).Get("contexts").Entries() {
		at := f.under(sc, name, byName)
		at.usual = "the project's own Talos cluster, with no stage in its name"
		for _, machine := range slices.Concat(context.Get("endpoints").Texts(), context.Get("nodes").Texts()) {
			if host := parseAddress(machine).host; isReachable(host) && !isLoopback(host) {
				s := &sighting{host: host, names: []string{host}, sort: "talos", hints: []hint{f.addressed(host)}}
				s.entry.Hosts = []string{host}
				f.add(at, s)
			}
		}
	}
}

// isKubeconfig reports whether a file of the project is named as a kubeconfig is.
func isKubeconfig(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.Contains(base, "kubeconfig") && !isOneOf(path.Ext(base), ".sh", ".tf", ".go", ".py", ".md", ".tpl", ".j2", ".example")
}

// readOwnKubeconfig reads a kubeconfig that the project keeps, to which direnv or mise point KUBECONFIG.
func (f *finder) readOwnKubeconfig(sc scope, _ string) {
	sc.usual = "the project keeps its kubeconfig, and names no other stage for it"
	for _, context := range toolconfig.LoadKubeconfig(disk, []string{path.Join(f.Root, sc.source)}).Contexts {
		f.addCluster(sc, context)
	}
}
