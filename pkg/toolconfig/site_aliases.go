package toolconfig

import (
	"cmp"
	"regexp"
	"strings"
)

// SiteAlias is one copy of a site, as WP-CLI or Drush is told to reach it.
type SiteAlias struct {
	// Name has no @. Login is [user@]host, and empty for a copy on this machine.
	Name, Login, URL string
	// Members are the aliases that a group stands for.
	Members []string
}

// WPAliases gives the aliases in a wp-cli.yml. The settings that hold without an alias have no name.
func WPAliases(text string) []SiteAlias {
	// WP-CLI's own parser takes a bare @, which YAML forbids.
	text = regexp.MustCompile(`(?m)^(\s*(?:- +)?)(@[\w.-]+)`).ReplaceAllString(text, `$1"$2"`)
	config := ParseDocument("wp-cli.yml", text)
	aliases := []SiteAlias{{Login: WPLogin(config.Get("ssh").Text())}}
	for key, entry := range config.Entries() {
		if name, isAlias := strings.CutPrefix(key, "@"); isAlias {
			aliases = append(aliases, SiteAlias{
				Name: name, Login: WPLogin(entry.Get("ssh").Text()), URL: cmp.Or(entry.Get("url").Text(), entry.Get("http").Text()), Members: entry.Texts(),
			})
		}
	}
	return aliases
}

// WPLogin gives the [user@]host in WP-CLI's [scheme:][user@]host[:port][path], or "" for a container or a virtual machine.
func WPLogin(ssh string) string {
	if strings.HasPrefix(ssh, "docker") && strings.Contains(ssh, ":") || strings.HasPrefix(ssh, "vagrant:") {
		return ""
	}
	ssh = strings.TrimPrefix(ssh, "ssh:")
	return ssh[:strings.IndexAny(ssh+"/", ":/~")]
}

// DrushAliases gives the environments in a NAME.site.yml. A value from a variable that is not set is left out.
func DrushAliases(text string, getenv Getenv) (aliases []SiteAlias) {
	value := func(setting Document) string {
		if name, isVariable := strings.CutPrefix(setting.Text(), "${env."); isVariable {
			return getenv(strings.TrimSuffix(name, "}"))
		}
		return setting.Text()
	}
	for name, entry := range ParseDocument("self.site.yml", text).Entries() {
		alias := SiteAlias{Name: name, Login: value(entry.Get("host")), URL: value(entry.Get("uri"))}
		if user := value(entry.Get("user")); user != "" && alias.Login != "" {
			alias.Login = user + "@" + alias.Login
		}
		aliases = append(aliases, alias)
	}
	return aliases
}
