package discover

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

func (f *finder) readCloudProfiles() {
	source := f.display(cmp.Or(f.Getenv("AWS_CONFIG_FILE"), filepath.Join(f.Home, ".aws", "config")))
	for _, name := range toolconfig.AWSProfiles(disk, f.Getenv) {
		f.addAWSProfile(scope{source: source, home: true}, name)
	}
	gcloud := filepath.Join(toolconfig.GcloudFolder(f.Getenv), "configurations")
	files, _ := os.ReadDir(gcloud)
	for _, file := range files {
		if name, isConfiguration := strings.CutPrefix(file.Name(), "config_"); isConfiguration {
			sc := scope{source: f.display(filepath.Join(gcloud, file.Name())), home: true}
			f.addCloud(f.under(sc, name, byName), "gcp", toolconfig.GcloudProject(disk, f.Getenv, name))
		}
	}
	for _, subscription := range toolconfig.AzureSubscriptions(disk, f.Getenv) {
		sc := f.under(scope{source: "~/.azure/azureProfile.json", home: true}, subscription.Name, byName)
		if s := f.addCloud(sc, "azure", subscription.ID); s != nil {
			s.names = append([]string{subscription.Name}, s.names...)
			f.listenFor(s, subscription.Name)
		}
	}
}

// addAWSProfile files a profile under its account, so that the account's other profiles follow it. The account's id is
// noted too, since a teammate's profile for it has another name.
func (f *finder) addAWSProfile(sc scope, name string) {
	if isOneOf(name, "", "true", "false") {
		return
	}
	sc.usual = ""
	account := toolconfig.AWSAccount(disk, f.Getenv, name)
	s := f.addCloud(sc, "aws", name)
	if s == nil && name != "default" || account == "" {
		return
	}
	if s != nil {
		s.host, s.part = "aws "+account, name
	}
	if id := f.addAccount(sc, account); id != nil && s != nil {
		id.names, id.hints = append(slices.Clone(s.names), account), append(id.hints, s.hints...)
		for i := range id.hints {
			id.hints[i].clue = min(id.hints[i].clue, bySetting) // an account may hold more than its profile is named for
		}
	}
}

func (f *finder) addAccount(sc scope, account string) *sighting {
	if strings.Trim(account, account[:1]) == "" || account == "123456789012" || account == "111122223333" { // the examples in AWS's docs
		return nil
	}
	sc.usual = "" // it is as likely a developer's own
	return f.addCloud(sc, "aws", account)
}

var (
	roleARN      = lazyPattern(`^arn:[\w-]+:iam::(\d{12}):role/`)
	registryHost = lazyPattern(`^(\d{12})\.dkr\.ecr\.`)
)

// accountIn gives the AWS account of a role's ARN or of an image in its registry, or "".
func accountIn(value string) string {
	return cmp.Or(firstGroup(roleARN(), value), accountOfRegistry(value))
}

func accountOfRegistry(host string) string { return firstGroup(registryHost(), host) }

func (f *finder) isAWSProfile(name string) bool {
	return toolconfig.AWSProfile(disk, f.Getenv, name) != nil
}

// placeProjectIDs takes shop-eu for a Google project where shop-sandbox is one. It is live if no other is.
func (f *finder) placeProjectIDs() {
	for _, id := range f.projectIDs {
		family, _, _ := strings.Cut(id.value, "-")
		if slices.ContainsFunc(f.seen, func(s *sighting) bool { return s.sort == "gcp" && strings.HasPrefix(s.host, "gcp "+family+"-") }) {
			id.usual = "a project of the same family, with no stage in its name"
			f.addCloud(id.scope, "gcp", id.value)
		}
	}
}

// onlyAccounts takes the account that this machine uses unasked for live, where the project changes things in that cloud and no
// account there is marked live.
func (f *finder) onlyAccounts(places []*place) (implies []*place) {
	const why = "the project deploys to this cloud, and names no live account there"
	hasLive := func(provider string) bool {
		return slices.ContainsFunc(places, func(p *place) bool { return p.stage == Production && p.sightings[0].sort == provider })
	}
	active := map[string]string{"gcp": toolconfig.GcloudProject(disk, f.Getenv, "")}
	for _, subscription := range toolconfig.AzureSubscriptions(disk, f.Getenv) {
		if subscription.Default {
			active["azure"] = subscription.ID
		}
	}
	for _, p := range places {
		if s := p.sightings[0]; p.stage == "" && s.host == s.sort+" "+active[s.sort] && f.changes[s.sort] && !hasLive(s.sort) {
			p.stage, p.why, s.tie = Production, why, "the active account"
		}
	}
	isMarked := slices.ContainsFunc(places, func(p *place) bool {
		return p.stage != "" && p.sightings[0].host == "aws "+toolconfig.AWSAccount(disk, f.Getenv, engine.DefaultProfile)
	})
	hasNamedLive := slices.ContainsFunc(places, func(p *place) bool { return p.sightings[0].sort == "aws" && p.isNamedFor(Production) })
	if (f.changes["aws"] && !hasNamedLive || f.hasAWSClient && !hasLive("aws")) && f.isAWSProfile(engine.DefaultProfile) && !isMarked {
		entry := policy.Environment{Cloud: []policy.Cloud{{Provider: "aws", ID: engine.DefaultProfile}}}
		implies = append(implies, implied(&sighting{scope: scope{source: "~/.aws"}}, entry, why))
	}
	return implies
}

// isAccount reports whether a sort of entry is an account of a cloud, which may hold several environments.
func isAccount(sort string) bool { return isOneOf(sort, "aws", "gcp", "azure") }
