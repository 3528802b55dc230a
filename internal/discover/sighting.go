package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/policy"
)

// clue is a sort of evidence. A place counts each sort once, however often it is seen.
type clue int

const (
	byLabel   clue = iota // the script, target or job that uses it
	byDefault             // nothing marks it, and it is where the project deploys or keeps its data
	byName                // its alias, context or profile
	bySetting             // the file, section or variable that holds it
	byAddress             // its own host, cluster or id
	byPart                // its namespace or database
	byMachine             // it is on this machine
	clues
)

func (c clue) weight() int { return [clues]int{2, 3, 4, 5, 5, 5, 100}[c] }

// hint says that a sighting belongs to an environment.
type hint struct {
	stage string
	clue  clue
	why   string
}

// scope is where in a source something is seen.
type scope struct {
	source string
	hint   hint
	// home is set outside the project.
	home bool
	// usual says why an unmarked target here is likely live, and is empty where it is not.
	usual string
}

// Reasons why an unmarked target is likely live.
const (
	onlyDeployTarget = "the project deploys there, and names no other stage for it"
	remoteAndAlone   = "not on this machine, and nothing like it is marked live"
)

// under narrows a scope to a section, variable or target, whose name may say more than the file's.
func (f *finder) under(sc scope, label string, c clue) scope {
	if stage := f.stageOf(label); stage != "" {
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
}

func (f *finder) add(sc scope, s *sighting) *sighting {
	s.scope = sc
	s.hints = append(s.hints, sc.hint)
	f.seen = append(f.seen, s)
	// Whoever has hosts such as db.prod.acme.example in the project's files is, as a rule, its owner.
	if stage := f.stageOfHost(s.host); !sc.home && isHost(s.host) && (stage == Production || stage == Staging) {
		f.names.addDomain(s.host)
	}
	if sc.home && (s.sort == "ssh" || s.sort == sortKubectl) && f.names.isBare(s.names[0]) {
		s.usual = "named for the project, with no stage in its name"
	}
	if sc.home {
		for _, name := range s.names {
			f.homeNames[name] = append(f.homeNames[name], s)
		}
	}
	return s
}

func (f *finder) named(name string, c clue) hint { return hint{f.stageOf(name), c, "named " + name} }

func (f *finder) addressed(host string) hint {
	if isLoopback(host) {
		return hint{Local, byMachine, "on this machine"}
	}
	return hint{f.stageOfHost(host), byAddress, "at " + host}
}

var plainName = lazyPattern(`^\w[\w.:/@+-]{0,199}$`)

// lazyPattern compiles on first use, so that commands which discover nothing do not pay for it.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (f *finder) addSSH(sc scope, destination string) {
	user, alias, hasUser := strings.Cut(destination, "@")
	if !hasUser {
		user, alias = "", destination
	}
	resolved := f.ssh.Resolve(alias)
	machine := policy.SSH{Host: cmp.Or(resolved.HostName, strings.ToLower(alias)), User: plainUser(cmp.Or(user, resolved.User))}
	if !isHost(machine.Host) || isVendor(machine.Host) || machine.User == "git" {
		return
	}
	if resolved.Port != 22 {
		machine.Port = resolved.Port
	}
	if !strings.EqualFold(alias, machine.Host) {
		machine.Alias = alias
	}
	s := &sighting{host: machine.Host, names: []string{alias, machine.Host}, sort: "ssh"}
	s.hints = []hint{f.named(machine.Alias, byName), f.addressed(machine.Host)}
	if isLoopback(machine.Host) { // a tunnel's near end: only the alias says where it leads
		if machine.Alias == "" {
			return
		}
		machine, s.host, s.hints, s.names = policy.SSH{Alias: alias}, "ssh "+alias, s.hints[:1], s.names[:1]
	}
	s.entry.SSH = []policy.SSH{machine}
	f.add(sc, s)
}

