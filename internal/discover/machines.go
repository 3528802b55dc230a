package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

func (f *finder) readKamal(sc scope, doc toolconfig.Document) {
	f.addStage(sc, strings.TrimSuffix(strings.TrimPrefix(path.Base(sc.source), "deploy."), ".yml"))
	hosts := doc.Get("servers").Texts()
	for _, section := range []string{"servers", "accessories"} {
		for _, role := range doc.Get(section).Entries() {
			hosts = append(append(append(hosts, role.Texts()...), role.Get("hosts").Texts()...), role.Get("host").Texts()...)
		}
	}
	for _, host := range hosts {
		if host != "192.168.0.1" { // the placeholder in every new Rails application
			f.addSSH(sc, host)
		}
	}
	for _, host := range append(doc.Get("proxy", "host").Texts(), doc.Get("proxy", "hosts").Texts()...) {
		if host != "app.example.com" {
			f.addServedSite(sc, host)
		}
	}
	f.readTree(sc, doc.Get("env", "clear"))
}

var loginInText = lazyPattern(`(?i)(?:host|server)\w*["']?\s*(?:,|=>?)\s*["'](\w+@[\w.-]+)`)

func (f *finder) readCapistrano(sc scope, text string) {
	sc.usual = onlyDeployTarget
	f.addStage(sc, strings.TrimSuffix(path.Base(sc.source), ".rb"))
	for _, server := range toolconfig.CapistranoServers(text) {
		f.addSSH(sc, server)
	}
	for _, login := range loginInText().FindAllStringSubmatch(text, -1) {
		f.addSSH(sc, login[1])
	}
}

func (f *finder) readDeployer(sc scope, text string) {
	sc.usual = onlyDeployTarget
	for _, host := range toolconfig.DeployerHosts(sc.source, text, f.Getenv) {
		at := f.under(f.under(sc, host.Alias, byName), host.Stage, bySetting)
		if host.Address != "" {
			f.addStage(at, host.Alias)
		}
		f.addSSH(at, cmp.Or(host.Address, host.Alias))
	}
}

var (
	envoyServers  = lazyPattern(`(?s)@servers\((.*?)\)`)
	envoySetup    = lazyPattern(`(?s)@setup(.*?)@endsetup`)
	envoyGroup    = lazyPattern(`["']([\w-]+)["']\s*=>\s*(\[[^\]]*|["'][^"']*)`)
	quotedMachine = lazyPattern(`["']([\w.@-]+)`)
)

func (f *finder) readEnvoy(sc scope, text string) {
	sc.usual = onlyDeployTarget
	for line := range strings.Lines(firstGroup(envoySetup(), text)) {
		for _, s := range f.assignments(sc, line) {
			if hasAny(words(s.name), "server", "host", "ssh") && strings.Contains(s.value, ".") {
				f.addSSH(s.scope, s.value)
			}
		}
	}
	for _, group := range envoyGroup().FindAllStringSubmatch(firstGroup(envoyServers(), text), -1) {
		for _, machine := range quotedMachine().FindAllStringSubmatch(group[2], -1) {
			f.addSSH(f.under(sc, group[1], bySetting), machine[1])
		}
	}
}

// readInventory reads Ansible's hosts, each under the stage that its file or one of its groups is named for.
func (f *finder) readInventory(sc scope, text string) {
	sources := []string{toolconfig.Absolute(f.Root, sc.source)}
	groups := map[string]bool{"all": true}
	sc.usual = inInventory
	for _, group := range append([]string{"all"}, inventoryWord().FindAllString(text, -1)...) {
		if group != "all" && (groups[group] || f.stageOf(group) == "") {
			continue
		}
		groups[group] = true
		for _, host := range toolconfig.InventoryHosts(disk, sources, group, "") {
			f.addSSH(f.under(sc, group, bySetting), host)
		}
	}
}

var inventoryWord = lazyPattern(`\w+`)

// isTaskCode reports whether a file holds the tasks of Fabric, Invoke or Rake.
func isTaskCode(name string) bool {
	base, folder := strings.ToLower(path.Base(name)), path.Base(path.Dir(name))
	return isOneOf(base, "fabfile.py", "rakefile") || name == "tasks.py" || path.Ext(base) == ".rake" ||
		path.Ext(base) == ".py" && (folder == "fabfile" || path.Dir(name) == "tasks")
}

var (
	taskStart   = lazyPattern(`(?m)^\s*(?:def|task|namespace)\s+:?["']?(\w+)`)
	fabricHosts = lazyPattern(`(?:\bhosts\s*=\s*|["'](\w+)["']\s*:\s*)[\[(]([^\])]*)|\b(?:Connection\(\s*(?:host\s*=\s*)?|host_string\s*=\s*)(["'][^"']+)`)
)

// readTaskCode reads the names that tasks are given: constants, and Fabric's hosts under the task or role that sets them.
func (f *finder) readTaskCode(sc scope, text string) {
	sc.platform = platformIn(text)
	starts := taskStart().FindAllStringSubmatchIndex(text, -1)
	at, from := sc, 0
	for _, start := range append(starts, []int{len(text), 0, 0, 0}) {
		block := text[from:start[0]]
		f.readAssignments(at, block)
		for _, match := range fabricHosts().FindAllStringSubmatch(block, -1) {
			if match[1] != "" && (f.stageOf(match[1]) == "" || !strings.Contains(block, "roledefs")) {
				continue
			}
			role := f.under(at, match[1], bySetting)
			role.usual = onlyDeployTarget
			for _, machine := range quotedMachine().FindAllStringSubmatch(match[2]+match[3], -1) {
				f.addSSH(role, machine[1])
			}
		}
		at, from = f.inBlock(sc, text[start[2]:start[3]]), start[0]
	}
}

// isInventory reports whether a file that is named for hosts or a stage lies beside Ansible's own files, or is the one that they name.
func (f *finder) isInventory(name string) bool {
	base, folder := strings.TrimSuffix(path.Base(name), path.Ext(name)), path.Dir(name)
	isPlain := path.Ext(name) == "" || path.Ext(name) == ".ini"
	if base != "hosts" && (!isPlain || !isStageName(base) && path.Base(folder) != "hosts") {
		return false
	}
	return slices.ContainsFunc([]string{"ansible.cfg", "group_vars", "host_vars", "roles", "../ansible.cfg", "../roles"}, func(mark string) bool {
		return exists(f.Root, folder, mark)
	})
}
