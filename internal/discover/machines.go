package discover

import (
	"cmp"
	"path"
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
			f.addSite(sc, host)
		}
	}
	f.readTree(sc, doc.Get("env", "clear"))
}

var capistranoServers = lazyPattern(`(?m)^\s*(?:server\s*\(?\s*["']([^"']+)|role\s*\(?:\w+,\s*(?:%w[\[{(]|\[|["'])([^\]})\n]+))`)

func (f *finder) readCapistrano(sc scope, text string) {
	sc.usual = onlyDeployTarget
	f.addStage(sc, strings.TrimSuffix(path.Base(sc.source), ".rb"))
	for _, match := range capistranoServers().FindAllStringSubmatch(text, -1) {
		for _, server := range strings.FieldsFunc(match[1]+match[2], func(r rune) bool { return strings.ContainsRune(`"', `, r) }) {
			if destination, _, _ := strings.Cut(server, ":"); match[1] != "" || strings.ContainsAny(destination, ".@-") {
				f.addSSH(sc, destination)
			}
		}
	}
}

var (
	deployerHost     = lazyPattern(`\bhost\(\s*["']([^"']+)["'][^;]*`)
	deployerHostname = lazyPattern(`(?i)hostname(?:["']\s*,|\()\s*["']([^"']+)`)
	deployerStage    = lazyPattern(`stage(?:["']\s*=>|\()\s*["']([^"']+)`)
)

// readDeployer reads the hosts of PHP's Deployer. Each goes by an alias, which is its address unless it sets one.
func (f *finder) readDeployer(sc scope, text string) {
	sc.usual = onlyDeployTarget
	for _, host := range deployerHost().FindAllStringSubmatch(text, -1) {
		at := f.under(f.under(sc, host[1], byName), firstGroup(deployerStage(), host[0]), bySetting)
		address := firstGroup(deployerHostname(), host[0])
		if address != "" {
			f.addStage(at, host[1])
		}
		f.addSSH(at, cmp.Or(address, host[1]))
	}
}

var (
	envoyServers = lazyPattern(`(?s)@servers\((.*?)\)`)
	envoyGroup   = lazyPattern(`["']([\w-]+)["']\s*=>\s*(\[[^\]]*|["'][^"']*)`)
	envoyMachine = lazyPattern(`["']([\w.@-]+)`)
)

func (f *finder) readEnvoy(sc scope, text string) {
	sc.usual = onlyDeployTarget
	for _, group := range envoyGroup().FindAllStringSubmatch(firstGroup(envoyServers(), text), -1) {
		for _, machine := range envoyMachine().FindAllStringSubmatch(group[2], -1) {
			f.addSSH(f.under(sc, group[1], bySetting), machine[1])
		}
	}
}

// readInventory reads Ansible's hosts, each under the stage that its file or one of its groups is named for.
func (f *finder) readInventory(sc scope, text string) {
	sources := []string{toolconfig.Absolute(f.Root, sc.source)}
	groups := map[string]bool{"all": true}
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
