package engine

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Resolve gives the environments that a value in a target position names.
func (c *Call) Resolve(as policy.NameKind, provider string, found Found) []Target {
	if targets, settled := c.Indirect(found); settled {
		return targets
	}
	switch as {
	case policy.NameCloud:
		return found.Targets(c.Atlas().Cloud(provider, found.Text))
	case policy.NameStage:
		found.Before = cmp.Or(found.Before, "would run on ") + "the stage "
		return found.Targets(c.Atlas().Stage(found.Text))
	case policy.NamePath:
		return Found{Before: "works in "}.Targets(c.Atlas().Path(c.Path(found.Text)))
	case policy.NameHost:
		var targets []Target
		for address := range strings.SplitSeq(found.Text, ",") {
			targets = append(targets, c.Address(found.With(address), 0)...)
		}
		return targets
	default:
		return found.Targets(c.Atlas().Named(found.Text, as))
	}
}

// Stage gives the environments that a stage's name selects.
func (c *Call) Stage(found Found) []Target { return c.Resolve(policy.NameStage, "", found) }

// Cloud gives the environments that have an id at a provider.
func (c *Call) Cloud(provider string, found Found) []Target {
	return c.Resolve(policy.NameCloud, provider, found)
}

// Indirect settles a value that is not a name itself: nothing, a listed variable, or text that cannot be told.
func (c *Call) Indirect(found Found) (targets []Target, settled bool) {
	if found.Text == "" {
		return nil, true
	}
	if targets := c.Listed(found); len(targets) > 0 {
		return targets, true
	}
	if bash.HasHole(found.Text) {
		// worker$n.prod.example is under a wildcard whatever $n is.
		host, _ := policy.SplitAddress(found.Text)
		if names := c.Atlas().Host(strings.ReplaceAll(host, bash.Hole, "x"), 0); len(names) > 0 {
			return found.Targets(names), true
		}
		return Found{Before: "has a target that cannot be told, and may be "}.Targets(c.sighted()), true
	}
	return nil, false
}

// Address gives the environments at a URL, a host:port or a host. Port is used where none is written.
func (c *Call) Address(found Found, port int) []Target {
	host, written := policy.SplitAddress(found.Text)
	if IsStandIn(found.Text) || bash.HasHole(host) {
		targets, _ := c.Indirect(found)
		return targets
	}
	port = cmp.Or(written, port)
	switch {
	case host == "", host == policy.Loopback && c.remote:
		return nil
	case host == policy.Loopback && c.tunnels[port] != nil:
		return c.tunnels[port]
	}
	if names := c.Atlas().Host(host, port); len(names) > 0 || host == policy.Loopback {
		if len(names) > 0 && names[0].Kind == policy.NameForward {
			found.After += ", the listed port forward"
		}
		return found.Targets(names)
	}
	return c.otherNames(found, host)
}

// otherNames finds a host that the map knows only by an ssh alias.
func (c *Call) otherNames(found Found, host string) []Target {
	if c.Away || c.Program.Capability != policy.CapSSH && len(c.Atlas().Own(policy.NameSSHAlias)) == 0 {
		return nil
	}
	byHost := Memo(c.Trace, "ssh aliases", func() map[string][]string {
		aliases, config := map[string][]string{}, c.SSHConfig("")
		for _, alias := range config.Aliases() {
			if len(c.Atlas().Named(alias, policy.NameSSHAlias)) > 0 {
				name := config.Resolve(alias).HostName
				aliases[name] = append(aliases[name], alias)
			}
		}
		return aliases
	})
	var names []reach.Name
	for _, alias := range byHost[host] {
		names = append(names, c.Atlas().Named(alias, policy.NameSSHAlias)...)
	}
	found.After += ", by its HostName in the ssh config"
	return found.Targets(names)
}

// SSHConfig gives the ssh client's configuration: the user's, or the file given with -F.
func (c *Call) SSHConfig(file string) *toolconfig.SSHConfig {
	return Remembered(c.Place, "ssh config", []string{cmp.Or(file, c.Path("~/.ssh/config"))}, func() *toolconfig.SSHConfig {
		return toolconfig.LoadSSHConfig(c.Place, c.Env.Get("HOME"), file)
	})
}

// Narrow picks among targets that share a host or cluster, by database or namespace.
func Narrow(targets []Target, part string) []Target {
	if len(targets) < 2 || bash.HasHole(part) {
		return targets
	}
	names := make([]reach.Name, len(targets))
	for i, target := range targets {
		names[i] = target.Name
	}
	names = reach.Narrow(names, part)
	return slices.DeleteFunc(slices.Clone(targets), func(target Target) bool { return !slices.Contains(names, target.Name) })
}

// withinAccount settles a cloud account that several environments share, where a stage or a resource picks some of them.
func withinAccount(targets []Target) []Target {
	if len(targets) < 3 {
		return targets
	}
	sharers := map[string][]string{} // by project and id
	for _, t := range targets {
		if id := t.Project + " " + t.Name.Name; t.Kind == policy.NameCloud && !slices.Contains(sharers[id], t.Environment) {
			sharers[id] = append(sharers[id], t.Environment)
		}
	}
	shared := func(t Target) bool { return t.Kind == policy.NameCloud && len(sharers[t.Project+" "+t.Name.Name]) > 1 }
	picked := map[string]bool{} // by project and environment
	for _, t := range targets {
		if !shared(t) {
			picked[t.Project+" "+t.Environment] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool {
		isPicked := func(environment string) bool { return picked[t.Project+" "+environment] }
		return shared(t) && !isPicked(t.Environment) && slices.ContainsFunc(sharers[t.Project+" "+t.Name.Name], isPicked)
	})
}

// Tunnel notes that a local port leads to targets for the rest of the command.
func (c *Call) Tunnel(port int, targets []Target) {
	if len(targets) > 0 && !c.remote {
		targets = slices.Clone(targets)
		for i := range targets {
			targets[i].How = "would run on " + targets[i].Name.Name + ", through the tunnel that " + c.Name + " opens"
		}
		remember(&c.tunnels, port, targets)
	}
}

// Handed gives the environments whose identifiers stand as whole tokens in a value.
func (c *Call) Handed(found Found) []Target {
	_, value, _ := strings.Cut(found.Text, "=")
	if targets := append(c.Listed(found), c.Listed(found.With(value))...); len(targets) > 0 {
		return targets
	}
	found.Before = cmp.Or(found.Before, "is handed ")
	targets := found.Targets(c.Atlas().Scan(found.Text))
	for word := range strings.FieldsSeq(found.Text) {
		if len(c.tunnels) == 0 {
			break
		}
		if host, port := policy.SplitAddress(word); host == policy.Loopback && !c.remote {
			targets = append(targets, c.tunnels[port]...)
		}
	}
	return targets
}
