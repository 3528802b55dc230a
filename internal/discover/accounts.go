package discover

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	if name == "" {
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
