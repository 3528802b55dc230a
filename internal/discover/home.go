package discover

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// readHome reads the user's own settings, which serve all of their projects.
func (f *finder) readHome() {
	f.readKubeconfig()
	f.readSSHConfig()
	f.readPGServices()
	f.readCloudProfiles()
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
		// Without a stage in it, a pattern may cover several environments.
		if domain, isPattern := strings.CutPrefix(strings.ToLower(name), "*."); isPattern && isReachable(domain) && f.addressed(domain).stage != "" {
			s := &sighting{host: "*." + domain, names: []string{domain}, sort: "ssh", hints: []hint{f.addressed(domain)}}
			s.entry.Hosts = []string{s.host}
			f.add(sc, s)
		}
	}
}

func (f *finder) readPGServices() {
	source := f.display(cmp.Or(f.Getenv("PGSERVICEFILE"), filepath.Join(f.Home, ".pg_service.conf")))
	for _, name := range toolconfig.PGServices(disk, f.Getenv) {
		service := toolconfig.PGService(disk, f.Getenv, name)
		a := parseAddress(cmp.Or(service["host"], service["hostaddr"]))
		port, _ := strconv.Atoi(service["port"])
		db := policy.Database{Type: "postgres", Host: a.host, Port: port, Name: service["dbname"], User: service["user"]}
		if service["password"] != "" {
			db.Secret = &policy.Secret{File: source}
		}
		if s := f.addDatabase(f.under(scope{source: source, home: true}, name, byName), db); s != nil {
			s.names = append([]string{name, db.Name}, s.names...)
			f.pgHome[name] = s
		}
	}
}

// usePGService ties a service to the project.
func (f *finder) usePGService(sc scope, name string) {
	if s := f.pgHome[name]; s != nil {
		s.tie, s.hints = cmp.Or(s.tie, "used in "+sc.source), append(s.hints, sc.hint)
	}
}

func (f *finder) readCloudProfiles() {
	source := f.display(cmp.Or(f.Getenv("AWS_CONFIG_FILE"), filepath.Join(f.Home, ".aws", "config")))
	for _, name := range toolconfig.AWSProfiles(disk, f.Getenv) {
		f.addAWSProfile(scope{source: source, home: true}, name)
	}
	gcloud := filepath.Join(cmp.Or(f.Getenv("CLOUDSDK_CONFIG"), filepath.Join(f.Home, ".config", "gcloud")), "configurations")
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
		}
	}
}

var accountInARN = lazyPattern(`^arn:[\w-]+:[\w-]+:[\w-]*:(\d{12}):`)

// addAWSProfile files a profile under its account, so that the account's other profiles follow it.
func (f *finder) addAWSProfile(sc scope, name string) {
	s := f.addCloud(sc, "aws", name)
	if s == nil {
		return
	}
	settings := toolconfig.AWSProfile(disk, f.Getenv, name)
	if account := cmp.Or(firstGroup(accountInARN(), settings["role_arn"]), settings["sso_account_id"]); account != "" {
		s.host, s.part = "aws "+account, name
	}
}
