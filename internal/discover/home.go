package discover

import (
	"cmp"
	"fmt"
	"net/netip"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// readHome reads the user's own settings, which serve all of their projects.
func (f *finder) readHome() {
	f.readKubeconfig()
	f.readSSHConfig()
	for _, name := range toolconfig.PGServices(disk, f.Getenv) {
		f.addPGService(scope{source: f.display(f.serviceFile()), home: true}, name)
	}
	f.readCloudProfiles()
	f.readRailwayLinks()
	f.readShellVariables()
}

// readShellVariables reads what this shell hands to every program, as direnv has it do in a project's folder.
func (f *finder) readShellVariables() {
	for _, name := range [...]string{"DATABASE_URL", "MONGODB_URI", "REDIS_URL"} {
		f.addAddress(scope{source: "$" + name, usual: remoteAndAlone}, f.Getenv(name), policy.Secret{})
	}
	for _, s := range f.homeNames[f.Getenv("AWS_PROFILE")] {
		s.tie = "this shell's AWS_PROFILE"
	}
}

// noteShellVariable reads a variable that the project names, such as DEPLOY_HOST, where this shell has it and it holds a place.
func (f *finder) noteShellVariable(name string) {
	if f.shellVariables[name] || !isOneOf(name[strings.LastIndexByte(name, '_')+1:], "HOST", "SERVER", "IP", "URL", "URI", "ADDR") {
		return
	}
	f.shellVariables[name] = true
	if value := f.Getenv(name); value != "" && !hasAny(words(name), "proxy", "docker") {
		f.readSettings([]setting{{f.under(scope{source: "$" + name, usual: remoteAndAlone}, name, bySetting), name, value}})
	}
}

func (f *finder) readSSHConfig() {
	f.ssh = toolconfig.LoadSSHConfig(disk, f.Home, filepath.Join(f.Home, ".ssh", "config"))
	sc := scope{source: "~/.ssh/config", home: true}
	for _, alias := range f.ssh.Aliases() {
		f.addSSH(sc, alias)
		for _, tunnel := range f.ssh.Resolve(alias).LocalForwards {
			f.addSSHTunnel(sc, alias, tunnel)
		}
	}
	for _, name := range f.ssh.Names() {
		if fixed := strings.NewReplacer("*", "", "?", "").Replace(name); fixed != name && name[0] != '!' && namesOwner(fixed) {
			f.sshPatterns = append(f.sshPatterns, name)
		}
		f.addNetwork(sc, name)
		// Without a stage in it, a pattern may cover several environments.
		if domain, isPattern := strings.CutPrefix(strings.ToLower(name), "*."); isPattern && isReachable(domain) && f.addressed(domain).stage != "" {
			s := &sighting{host: "*." + domain, names: []string{domain}, sort: "ssh", hints: []hint{f.addressed(domain)}}
			s.entry.Hosts = []string{s.host}
			f.add(sc, s)
		}
	}
}

// behindBastion gives the stage of the machine through which ssh reaches another.
func (f *finder) behindBastion(host toolconfig.SSHHost) hint {
	return hint{f.stageOf(host.ProxyJump + " " + host.ProxyCommand), byLabel, "reached through a machine of that stage"}
}

// addNetwork notes a pattern such as 10.0.*, if its machines are reached through a bastion that is named for a stage.
func (f *finder) addNetwork(sc scope, pattern string) {
	known := strings.Split(strings.TrimRight(pattern, ".*"), ".")
	if !strings.HasSuffix(pattern, ".*") || len(known) > 3 {
		return
	}
	network, err := netip.ParsePrefix(fmt.Sprint(strings.Join(known, "."), strings.Repeat(".0", 4-len(known)), "/", 8*len(known)))
	if err != nil {
		return
	}
	if through := f.ssh.Resolve(network.Addr().String()); f.behindBastion(through).stage != "" {
		s := &sighting{host: network.String(), names: strings.Fields(through.ProxyJump + " " + through.ProxyCommand), sort: "ssh"}
		s.hints, s.entry.Hosts = []hint{f.behindBastion(through)}, []string{s.host}
		f.add(sc, s)
	}
}

// namesOwner reports whether the fixed part of a pattern says whose machines it covers, which *.internal, web-* and a cloud's domain do not.
func namesOwner(fixed string) bool {
	return !isHosting("x"+fixed) && !isVendor("x"+fixed) && slices.ContainsFunc(words(fixed), func(word string) bool {
		return isDistinctive(word) && strings.Trim(word, "0123456789") != "" && !isOneOf(word, Local, "lan", "compute")
	})
}

// maxPatternHosts bounds the machines that are taken from mere mentions.
const maxPatternHosts = 200

// noteMachine takes a name in a file of the project for one of its machines, if the user's ssh config has a pattern for it.
func (f *finder) noteMachine(source, name string) {
	covers := func(pattern string) bool {
		// A pattern without a domain is for bare names, which are numbered or else any word.
		matches, _ := path.Match(pattern, name)
		return matches && (strings.Contains(pattern, ".") || !strings.Contains(name, ".") && strings.ContainsAny(name, "0123456789"))
	}
	if len(f.patternHosts) < maxPatternHosts && !f.patternHosts[name] && slices.ContainsFunc(f.sshPatterns, covers) && !strings.HasPrefix(name, "www.") && f.zoneOf(name) == "" {
		f.patternHosts[name] = true
		sc := f.scopeOfFile(source)
		sc.usual = "the project names it, your ssh config covers it, and nothing gives it another stage"
		f.addSSH(sc, name)
	}
}

func (f *finder) serviceFile() string {
	return filepath.ToSlash(toolconfig.PGServiceFile(f.Getenv))
}

// addPGService notes the database behind a service.
func (f *finder) addPGService(sc scope, name string) {
	service := toolconfig.PGService(disk, f.Getenv, name)
	a := parseAddress(cmp.Or(service["host"], service["hostaddr"]))
	port, _ := strconv.Atoi(service["port"])
	db := policy.Database{Type: "postgres", Host: a.host, Port: port, Name: service["dbname"], User: service["user"]}
	if service["password"] != "" {
		db.Secret = &policy.Secret{File: f.display(f.serviceFile())}
	}
	if s := f.addDatabase(f.under(sc, name, byName), db); s != nil {
		s.names = append([]string{name, db.Name}, s.names...)
	}
}

// readRailwayLinks reads the environments that Railway has linked to the project's folders.
func (f *finder) readRailwayLinks() {
	for folder, link := range toolconfig.ReadDocument(disk, filepath.Join(f.Home, ".railway", "config.json")).Get("projects").Entries() {
		if folder == f.Root || strings.HasPrefix(folder, f.Root+string(filepath.Separator)) {
			name := link.Get("environmentName").Text()
			sc := f.under(scope{source: "~/.railway/config.json", usual: "the linked environment, with no stage in its name"}, name, byName)
			f.addStage(sc, name)
			f.addCloud(sc, "railway", link.Get("environment").Text())
		}
	}
}

var userSecretsID = lazyPattern(`<UserSecretsId>([\w.-]+)<`)

// readUserSecrets reads the settings that .NET keeps for a project in the user's home. They play the part of a .env.
func (f *finder) readUserSecrets(_ scope, project string) {
	id := firstGroup(userSecretsID(), project)
	for _, folder := range [...]string{".microsoft/usersecrets", "AppData/Roaming/Microsoft/UserSecrets"} {
		if file := filepath.Join(f.Home, folder, id, "secrets.json"); id != "" {
			f.readTree(scope{source: f.display(file), usual: remoteAndAlone}, toolconfig.ReadDocument(disk, file))
		}
	}
}
