package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// place is everything seen of one database, namespace, machine, app or folder, under whichever names.
type place struct {
	sightings []*sighting
	stage     string
	why       string
	// shared says that live and another environment have an equal claim to something that can serve both.
	shared bool
	// alsoIn is the other environment that lists a machine or an account beside live. A call's stage then tells them apart.
	alsoIn string
}

// places joins the sightings and gives each place its environment, where anything speaks for one.
func (f *finder) places() []*place {
	var all []*place
	byKey, byHost := map[[2]string]*place{}, map[string][]*place{}
	for _, s := range f.seen {
		if s.sort == sortHost && !f.names.owns(s.host) || f.filesLikeHosts[s.host] || f.isNearEndOfTunnel(s) {
			continue
		}
		p := byKey[[2]string{s.host, s.part}]
		if p == nil {
			p = &place{}
			all, byKey[[2]string{s.host, s.part}], byHost[s.host] = append(all, p), p, append(byHost[s.host], p)
		}
		p.sightings = append(p.sightings, s)
	}
	liveJobs := map[string]bool{}
	for _, p := range all {
		p.weigh(nil)
		for _, s := range p.sightings {
			if p.stage == Production && (!s.home || f.tieOf(p) != "") {
				liveJobs[s.job()], liveJobs[s.sort], liveJobs[family(p)] = true, true, true
			}
		}
	}
	markTwins(all)
	for _, neighbours := range byHost {
		shareStage(neighbours)
		shareTie(neighbours)
	}
	for _, p := range all {
		i := slices.IndexFunc(p.sightings, func(s *sighting) bool {
			return s.usual != "" && (s.hint.stage == "" || s.frontDoor) && !liveJobs[s.job()] && (!s.isOneOfMany() || !liveJobs[family(p)])
		})
		if why := p.alsoServesLive(); why == inInventory {
			p.stage, p.why = Production, why
		} else if why != "" {
			p.stage, p.alsoIn, p.why = Production, p.stage, "production and "+p.stage+" both use it"
		}
		// An inventory lists the machines of every stage, so there a job for staging says more.
		if i >= 0 && (p.stage == "" || p.onlyLabelled() && (p.stage != Staging || p.sightings[i].usual != inInventory)) {
			p.weigh(&hint{Production, byDefault, p.sightings[i].usual})
		}
	}
	f.presumeOwnLive(all)
	return append(all, f.unseen(all)...)
}

// family gives what a place is called without its stage.
func family(p *place) string {
	s := p.sightings[0]
	name := s.host + " " + s.part
	if s.part == "" && len(s.names) > 0 {
		name = s.names[0]
	}
	plain := slices.DeleteFunc(words(name), func(word string) bool { return stageOfWord(word) != "" })
	return strings.Replace(s.sort, sortSite, sortHost, 1) + " " + strings.Join(plain, " ")
}

// markTwins finds live by contrast: where there is a shop-staging and no shop-prod, plain shop is production.
func markTwins(all []*place) {
	strictest := map[string]*place{}
	for _, p := range all {
		if known := strictest[family(p)]; known == nil || compareStages(p.stage, known.stage) > 0 {
			strictest[family(p)] = p
		}
	}
	for _, p := range all {
		if twin := strictest[family(p)]; p.stage == "" && !p.shared && twin.stage == Staging {
			p.stage, p.why = Production, "the unmarked twin of "+title(&twin.sightings[0].entry)
		}
	}
}

// job groups the sightings of which one is normally live: if one is marked so, an unmarked one is something else.
func (s *sighting) job() string {
	if s.sort == sortHost || s.sort == sortSite && (s.serves || s.frontDoor) || s.sort == "ssh" && !s.home || s.isOneOfMany() {
		return s.host // an application has many addresses and machines too
	}
	if s.home {
		return s.sort
	}
	if s.sort == "cloudflare" { // each file is one worker
		return s.sort + " in " + s.source
	}
	return s.sort + " in " + path.Dir(s.source)
}

// isOneOfMany reports whether live has several of a sort, as it has buckets and Fly's apps. Only the twin of a live one is something else.
func (s *sighting) isOneOfMany() bool { return s.sort == sortResource || s.sort == "fly" }

func (p *place) hints() []hint {
	var all []hint
	for _, s := range p.sightings {
		all = append(all, s.hints...)
	}
	return slices.DeleteFunc(all, func(h hint) bool { return h.stage == "" })
}

func (p *place) speaksFor(stage string) bool {
	return slices.ContainsFunc(p.hints(), func(h hint) bool { return h.stage == stage })
}

func (p *place) isNamedFor(stage string) bool {
	return slices.ContainsFunc(p.hints(), func(h hint) bool { return h.stage == stage && (h.clue == byName || h.clue >= byAddress) })
}

// isOnlyMentioned reports whether a web address or a resource is a test environment's merely because one of its files names it.
// Those files name monitoring, state buckets and the like too, which serve live as well.
func (p *place) isOnlyMentioned() bool {
	return p.stage != Production && !p.isNamedFor(p.stage) && !slices.ContainsFunc(p.sightings, func(s *sighting) bool {
		return !isOneOf(s.sort, sortHost, sortSite, sortResource) || s.isApplication() || isDotenv(s.source)
	})
}

