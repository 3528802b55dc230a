package discover

import (
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// readRemotes reads git remotes to which a push is a deploy.
func (f *finder) readRemotes() {
	if f.repo == nil {
		return
	}
	for _, name := range f.repo.Config.Remotes() {
		url := withoutCredentials(f.repo.Config.Get("remote." + name + ".url"))
		host, repository, _ := strings.Cut(policy.RepositoryName(url), "/")
		platform, _, _ := strings.Cut(domainOf(host), ".")
		sc := f.under(scope{source: "git remote " + name, usual: "a push there deploys"}, name, bySetting)
		switch {
		case isOneOf(platform, "heroku", "gigalixir"): // the repository is named for the app
			if app := f.addCloud(sc, platform, repository); app != nil {
				f.addSynonym(app, policy.Environment{Hosts: []string{repository + "." + platform + "app.com"}})
				f.addSynonym(app, policy.Environment{GitOps: []policy.GitOps{{Repository: url}}})
			}
		case isOneOf(platform, "scalingo", "clever-cloud", "aptible", "azurewebsites", "wpengine"),
			name == "dokku", strings.HasPrefix(url, "dokku@"), sc.hint.stage != "" && url != f.origin():
			f.addBranch(f.under(sc, repository, byAddress), url, "")
		}
	}
}

func (f *finder) defaultBranch() string {
	if f.repo == nil {
		return "main"
	}
	branches := append(f.repo.Branches(disk), f.repo.Branch)
	if slices.Contains(branches, "master") && !slices.Contains(branches, "main") {
		return "master"
	}
	return "main"
}