// addDatabase gives nil for a host that identifies nothing.
func (f *finder) addDatabase(sc scope, db policy.Database) *sighting {
	if ref := supabaseRef(db.Host, db.User); ref != "" {
		// The pooler's host is shared by every customer in a region.
		db.Host, db.Port, db.User, db.Name = "db."+ref+".supabase.co", 0, "", ""
		f.addCloud(sc, "supabase", ref)
		s := &sighting{host: "supabase " + ref, names: []string{db.Host}, sort: db.Type}
		s.entry.Database = []policy.Database{db}
		return f.add(sc, s)
	}
	if !isReachable(db.Host) {
		return nil
	}
	if db.User = plainUser(db.User); db.Type == "redis" || !plainName().MatchString(db.Name) {
		db.Name = ""
	}
	s := &sighting{host: db.Host, part: db.Name, names: []string{db.Host}, sort: db.Type}
	s.hints = []hint{f.addressed(db.Host), f.named(db.Name, byPart)}
	if isLoopback(db.Host) && sc.hint.stage != "" && sc.hint.stage != "dev" && sc.hint.stage != "test" {
		if db.Port == 0 || databaseOnPort(db.Port) != "" {
			return nil // the server's own localhost, seen from there
		}
		db.Host, db.PortForward, db.Port = "", forward(db.Port), 0
		s.host, s.part, s.hints = db.PortForward, "", nil
	} else if isLoopback(db.Host) && db.Name == "" {
		return nil
	}
	s.entry.Database = []policy.Database{db}
	if endpoint, region, _ := strings.Cut(db.Host, "."); domainOf(db.Host) == "neon.tech" {
		// Each Neon database answers at two hosts, and tools are told to use both.
		endpoint = strings.TrimSuffix(endpoint, "-pooler")
		s.host, db.Host = endpoint+"."+region, endpoint+"."+region
		if db.Host == s.entry.Database[0].Host {
			db.Host = endpoint + "-pooler." + region
		}
		f.add(sc, &sighting{host: s.host, part: s.part, sort: s.sort, entry: policy.Environment{Database: []policy.Database{db}}})
	}
	return f.add(sc, s)
}

// addHost notes a web address. One that turns out to be a third party's is dropped when the guesses are made.
func (f *finder) addHost(sc scope, host string) {
	if isReachable(host) && !isLoopback(host) && !isVendor(host) {
		s := &sighting{host: host, names: []string{host}, sort: sortHost, shareable: true, hints: []hint{f.addressed(host)}}
		s.entry.Hosts = []string{host}
		if sc.usual = ""; f.names.isFrontDoor(host) {
			sc.usual = "the project's own address, with no stage in it"
		}
		f.add(sc, s)
	}
}

// addSite notes the application's own address.
func (f *finder) addSite(sc scope, address string) {
	site := parseAddress(address)
	if !isReachable(site.host) || isVendor(site.host) {
		return
	}
	if isLoopback(site.host) && (site.port == 0 || sc.hint.stage != "" && sc.hint.stage != "dev") {
		return
	}
	f.names.addDomain(site.host)
	s := &sighting{host: site.host, names: []string{site.host}, sort: sortSite, hints: []hint{f.addressed(site.host)}}
	s.entry.BaseURL = site.baseURL()
	if sc.usual = ""; site.scheme != "http" && !hasAny(words(site.host), "test", "local", "ddev", "lndo", "ngrok", "lvh", "nip") {
		sc.usual = "the application's address, with no stage in it"
	}
	f.add(sc, s)
}

func (f *finder) addCloud(sc scope, provider, id string) *sighting {
	if !plainName().MatchString(id) || id == "default" {
		return nil
	}
	s := &sighting{host: provider + " " + id, names: []string{id}, sort: provider, hints: []hint{f.named(id, byAddress)}}
	s.shareable = slices.Contains([]string{"aws", "gcp", "azure"}, provider) // an account can hold several environments
	s.entry.Cloud = []policy.Cloud{{Provider: provider, ID: id}}
	return f.add(sc, s)
}

// addBranch notes that a push to a repository deploys. With no branch, any push does.
func (f *finder) addBranch(sc scope, repository, branch string) {
	if repository != "" && (branch == "" || plainName().MatchString(branch)) {
		s := &sighting{host: policy.RepositoryName(repository) + "#" + branch, sort: "gitops", hints: []hint{f.named(branch, byName)}}
		s.entry.GitOps = []policy.GitOps{{Repository: repository, Branch: branch}}
		f.add(sc, s)
	}
}

// addStage notes a name by which the project's tools select an environment.
func (f *finder) addStage(sc scope, name string) {
	if stage := f.stageOf(name); stage != "" && plainName().MatchString(name) {
		sc.hint = hint{stage, byAddress, ""}
		f.add(sc, &sighting{host: "stage " + name, sort: sortStage, entry: policy.Environment{Stages: []string{name}}})
	}
}

// addPath notes a folder or file of deploy configuration.
func (f *finder) addPath(sc scope, name string) {
	f.add(sc, &sighting{host: "path " + name, sort: "paths", entry: policy.Environment{Paths: []string{path.Clean(name)}}})
}

// The sorts that are treated apart.
const (
	sortHost    = "hosts"
	sortSite    = "base_url"
	sortStage   = "stages"
	sortKubectl = "kubectl"
)
