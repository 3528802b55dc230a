package config

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// claim is a name that a change gives to an environment.
type claim struct {
	env *policy.Environment
	id  policy.Identifier
}

// claims finds a plain name by look-up, so that only wildcards, ranges and folders are compared one by one.
type claims struct {
	all, broad []claim
	byName     map[string][]claim
}

func isBroad(id policy.Identifier) bool {
	return id.Kind == policy.NameRange || id.Kind == policy.NamePath || id.Kind == policy.NameFile || strings.Contains(id.Name, "*")
}

func newClaims(before, after *policy.Project) *claims {
	found := &claims{byName: map[string][]claim{}}
	for i := range after.Environments {
		env := &after.Environments[i]
		ids := env.Identifiers()
		if old := Counterpart(after, before, env); old != nil {
			ids = without(ids, old.Identifiers())
		}
		for _, id := range ids {
			c, name := claim{env, id}, strings.ToLower(id.Name)
			found.all = append(found.all, c)
			if isBroad(id) {
				found.broad = append(found.broad, c)
			} else {
				found.byName[name] = append(found.byName[name], c)
			}
		}
	}
	return found
}

// on lists the claims that a call to the environment could also match.
func (cs *claims) on(env *policy.Environment, sameProject bool) []claim {
	var matches []claim
	for _, id := range env.Identifiers() {
		candidates := cs.all
		if !isBroad(id) {
			candidates = slices.Concat(cs.byName[strings.ToLower(id.Name)], cs.broad)
		}
		for _, c := range candidates {
			if overlaps(id, c.id, sameProject) && !slices.Contains(matches, c) {
				matches = append(matches, c)
			}
		}
	}
	return matches
}

// sharingLoosens finds names newly given to an environment that is looser than a live one which they also reach.
func sharingLoosens(before, after *policy.Project, global policy.Policy, others []policy.Project) []string {
	var loosens []string
	claimed, own := newClaims(before, after), policy.Layers{Global: global, Project: after.Policy}
	for i, project := range append([]policy.Project{*before}, others...) {
		theirs, sameProject := policy.Layers{Global: global, Project: project.Policy}, i == 0
		for j := range project.Environments {
			live := &project.Environments[j]
			if live.Kind != policy.Live {
				continue
			}
			now := live
			if sameProject {
				now = Counterpart(before, after, live)
			}
			if now == nil {
				continue
			}
			for _, c := range claimed.on(live, sameProject) {
				if c.env != now && len(levelLoosens("", theirs, own, live, c.env)) > 0 {
					loosens = append(loosens, fmt.Sprintf("%s %s: %s is now shared with %s, where agents may do more",
						project.Slug, live.Name, describe(c.id), c.env.Name))
				}
			}
		}
	}
	return loosens
}

// overlaps reports whether a call could match both names.
func overlaps(a, b policy.Identifier, sameProject bool) bool {
	isAddress := func(id policy.Identifier) bool {
		return id.Kind == policy.NameHost || id.Kind == policy.NameRange || id.Kind == policy.NameForward || id.Kind == policy.NameSSHAlias
	}
	switch {
	case isAddress(a) && isAddress(b):
		if a.Name == policy.Loopback && a.Port != b.Port {
			return false
		}
		return covers(a.Name, b.Name) || covers(b.Name, a.Name)
	case a.Kind != b.Kind:
		return false
	case a.Kind == policy.NameRepository:
		return a.Name == b.Name && (a.Part == "" || b.Part == "" || policy.Wildcard(a.Part, b.Part) || policy.Wildcard(b.Part, a.Part))
	case a.Kind == policy.NamePath || a.Kind == policy.NameFile:
		inside := func(folder, top string) bool { return strings.HasPrefix(folder+"/", strings.TrimSuffix(top, "/")+"/") }
		return sameProject && (inside(a.Name, b.Name) || inside(b.Name, a.Name))
	case a.Kind == policy.NameStage, a.Kind == policy.NameVariable:
		return sameProject && strings.EqualFold(a.Name, b.Name)
	}
	return a.Name == b.Name
}

func covers(pattern, host string) bool {
	if !strings.Contains(pattern, "/") {
		return policy.Wildcard(pattern, host)
	}
	outer, _ := netip.ParsePrefix(pattern) // what is not a range contains nothing
	first, _, _ := strings.Cut(host, "/")
	address, err := netip.ParseAddr(first)
	return err == nil && outer.Contains(address)
}
