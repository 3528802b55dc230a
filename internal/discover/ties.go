package discover

import (
	"cmp"
	"net/netip"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// projectNames is what the project and its owner are called.
type projectNames struct {
	slug string
	// phrases are the project's whole names, in words.
	phrases [][]string
	// words are the distinctive words of those names and the owner's.
	words   []string
	domains map[string]bool
}

func (f *finder) readProjectNames() projectNames {
	names := projectNames{domains: map[string]bool{}}
	repository := policy.RepositoryName(f.origin())
	module, _ := disk.ReadFile(filepath.Join(f.Root, "go.mod"))
	module, _, _ = strings.Cut(strings.TrimPrefix(module, "module "), "\n")
	manifest := toolconfig.ReadDocument(disk, filepath.Join(f.Root, "package.json")).Get("name").Text()
	var distinctive []string
	for _, name := range []string{repository, filepath.Base(f.Root), manifest, module} {
		own := words(path.Base(name))
		if names.slug == "" {
			names.slug = strings.Join(own, "-")
		}
		// A folder such as shop-prod must not blind discovery to the names that matter most.
		if len(own) > 0 && stageOfWord(own[len(own)-1]) != Production && stageOfWord(own[len(own)-1]) != Staging &&
			slices.ContainsFunc(own, func(word string) bool { return stageOfWord(word) == "" }) {
			names.phrases = append(names.phrases, own)
		}
		owner := words(path.Base(path.Dir(name)))
		distinctive = slices.Concat(distinctive, own, owner, []string{strings.Join(own, ""), strings.Join(owner, "")})
	}
	names.slug = cmp.Or(strings.ToValidUTF8(names.slug[:min(len(names.slug), 60)], ""), "project")
	names.words = slices.DeleteFunc(distinctive, func(word string) bool { return !isDistinctive(word) })
	return names
}

func isDistinctive(word string) bool {
	return len(word) > 2 && !isInfrastructure(word) && stageOfWord(word) == ""
}

func (n *projectNames) addDomain(host string) { n.domains[domainOf(host)] = !isHosting(host) }

// sharedWord gives a word that a name has in common with the project's, or "".
func (n *projectNames) sharedWord(name string) string {
	for _, word := range words(name) {
		if slices.Contains(n.words, strings.TrimRight(word, "0123456789")) || slices.Contains(n.words, word) {
			return word
		}
	}
	return ""
}

// owns tells the project's hosts from those of third parties, such as api.stripe.com.
func (n *projectNames) owns(host string) bool {
	_, notAnAddress := netip.ParseAddr(host)
	return n.domains[domainOf(host)] || n.sharedWord(host[:max(strings.LastIndexByte(host, '.'), 0)]) != "" ||
		strings.HasSuffix(host, ".internal") || notAnAddress == nil
}

// isFrontDoor reports whether a host looks like the application itself, and not like the company's wiki or CI.
// On a platform, the project's plain name may be any of its deployments.
func (n *projectNames) isFrontDoor(host string) bool {
	first, rest, _ := strings.Cut(host, ".")
	if slices.ContainsFunc(words(first), func(word string) bool { return stageOfWord(word) != "" }) && !n.isBare(host) {
		return false
	}
	return isOneOf(first, "www", "app", "api") && rest == domainOf(host) && n.sharedWord(rest) != "" ||
		!isHosting(host) && (n.isBare(first) || n.isBare(host)) && strings.Count(rest, ".") <= strings.Count(domainOf(host), ".")
}

// isBare reports whether a name is the project's and no more, but for words such as web1 or cluster.
func (n *projectNames) isBare(name string) bool {
	core := func(all []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(all), isInfrastructure), "")
	}
	own := core(words(name))
	return own != "" && slices.ContainsFunc(n.phrases, func(phrase []string) bool { return core(phrase) == own })
}

// isMadeOfOwnWords reports whether a name holds the project's or its owner's, and no other distinctive word.
func (n *projectNames) isMadeOfOwnWords(name string) bool {
	return n.sharedWord(name) != "" && !slices.ContainsFunc(words(name), func(word string) bool { return isDistinctive(word) && n.sharedWord(word) == "" })
}

// shareTie ties every name of a host to the project once one of them is.
func shareTie(neighbours []*place) {
	var all []*sighting
	for _, p := range neighbours {
		all = append(all, p.sightings...)
	}
	i := slices.IndexFunc(all, func(s *sighting) bool { return !s.home || s.tie != "" })
	if i < 0 || isLoopback(all[i].host) {
		return
	}
	for _, s := range all {
		s.tie = cmp.Or(s.tie, all[i].tie, "used in "+all[i].source)
	}
}

// tieOf says what connects a place to the project, or gives "".
func (f *finder) tieOf(p *place) string {
	for _, s := range p.sightings {
		if !s.home || s.tie != "" {
			return cmp.Or(s.tie, s.source)
		}
	}
	for _, s := range p.sightings {
		for _, name := range s.names {
			if word := f.names.sharedWord(name); word != "" {
				return "shares the name " + word
			}
			if strings.Contains(name, ".") && !isLoopback(name) && f.names.domains[domainOf(name)] {
				return "in the project's domain"
			}
		}
	}
	return ""
}

// namesNobody reports whether a sighting is called just prod, prod-db or the like, and so may be any project's.
func (s *sighting) namesNobody() bool {
	if len(s.names) == 0 {
		return false
	}
	project := ""
	if len(s.entry.Kubectl) > 0 {
		project, _ = splitGKE(s.entry.Kubectl[0].Context)
	}
	return !slices.ContainsFunc(words(project+" "+s.names[0]), isDistinctive)
}
