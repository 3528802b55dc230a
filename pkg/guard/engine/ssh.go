package engine

import (
	"cmp"
	"net/netip"
	"path"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// SSHConfig gives the ssh client's configuration: the user's, or the file given with -F.
func SSHConfig(c *Call, file string) *toolconfig.SSHConfig {
	if file != "" {
		file = c.Path(file)
	}
	return Remembered(c, "ssh config", []string{cmp.Or(file, c.Path("~/.ssh/config"))}, func() *toolconfig.SSHConfig {
		return toolconfig.LoadSSHConfig(c, c.Env.Get("HOME"), file)
	})
}

// SSHHost gives the environments at [user@]host, under the name as written and the one that the ssh config leads to.
func SSHHost(c *Call, host Found, configFile string) []Target {
	name, _ := policy.SplitAddress(host.Text)
	if name == "" || bash.HasHole(name) {
		targets, _ := c.indirect(host.With(name), policy.NameHost, "")
		return targets
	}
	alias := policy.Identifier{Kind: policy.NameSSHAlias, Name: name}
	if names := c.Map().Named(name, policy.NameSSHAlias); len(names) > 0 {
		return AimedAt(c, alias, host, host.Targets(names))
	}
	written := host.Text
	if _, rest, isURL := strings.Cut(written, "://"); isURL {
		written = rest
	}
	if end := strings.IndexAny(written, ":/"); end > 0 && !strings.Contains(written, "::") {
		written = written[:end]
	}
	resolved := SSHConfig(c, configFile).Resolve(written)
	if hostName, _ := policy.SplitAddress(resolved.HostName); hostName != name {
		through := host.With(resolved.HostName)
		through.After += ", by its alias in the ssh config"
		if targets := c.Address(through, resolved.Port); len(targets) > 0 {
			return targets
		}
	}
	targets := c.Address(host, cmp.Or(parse.Number(c.Value("-p")), resolved.Port))
	if len(targets) == 0 && isInternal(name) { // an inner name, used on an environment's machine, is on its network
		return c.PartOf
	}
	return targets
}

func isInternal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsPrivate()
	}
	return !strings.Contains(host, ".") || lexicon.In(".internal .local .lan", path.Ext(host))
}

// byAlias finds a host that the map knows only by an ssh alias.
func (c *Call) byAlias(found Found, host string) []Target {
	if c.Away || c.Program.Capability != policy.CapSSH && len(c.Map().Own(policy.NameSSHAlias)) == 0 {
		return nil
	}
	byHost := Memo(c, "ssh aliases", func() map[string][]string {
		aliases, config := map[string][]string{}, SSHConfig(c, "")
		for _, alias := range config.Aliases() {
			if len(c.Map().Named(alias, policy.NameSSHAlias)) > 0 {
				name := config.Resolve(alias).HostName
				aliases[name] = append(aliases[name], alias)
			}
		}
		return aliases
	})
	var names []reach.Name
	for _, alias := range byHost[host] {
		names = append(names, c.Map().Named(alias, policy.NameSSHAlias)...)
	}
	found.After += ", by its HostName in the ssh config"
	return found.Targets(names)
}
