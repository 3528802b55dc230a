package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/policy"
)

func (f *finder) addSSH(sc scope, destination string) {
	user, alias, hasUser := strings.Cut(destination, "@")
	if !hasUser {
		user, alias = "", destination
	}
	resolved := f.ssh.Resolve(alias)
	machine := policy.SSH{Host: cmp.Or(resolved.HostName, strings.ToLower(alias)), User: plainUser(cmp.Or(user, resolved.User))}
	// A plain word that the ssh config does not know is more likely a misread argument than a machine.
	isWord := !strings.ContainsAny(machine.Host, ".:-_0123456789") && !sc.home && !hasUser && f.stageOf(alias) == "" &&
		!slices.Contains(f.ssh.Aliases(), alias)
	if !isHost(machine.Host) || isWord && machine.Host == alias || isPlaceholder(machine.Host) || isVendor(machine.Host) || machine.User == "git" {
		return
	}
	if resolved.Port != sshPort {
		machine.Port = resolved.Port
	}
	if !strings.EqualFold(alias, machine.Host) {
		machine.Alias = alias
	}
	s := &sighting{host: machine.Host, names: []string{alias, machine.Host}, sort: "ssh"}
	s.hints = []hint{f.named(machine.Alias, byName), f.addressed(machine.Host), f.behindBastion(resolved)}
	if isLoopback(machine.Host) { // a tunnel's near end: only the alias says where it leads
		if machine.Alias == "" {
			return
		}
		machine, s.host, s.hints, s.names = policy.SSH{Alias: alias}, "ssh "+alias, s.hints[:1], s.names[:1]
	}
	if key := path.Base(resolved.IdentityFile); f.names.sharedWord(key) != "" && resolved.IdentityFile != f.ssh.Resolve("any.invalid").IdentityFile {
		s.tie = "its key is named for the project"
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
	if !isReachable(db.Host) || strings.HasSuffix(db.Host, ".pooler.supabase.com") {
		return nil
	}
	db.User = plainUser(db.User)
	if db.Type == "redis" || !plainName().MatchString(db.Name) {
		db.Name = ""
	}
	s := &sighting{host: db.Host, part: db.Name, names: []string{db.Host}, sort: db.Type}
	s.hints = []hint{f.addressed(db.Host), f.named(db.Name, byPart)}
	if isLoopback(db.Host) && sc.hint.stage != "" && sc.hint.stage != "dev" && sc.hint.stage != "test" {
		if db.Port == 0 || connection.DatabaseOnPort(db.Port) != "" {
			return nil // the server's own localhost, seen from there
		}
		db.Host, db.PortForward, db.Port = "", forward(db.Port), 0
		s.host, s.part, s.hints = db.PortForward, "", nil
	} else if isLoopback(db.Host) && db.Name == "" {
		return nil
	}
	s.entry.Database = []policy.Database{db}
	if domainOf(db.Host) == "neon.tech" {
		s.host = strings.Replace(db.Host, "-pooler.", ".", 1)
	}
	f.addProviderNames(f.add(sc, s), db)
	return s
}

// addProviderNames notes what else a managed database is called, where its host tells.
func (f *finder) addProviderNames(s *sighting, db policy.Database) {
	instance, region, _ := strings.Cut(db.Host, ".")
	provider := ""
	switch {
	case domainOf(db.Host) == "neon.tech": // it answers at two hosts, and tools are told to use both
		db.Host = s.host
		if !strings.HasSuffix(instance, "-pooler") {
			db.Host = instance + "-pooler." + region
		}
		f.addSynonym(s, policy.Environment{Database: []policy.Database{db}})
	case domainOf(db.Host) == "turso.io" && strings.Contains(instance, "-"): // the database, then the organisation
		f.addSynonym(s, policy.Environment{Cloud: []policy.Cloud{{Provider: "turso", ID: instance[:strings.LastIndexByte(instance, '-')]}}})
	case strings.HasSuffix(region, ".rds.amazonaws.com"):
		provider = "aws"
	case strings.HasSuffix(region, ".database.azure.com"):
		provider = "azure"
	}
	if provider != "" && isResourceName(instance) {
		f.addSynonym(s, policy.Environment{Cloud: []policy.Cloud{{Provider: provider, ID: instance}}})
	}
}

// addHost notes a web address. One that turns out to be a third party's is dropped when the guesses are made.
func (f *finder) addHost(sc scope, host string) {
	if account := accountOfRegistry(host); account != "" {
		f.addAccount(sc, account)
	} else if isReachable(host) && !isLoopback(host) && !isVendor(host) {
		s := &sighting{host: host, names: []string{host}, sort: sortHost, shareable: true, hints: []hint{f.addressed(host)}}
		s.entry.Hosts = []string{host}
		f.add(sc, s)
		s.usual = ""
		if s.frontDoor = f.names.isFrontDoor(host); s.frontDoor || f.names.isBare(strings.Split(host, ".")[0]) {
			s.usual = "the project's own address, with no stage in it"
		}
	}
}

// addControlHost notes where the project deploys to or keeps its secrets, which counts whoever's domain it is in.
func (f *finder) addControlHost(sc scope, host string) {
	if isReachable(host) && !isLoopback(host) && !isVendor(host) {
		s := &sighting{host: host, names: []string{host}, sort: "control", hints: []hint{f.addressed(host)}}
		s.entry.Hosts = []string{host}
		f.add(sc, s)
	}
}

// addSite notes the application's own address.
func (f *finder) addSite(sc scope, address string) *sighting {
	site := parseAddress(address)
	if !isReachable(site.host) || isVendor(site.host) {
		return nil
	}
	if isLoopback(site.host) && (site.port == 0 || sc.hint.stage != "" && sc.hint.stage != "dev") {
		return nil
	}
	f.names.addDomain(site.host)
	s := &sighting{host: site.host, names: []string{site.host}, sort: sortSite, hints: []hint{f.addressed(site.host)}}
	s.entry.BaseURL = site.baseURL()
	sc.usual = ""
	if !isLocalName(site.host) && site.Scheme != "http" && !hasAny(words(site.host), "test", "local", "ngrok", "nip") {
		sc.usual = "the application's address, with no stage in it"
		s.frontDoor = f.names.isFrontDoor(site.host)
	}
	return f.add(sc, s)
}

// addServedSite notes an address at which the deploy configuration serves the application.
func (f *finder) addServedSite(sc scope, address string) {
	if s := f.addSite(sc, address); s != nil {
		s.serves = true
	}
}

func (f *finder) addCloud(sc scope, provider, id string) *sighting {
	if provider == "" || !plainName().MatchString(id) || id == "default" || isFileName(id) || path.Ext(id) == ".sh" {
		return nil
	}
	s := &sighting{host: provider + " " + id, names: []string{id}, sort: provider, hints: []hint{f.named(id, byAddress)}}
	if hasAny(words(id), Local, "emulator") && f.names.sharedWord(Local) == "" {
		s.hints = []hint{onThisMachine}
	}
	s.shareable = isAccount(provider) // an account can hold several environments
	s.entry.Cloud = []policy.Cloud{{Provider: provider, ID: id}}
	return f.add(sc, s)
}

// addBranch notes that a push to a repository deploys. With no branch, any push does.
func (f *finder) addBranch(sc scope, repository, branch string) {
	if policy.RepositoryName(repository) == policy.RepositoryName(f.origin()) {
		repository = f.origin() // one spelling
	}
	if repository != "" && (branch == "" || plainName().MatchString(branch)) {
		s := &sighting{host: policy.RepositoryName(repository) + "#" + branch, sort: "gitops", hints: []hint{f.named(branch, byName)}}
		s.entry.GitOps = []policy.GitOps{{Repository: repository, Branch: branch}}
		f.add(sc, s)
	}
}

// addStage notes a name by which the project's tools select an environment.
func (f *finder) addStage(sc scope, name string) {
	if stage := f.stageOf(name); stage != "" && !isAboutTests(name) && !isFileName(name) && plainName().MatchString(name) {
		sc.hint = hint{stage, byAddress, ""}
		f.add(sc, &sighting{host: "stage " + name, sort: sortStage, entry: policy.Environment{Stages: []string{name}}})
	}
}

// addPath notes a folder or file of deploy configuration.
func (f *finder) addPath(sc scope, name string) {
	f.add(sc, &sighting{host: "path " + name, sort: "paths", entry: policy.Environment{Paths: []string{path.Clean(name)}}})
}

// addAddress notes whatever a URL leads to. If it holds a password, secret says where that lives.
func (f *finder) addAddress(sc scope, text string, secret policy.Secret) {
	a := parseAddress(text)
	switch kind := connection.DatabaseType(a.Scheme); {
	case kind != "":
		db := policy.Database{Type: kind, Host: a.host, Port: a.port, Name: a.Database, User: a.User}
		if secret.Env != "" || a.HasPassword && secret.File != "" {
			db.Secret = &secret
		}
		f.addDatabase(sc, db)
		for _, replica := range a.Hosts[min(1, len(a.Hosts)):] {
			db.Host, db.Port = policy.SplitAddress(replica)
			f.addDatabase(sc, db)
		}
	case supabaseRef(a.host, "") != "":
		f.addDatabase(sc, policy.Database{Type: "postgres", Host: a.host})
		if s := f.addCloud(sc, "supabase", supabaseRef(a.host, "")); s != nil && a.IsWeb() {
			f.addSynonym(s, policy.Environment{Hosts: []string{a.host}})
		}
	case a.Scheme == "s3" || a.Scheme == "gs":
		f.addResource(sc, cmp.Or(map[string]string{"gs": "gcp"}[a.Scheme], "aws"), a.host)
	case a.Scheme == "ssh":
		f.addSSH(sc, strings.TrimPrefix(a.User+"@"+a.host, "@"))
	case a.IsWeb() || strings.HasPrefix(a.Scheme, "amqp") || a.Scheme == "nats" || a.Scheme == "grpc":
		f.addHost(sc, a.host)
	}
}

// isResourceName leaves out a name that could be an ordinary word of a command.
func isResourceName(id string) bool { return strings.ContainsAny(id, "-_.") }

// isVersion tells a label such as prod-2 from a name.
func isVersion(id string) bool {
	return len(words(id)) == 2 && isStageName(words(id)[0]) && strings.Trim(words(id)[1], "0123456789") == ""
}

// addResource notes a bucket, cluster or instance.
func (f *finder) addResource(sc scope, provider, id string) {
	if sc.usual = ""; sc.hint.stage != "" || f.stageOf(id) != "" {
		f.addDeployedResource(sc, provider, id)
	}
}

// addDeployedResource notes a stack or service that the project deploys, and so needs no stage in its name to count.
func (f *finder) addDeployedResource(sc scope, provider, id string) {
	if !isResourceName(id) || isVersion(id) {
		return
	}
	if s := f.addCloud(sc, provider, id); s != nil {
		s.sort = sortResource
	}
}