// isApplication reports whether a site is surely the application's own, and not a service that it calls.
func (s *sighting) isApplication() bool {
	return s.sort == sortSite && (s.serves || s.frontDoor || isDotenv(s.source))
}

func (p *place) inProject() bool {
	return slices.ContainsFunc(p.sightings, func(s *sighting) bool { return !s.home })
}

// alsoServesLive says why a machine that a test environment uses, and is not named for, is live too: some other file deploys there with
// no stage. That an inventory lists it outweighs only an inventory for tests, which may borrow its name.
func (p *place) alsoServesLive() (why string) {
	if isOneOf(p.stage, "", Local, Production) || p.isNamedFor(p.stage) || p.onlyLabelled() {
		return ""
	}
	for _, s := range p.sightings {
		isMarkedThere := slices.ContainsFunc(p.sightings, func(other *sighting) bool { return other.source == s.source && other.hint.stage != "" })
		if s.sort == "ssh" && !isMarkedThere && (s.usual == inInventory && isOneOf(p.stage, Test, "dev") || isOneOf(s.usual, onlyDeployTarget, pushDeploys)) {
			return s.usual
		}
	}
	return ""
}

func (p *place) onlyLabelled() bool {
	hints := p.hints()
	return len(hints) > 0 && p.stage != Production && !slices.ContainsFunc(hints, func(h hint) bool { return h.clue > byLabel })
}

// weigh picks the environment with the most evidence. A draw goes to live, where a mistake costs only a question.
func (p *place) weigh(extra *hint) {
	hints := p.hints()
	if extra != nil {
		hints = append(hints, *extra)
	}
	// What is taken for a test environment is recommended to agents. So a test's word counts only for a database that nothing
	// else speaks of, and the site's own front door is a test one only if its address says so.
	isDatabase := slices.ContainsFunc(p.sightings, func(s *sighting) bool { return len(s.entry.Database) > 0 })
	if !isDatabase || slices.ContainsFunc(hints, func(h hint) bool { return h.clue != byTest }) {
		hints = slices.DeleteFunc(hints, func(h hint) bool { return h.clue == byTest })
	}
	if slices.ContainsFunc(p.sightings, func(s *sighting) bool { return s.frontDoor }) {
		hints = slices.DeleteFunc(hints, func(h hint) bool { return h.stage != Production && h.clue < byAddress })
	}
	slices.SortStableFunc(hints, func(a, b hint) int { return b.clue.weight() - a.clue.weight() })
	score, why, counted := map[string]int{}, map[string]string{}, map[hint]bool{}
	for _, h := range hints {
		if sort := (hint{stage: h.stage, clue: h.clue}); !counted[sort] {
			counted[sort] = true
			score[h.stage] += h.clue.weight()
			why[h.stage] = cmp.Or(why[h.stage], h.why)
		}
	}
	best := ""
	for _, stage := range slices.SortedFunc(maps.Keys(score), compareStages) {
		if stage != Production && score[stage] >= score[best] {
			best = stage
		}
	}
	// However often others use it, live's own settings are outweighed only by what the place itself is called.
	isOnlyUsed := counted[hint{stage: Production, clue: bySetting}] && !p.isNamedFor(best)
	if score[Production] > 0 && score[Production] >= score[best] || isOnlyUsed {
		p.shared = best != "" && !p.isNamedFor(Production) && !slices.ContainsFunc(p.sightings, func(s *sighting) bool {
			return !s.shareable && (s.sort != sortSite || s.isApplication())
		})
		if best != "" && best != Local && !p.isNamedFor(Production) && counted[hint{stage: best, clue: bySetting}] && isOnlyUsed && p.holdsStagesApart() {
			p.shared, p.alsoIn, why[Production] = false, best, "production and "+best+" both use it"
		}
		if p.shared {
			p.stage, p.why = "", "production and "+best+" both use it, so it identifies neither"
			return
		}
		best = Production
	}
	p.stage, p.why = best, why[best]
}

// holdsStagesApart reports whether a place is a machine or a cloud account, whose tools can be told the stage that they work on.
func (p *place) holdsStagesApart() bool {
	return !slices.ContainsFunc(p.sightings, func(s *sighting) bool { return s.sort != "ssh" && !isAccount(s.sort) })
}

// shareStage gives an unmarked place the strictest environment found on its host: another context on a live cluster is live.
func shareStage(neighbours []*place) {
	strictest := slices.MaxFunc(neighbours, func(a, b *place) int { return compareStages(a.stage, b.stage) })
	mixed := slices.ContainsFunc(neighbours, func(p *place) bool { return p.stage != "" && p.stage != strictest.stage })
	if strictest.onlyLabelled() || strictest.stage != Production && slices.ContainsFunc(strictest.hints(), func(h hint) bool { return h.clue == byPart }) {
		return // one test namespace or database, or one that a test script uses, says nothing of the others
	}
	for _, p := range neighbours {
		if p.stage == "" && !p.shared && strictest.stage != "" && (!mixed || !p.sightings[0].shareable) {
			p.stage, p.why = strictest.stage, "in the same place as "+title(&strictest.sightings[0].entry)
		}
	}
}

// compareStages orders environments as a map lists them: local, the test ones, staging, production.
func compareStages(a, b string) int {
	rank := func(stage string) int {
		return map[string]int{"": -2, Local: -1, Staging: 1, Production: 2}[stage]
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b))
}
