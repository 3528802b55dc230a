package engine

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// Resolve gives the environments that a value in a target position names.
func (c *Call) Resolve(as policy.NameKind, provider string, found Found) []Target {
	if targets, settled := c.indirect(found, as, provider); settled {
		return targets
	}
	var names []reach.Name
	switch as {
	case policy.NameCloud:
		names = c.Map().Cloud(provider, found.Text)
	case policy.NameStage:
		found.Before = cmp.Or(found.Before, "would run on ") + "the stage "
		names = c.Map().Stage(found.Text)
	case policy.NamePath:
		return Found{Before: "works in "}.Targets(c.Map().Path(c.Path(found.Text)))
	case policy.NameSSHAlias:
		return SSHHost(c, found, "")
	case policy.NameHost:
		var targets []Target
		for address := range strings.SplitSeq(found.Text, ",") {
			targets = append(targets, c.Address(found.With(address), 0)...)
		}
		return targets
	default:
		names = c.Map().Named(found.Text, as)
	}
	return AimedAt(c, policy.Identifier{Kind: as, Name: found.Text, Part: provider}, found, found.Targets(names))
}

// Stage gives the environments that a stage's name selects.
func (c *Call) Stage(found Found) []Target { return c.Resolve(policy.NameStage, "", found) }

// Cloud gives the environments that have an id at a provider.
func (c *Call) Cloud(provider string, found Found) []Target {
	return c.Resolve(policy.NameCloud, provider, found)
}

// indirect settles a value that is not a name itself: nothing, a listed variable, or text that cannot be told.
func (c *Call) indirect(found Found, kind policy.NameKind, provider string) (targets []Target, settled bool) {
	if found.Text == "" {
		return nil, true
	}
	if targets := StandsFor(c, found); len(targets) > 0 {
		return targets, true
	}
	if bash.HasHole(found.Text) {
		// worker$n.prod.example is under a wildcard whatever $n is.
		host, _ := policy.SplitAddress(found.Text)
		if names := c.Map().Host(strings.ReplaceAll(host, bash.Hole, "x"), 0); len(names) > 0 {
			return found.Targets(names), true
		}
		return Unresolved(c, kind, provider), true
	}
	return nil, false
}

// Address gives the environments at a URL, a host:port or a host. Port is used where none is written.
func (c *Call) Address(found Found, port int) []Target {
	host, written := policy.SplitAddress(found.Text)
	if bash.IsStandIn(found.Text) || bash.HasHole(host) {
		targets, _ := c.indirect(found, policy.NameHost, "")
		return targets
	}
	port = cmp.Or(written, port)
	return AimedAt(c, policy.Identifier{Kind: policy.NameHost, Name: host, Port: port}, found, c.atHost(found, host, port))
}

func (c *Call) atHost(found Found, host string, port int) []Target {
	switch {
	case host == "", host == policy.Loopback && c.on.remote:
		return nil
	case host == policy.Loopback && c.on.tunnels[port] != nil:
		return c.on.tunnels[port]
	}
	if names := c.Map().Host(host, port); len(names) > 0 || host == policy.Loopback {
		if len(names) > 0 && names[0].Kind == policy.NameForward {
			found.After += ", the listed port forward"
		}
		return found.Targets(names)
	}
	return c.byAlias(found, host)
}

// OnceForLoopback settles a question about a variable that holds an address on this machine, once for all the packages
// of a monorepo. Only the project's map, a tunnel or being on another machine changes where such an address leads.
func OnceForLoopback(c *Call, value bash.Value, settle func() bool) bool {
	if len(c.on.tunnels) > 0 || c.Away {
		return settle()
	}
	type question struct {
		index      *reach.Index
		name, text string
	}
	answers, asked := Memo(c, "loopback", func() map[question]bool { return map[question]bool{} }), question{c.Map(), value.Name, value.Text}
	answer, isKnown := answers[asked]
	if !isKnown {
		answer = settle()
		answers[asked] = answer
	}
	return answer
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

// withinShared settles a cloud account, a cluster or a machine that several environments share: a stage or a resource picks some of them,
// and the name of some other stage than live leaves live out.
func (c *Call) withinShared(targets []Target) []Target {
	if len(targets) < 2 {
		return targets
	}
	sharers := map[string][]string{} // by project and name
	for _, t := range targets {
		isShareable := t.Kind == policy.NameCloud || t.Capability == policy.CapSSH || t.Capability == policy.CapKubectl && t.Part == ""
		if id := t.Project + " " + t.Name.Name; isShareable && !slices.Contains(sharers[id], t.Environment) {
			sharers[id] = append(sharers[id], t.Environment)
		}
	}
	shared := func(t Target) bool { return t.Kind != policy.NameStage && len(sharers[t.Project+" "+t.Name.Name]) > 1 }
	if !slices.ContainsFunc(targets, shared) {
		return targets
	}
	picked := map[string]bool{} // by project, and by project and environment
	for _, t := range targets {
		if !shared(t) {
			picked[t.Project], picked[t.Project+" "+t.Environment] = true, true
		}
	}
	// A database in a shared account, such as Firestore, is as a rule the only one.
	isOther := c.Program.Capability != policy.CapDatabase && c.isKnown() && NamesOtherStage(c)
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool {
		if picked[t.Project] {
			return shared(t) && !picked[t.Project+" "+t.Environment]
		}
		return shared(t) && isOther && c.on.snap.IsLive(t.Name)
	})
}
