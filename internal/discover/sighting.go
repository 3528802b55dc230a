package discover

import (
	"regexp"
	"strings"
	"sync"

	"relaybay/pkg/policy"
)

// clue is a sort of evidence. A place counts each sort once, however often it is seen.
type clue int

const (
	byTest    clue = iota // a test uses it, and tests are aimed at live too
	byLabel               // the script, target or job that uses it
	byDefault             // nothing marks it, and it is where the project deploys or keeps its data
	byName                // its alias, context or profile
	bySetting             // the file, section or variable that holds it
	byAddress             // its own host, cluster or id
	byPart                // its namespace or database
	byMachine             // it is on this machine
	clues
)

func (c clue) weight() int { return [clues]int{1, 2, 3, 4, 5, 5, 5, 100}[c] }

// hint says that a sighting belongs to an environment.
type hint struct {
	stage string
	clue  clue
	why   string
}

var onThisMachine = hint{Local, byMachine, "on this machine"}

// scope is where in a source something is seen.
type scope struct {
	source string
	hint   hint
	// home is set outside the project.
	home bool
	// usual says why an unmarked target here is likely live, and is empty where it is not.
	usual string
	// platform is the provider that the file is about, which an app's name alone does not tell.
	platform string
	// inProse is set in docs, where a name may be only an example.
	inProse bool
	// inLocalStage is set in a folder called local that lies beside those of the other stages.
	inLocalStage bool
}

// Reasons why an unmarked target is likely live.
const (
	onlyDeployTarget = "the project deploys there, and names no other stage for it"
	namedForProject  = "named for the project, with no stage in its name"
	pushDeploys      = "a push there deploys"
	inInventory      = "the project's inventory lists it, and names no other stage for it"
	remoteAndAlone   = "not on this machine, and nothing like it is marked live"
)

// under narrows a scope to a section, variable or target, whose name may say more than the file's.
func (f *finder) under(sc scope, label string, c clue) scope {
	if stage := f.stageOf(label); stage != "" {
		if isAboutTests(label) {
			c = byTest
		}
		sc.hint = hint{stage, c, "set for " + label}
	}
	return sc
}

// sighting is one mention of one way to reach a place.
type sighting struct {
	scope
	// entry holds just the one entry of an access map.
	entry policy.Environment
	// host and part identify the place: a machine, cluster or account, and a database or namespace in it.
	host, part string
	hints      []hint
	// names are what a person calls it.
	names []string
	// sort groups entries that do one job, such as "kubectl" or "postgres".
	sort string
	// tie says what connects a sighting outside the project to the project.
	tie string
	// shareable marks what identifies nothing once live and another environment both use it.
	shareable bool
	// serves marks a site that the deploy configuration itself lists, beside however many others.
	serves bool
	// frontDoor marks a host such as www.shop.example, which is named as the application itself.
	frontDoor bool
	// inLiveCluster marks a test namespace of a cluster that is named for live.
	inLiveCluster bool
}

// hintFor gives what a scope says of one sort of entry.
func (sc scope) hintFor(sort string) hint {
	switch {
	case sc.inProse && !isOneOf(sc.hint.stage, Production, Staging): // docs use the other stages' names as ordinary words
		return hint{}
	case sc.inLocalStage && sort == sortSite:
		return hint{Local, byAddress, "the local stage's site"}
	case sc.hint.stage == Test && (sort == sortHost || sort == sortSite):
		return hint{Test, byTest, sc.hint.why}
	}
	return sc.hint
}

// add notes a sighting, unless it is only an example in the docs.
func (f *finder) add(sc scope, s *sighting) *sighting {
	sc.hint = sc.hintFor(s.sort)
	if sc.inProse && sc.hint.stage == "" && f.names.sharedWord(strings.Join(s.names, " ")) == "" && !isPublicAddress(s.host) {
		return s
	}
	s.scope = sc
	s.hints = append(s.hints, sc.hint)
	f.seen = append(f.seen, s)
	// Whoever has hosts such as db.prod.acme.example in the project's settings is, as a rule, its owner.
	isSetting := s.sort != sortHost || sc.hint.stage != "" || sc.usual != "" || isDotenv(sc.source)
	if stage := f.stageOfHost(s.host); !sc.home && isSetting && isHost(s.host) && (stage == Production || stage == Staging) {
		f.names.addDomain(s.host)
	}
	if sc.home && (s.sort == "ssh" || s.sort == sortKubectl) && len(s.names) > 0 && f.names.isBare(s.names[0]) {
		s.usual = namedForProject
	}
	f.listenFor(s, s.names...)
	return s
}

// listenFor has a mention of one of the names in the project's files tie a sighting outside the project to it.
func (f *finder) listenFor(s *sighting, names ...string) {
	for _, name := range names {
		if s.home && name != "" {
			f.homeNames[name] = append(f.homeNames[name], s)
		}
	}
}

// addSynonym notes another way to reach the place of a sighting.
func (f *finder) addSynonym(of *sighting, entry policy.Environment) {
	if of.source != "" { // else it was not taken
		f.add(of.scope, &sighting{host: of.host, part: of.part, sort: of.sort, shareable: of.shareable, entry: entry})
	}
}

func (f *finder) named(name string, c clue) hint { return hint{f.stageOf(name), c, "named " + name} }

func (f *finder) addressed(host string) hint {
	if isLoopback(host) || isLocalName(host) {
		return onThisMachine
	}
	return hint{f.stageOfHost(host), byAddress, "at " + host}
}

var plainName = lazyPattern(`^\w[\w.:/@+-]{0,199}$`)

// lazyPattern compiles on first use, so that commands which discover nothing do not pay for it.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// firstGroup gives what the first group of a pattern matches in text, or "".
func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// The sorts that are treated apart.
const (
	sortHost     = "hosts"
	sortSite     = "base_url"
	sortStage    = "stages"
	sortKubectl  = "kubectl"
	sortResource = "resource"
)
