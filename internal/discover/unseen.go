package discover

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// unseen gives live places that no file names, but that the named ones imply.
func (f *finder) unseen(places []*place) []*place {
	tied := slices.DeleteFunc(slices.Clone(places), func(p *place) bool { return f.tieOf(p) == "" })
	return slices.Concat(f.liveZones(tied), f.sitesAboveStaging(tied), restOfSharedClusters(tied), f.onlyAccounts(places),
		f.frontDoorsBeside(tied), plainTwins(tied), f.hostedBranch(tied))
}

func implied(by *sighting, entry policy.Environment, why string) *place {
	s := &sighting{scope: scope{source: by.source}, sort: "implied", entry: entry}
	return &place{sightings: []*sighting{s}, stage: Production, why: why}
}

// sitesAboveStaging takes staging.shop.example to imply shop.example, where the project's files name no live site.
func (f *finder) sitesAboveStaging(places []*place) []*place {
	isWeb := func(p *place) bool { return isOneOf(p.sightings[0].sort, sortHost, sortSite) }
	for _, p := range places {
		s := p.sightings[0]
		label, site, _ := strings.Cut(s.host, ".")
		isNamed := func(other *place) bool {
			return other.sightings[0].host == site || other.sightings[0].host == "www."+site
		}
		if isWeb(p) && isStageName(label) && p.stage == Staging && f.names.isFrontDoor(site) && !slices.ContainsFunc(places, isNamed) {
			return []*place{implied(s, policy.Environment{Hosts: []string{site}}, "the unmarked twin of "+s.host)}
		}
	}
	return nil
}

// frontDoorsBeside takes a live app.shop.example or www.shop.example to imply shop.example.
func (f *finder) frontDoorsBeside(places []*place) (implies []*place) {
	named := map[string]bool{}
	for _, p := range places {
		named[p.sightings[0].host] = true
	}
	for _, p := range places {
		s := p.sightings[0]
		label, site, _ := strings.Cut(s.host, ".")
		if p.stage == Production && isOneOf(label, "www", "app") && site == domainOf(s.host) && f.names.isFrontDoor(site) && !named[site] {
			named[site] = true
			implies = append(implies, implied(s, policy.Environment{Hosts: []string{site}}, "the domain of "+s.host))
		}
	}
	return implies
}

// liveZones widens db.prod.acme.example to *.prod.acme.example, where the domain is plainly the project's.
func (f *finder) liveZones(places []*place) []*place {
	var zones []*place
	firstHost, added := map[string]string{}, map[string]bool{}
	for _, p := range places {
		if zone, isPattern := strings.CutPrefix(p.sightings[0].host, "*."); isPattern {
			added[zone] = true
		}
		// A zone that also serves the project's test environments is not live as a whole.
		if host, _ := policy.SplitAddress(p.sightings[0].host); p.stage != Production && p.stage != "" {
			added[f.zoneOf(host)] = true
		}
	}
	for _, p := range places {
		s := p.sightings[0]
		host, _ := policy.SplitAddress(s.host)
		zone := f.zoneOf(host)
		if p.stage != Production || zone == "" || added[zone] {
			continue
		}
		firstHost[zone] = cmp.Or(firstHost[zone], host)
		added[zone] = f.names.sharedWord(domainOf(zone)) != "" || host != firstHost[zone]
		if added[zone] {
			zones = append(zones, implied(s, policy.Environment{Hosts: []string{"*." + zone}}, "whatever is beside "+host))
		}
	}
	return zones
}

// zoneOf gives the widest subdomain above a host that is named for production, or "".
func (f *finder) zoneOf(host string) string {
	if !isHost(host) || isHosting(host) || isVendor(host) {
		return ""
	}
	labels := strings.Split(host, ".")
	for i := len(labels) - strings.Count(domainOf(host), ".") - 2; i > 0; i-- {
		if zone := strings.Join(labels[i:], "."); f.stageOf(labels[i]) == Production && f.stageOfHost(zone) == Production {
			return zone
		}
	}
	return ""
}

// restOfSharedClusters handles a cluster that is staging only by a namespace. A context belongs whole to the one environment
// that lists it, so without a live entry beside it, the namespaces that nobody has named would be open to agents.
func restOfSharedClusters(places []*place) []*place {
	clusters := slices.DeleteFunc(slices.Clone(places), func(p *place) bool { return len(p.sightings[0].entry.Kubectl) == 0 })
	hasLive := map[string]bool{}
	for _, p := range clusters {
		if p.stage == Production {
			hasLive[p.sightings[0].host] = true
		}
	}
	var rest []*place
	liveElsewhere := len(hasLive) > 0
	for _, p := range clusters {
		s := p.sightings[0]
		whole := s.entry.Kubectl[0]
		whole.Namespace = ""
		markedAsWhole := slices.ContainsFunc(
			s.hints,
			func(h hint) bool { return h.stage != "" && (h.clue == byName || h.clue == byAddress) },
		)
		saysShared := hasAny(words(strings.Join(s.names, " ")), "shared", "common", "multitenant")
		mayHoldLive := p.stage == Staging && s.part != "" && !markedAsWhole && (saysShared || !liveElsewhere)
		if (mayHoldLive || s.inLiveCluster) && !hasLive[s.host] {
			hasLive[s.host] = true
			rest = append(rest, implied(s, policy.Environment{Kubectl: []policy.Kubectl{whole}},
				"its other namespaces may be live"))
		}
	}
	return rest
}
