package discover

import (
	"slices"
	"strings"
)

// namespace is one that a manifest or a command gives to an environment.
type namespace struct {
	scope
	name string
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
	f.addSiblingNamespaces()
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
		if marked[host] && len(remote) == 1 {
			f.addTestNamespaces(clusters[host][0])
		}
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

// addTestNamespaces puts the project's shop-staging on the only cluster that there is, whatever that is called.
func (f *finder) addTestNamespaces(cluster *sighting) {
	for _, ns := range f.namespaces {
		if !isOneOf(f.stageOf(ns.name), "", Production) && f.names.sharedWord(ns.name) != "" {
			f.addContext(ns.scope, cluster.entry.Kubectl[0].Context, ns.name)
		}
	}
}

// addSiblingNamespaces adds shop-preprod beside a context's shop-dev or shop-production, where the project has a stage of that name.
// Beside live's own namespace it does so only if no other cluster is known to hold those stages.
func (f *finder) addSiblingNamespaces() {
	hasTestCluster := slices.ContainsFunc(f.seen, func(s *sighting) bool {
		return s.sort == sortKubectl && slices.ContainsFunc(s.hints, func(h hint) bool { return !isOneOf(h.stage, "", Local, Production) })
	})
	for _, s := range slices.Clone(f.seen) {
		cut := strings.LastIndexByte(s.part, '-')
		if s.sort != sortKubectl || cut < 0 || stageOfWord(s.part[cut+1:]) == "" {
			continue
		}
		if !s.inLiveCluster && (hasTestCluster || f.names.sharedWord(s.part) == "") {
			continue
		}
		for _, word := range f.stageWords {
			f.addContext(s.scope, s.entry.Kubectl[0].Context, s.part[:cut+1]+word)
		}
	}
}
