package discover

import (
	"path"
	"strings"

	"relaybay/pkg/toolconfig"
)

func (f *finder) readWPCLI(sc scope, text string) { f.addSiteAliases(sc, toolconfig.WPAliases(text)) }

func (f *finder) readDrushSite(sc scope, text string) {
	f.addSiteAliases(sc, toolconfig.DrushAliases(text, f.Getenv))
}

func (f *finder) addSiteAliases(sc scope, aliases []toolconfig.SiteAlias) {
	for _, alias := range aliases {
		at := f.under(sc, alias.Name, bySetting)
		f.addStage(at, alias.Name)
		if alias.Login != "" {
			at.usual = onlyDeployTarget
			f.addSSH(at, alias.Login)
			f.addServedSite(at, alias.URL)
		}
	}
}

func (f *finder) readVapor(sc scope, doc toolconfig.Document) {
	for name, environment := range doc.Get("environments").Entries() {
		at := f.under(sc, name, bySetting)
		f.addStage(at, name)
		for _, domain := range environment.Get("domain").Texts() {
			f.addServedSite(at, domain)
		}
	}
}

func (f *finder) readZappa(sc scope, doc toolconfig.Document) {
	f.uses["aws"] = true
	for name, settings := range doc.Entries() {
		at := f.under(sc, name, bySetting)
		f.addStage(at, name)
		f.addServedSite(at, settings.Get("domain").Text())
		f.readTree(at, settings)
	}
}

func (f *finder) readClever(sc scope, doc toolconfig.Document) {
	for _, app := range doc.Get("apps").Items() {
		at := f.under(f.under(sc, app.Get("name").Text(), byName), app.Get("alias").Text(), byName)
		f.addCloud(at, "clever", app.Get("alias").Text())
		f.addCloud(at, "clever", app.Get("app_id").Text())
	}
}

var pm2Environment = lazyPattern(`["']?([\w-]+)["']?\s*:\s*\{[^{}]*?\bhost["']?\s*:\s*(\[[^\]]*|["'][^"']*)`)

// readEcosystem reads the machines in the deploy section of PM2's settings.
func (f *finder) readEcosystem(sc scope, text string) {
	if path.Ext(sc.source) == ".json" {
		f.readDocument(sc, text)
	}
	_, section, _ := strings.Cut(text, "deploy")
	sc.usual = onlyDeployTarget
	for _, environment := range pm2Environment().FindAllStringSubmatch(section, -1) {
		f.addStage(sc, environment[1])
		for _, machine := range quotedMachine().FindAllStringSubmatch(environment[2], -1) {
			if machine[1] != "SSH_HOSTMACHINE" { // the placeholder that `pm2 ecosystem` writes
				f.addSSH(f.under(sc, environment[1], bySetting), machine[1])
			}
		}
	}
}
