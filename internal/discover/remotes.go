package discover

import (
	"path"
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
		sc := f.under(scope{source: "git remote " + name, usual: pushDeploys}, name, bySetting)
		switch {
		case isOneOf(platform, "heroku", "gigalixir"): // the repository is named for the app
			if app := f.addCloud(sc, platform, repository); app != nil {
				f.addSynonym(app, policy.Environment{Hosts: []string{repository + "." + platform + "app.com"}})
				f.addSynonym(app, policy.Environment{GitOps: []policy.GitOps{{Repository: url}}})
			}
		case isOneOf(platform, "scalingo", "clever-cloud", "aptible", "azurewebsites", "wpengine"),
			name == "dokku", strings.HasPrefix(url, "dokku@"), sc.hint.stage != "" && url != f.origin():
			f.addBranch(f.under(sc, repository, byAddress), url, "")
			if strings.HasPrefix(url, "dokku@") {
				f.addCloud(sc, "dokku", repository)
				f.addSSH(f.under(sc, repository, bySetting), host)
			}
		}
	}
}

func (f *finder) defaultBranch() string {
	if f.repo == nil {
		return "main"
	}
	return f.repo.DefaultBranch(disk)
}

// isOwnRepository reports whether a remote has the project's owner, or shares its name.
func (f *finder) isOwnRepository(remote string) bool {
	name := policy.RepositoryName(remote)
	return path.Dir(name) == path.Dir(policy.RepositoryName(f.origin())) || f.names.sharedWord(name) != ""
}

// addNamesake notes the site that a repository such as acme/shop.example is named for.
func (f *finder) addNamesake() {
	name := path.Base(policy.RepositoryName(f.origin()))
	if isOneOf(path.Ext(name), ".com", ".org", ".dev", ".io", ".app", ".co", ".me", ".be", ".de", ".nl", ".fr", ".uk", ".gov", ".edu") {
		f.addServedSite(scope{source: "the repository's name"}, name)
	}
}
