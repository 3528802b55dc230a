package engine

import (
	"maps"
	"path"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

// Start reports another program that this one starts, and passes on what it prints.
func (c *Call) Start(args ...string) {
	if len(args) > 0 {
		c.account.reported, c.account.started = true, true
	}
	c.Out = c.Process().Exec(args...)
	c.account.printed = append(c.account.printed, c.Out)
}

// Shell reports a script that this program hands to a shell, and passes on what it prints.
func (c *Call) Shell(script string, args ...string) {
	c.account.reported, c.account.started = true, true
	c.touch(policy.Read, nil)
	c.Out = c.Process().Script(script, args...)
	c.account.printed = append(c.account.printed, c.Out)
}

// Step gives the call one named step further along its route.
func (c *Call) Step(name string) *Call {
	next := *c
	next.process = c.process.Through(name)
	return &next
}

// Remote gives the call as it goes on in a remote machine that is part of targets. Getting there is a read.
func (c *Call) Remote(targets []Target) *Call {
	targets = c.withinShared(targets)
	if len(targets) == 0 && c.actsOnUnmappedPlace() {
		if targets = c.intendedStage(); len(targets) == 0 {
			targets = c.stageOfPlainDeploy()
		}
	}
	c.Reach(policy.Read, targets)
	if len(targets) == 0 && c.Program.Capability != policy.CapSSH { // a pod that is reached from a live machine is live
		targets = c.PartOf
	}
	there := &machine{Trace: c.on.Trace, away: true, remote: true, partOf: targets, capability: c.Program.Capability}
	if len(targets) > 0 { // a later login finds what an earlier one has left
		there.written = Memo(c, "files on\x00"+targets[0].Project+" "+targets[0].Environment+" "+string(there.capability),
			func() map[string]*written { return map[string]*written{} })
	}
	return c.in(there)
}

// Container gives the call as it goes on in a container on targets, or with none on the present machine.
func (c *Call) Container(targets []Target) *Call {
	if len(targets) > 0 {
		return c.Remote(targets)
	}
	return c.in(&machine{
		Trace: c.on.Trace, away: true, remote: c.on.remote, partOf: c.PartOf, capability: c.on.capability, tentative: c.on.tentative,
	})
}

func (c *Call) in(m *machine) *Call {
	there := c.Step(c.Action)
	there.on, there.Away, there.PartOf = m, m.away, m.partOf
	there.Dir = "/"
	there.Env = (*bash.Env)(nil).With(bash.Value{Name: "HOME", Text: "/root", Origin: bash.Origin{Kind: bash.Inherited}})
	return there
}

// Mount shows a folder of the machine that from runs on at a path of the container that inside runs in.
func Mount(from *Call, outside string, inside *Call, at string) {
	inside.on.mounts = append(inside.on.mounts, mount{path.Clean(at), from.Path(outside), from.on})
}

// WithOwnSelections follows a part of a call whose selections do not outlast it.
func WithOwnSelections(c *Call, follow func()) {
	before := maps.Clone(c.on.selections)
	follow()
	c.on.selections = before
}

// Capture follows a part of a call, and gives what it touches instead of reporting that.
func Capture(c *Call, follow func()) []Touch {
	t := c.on.Trace
	before, seen := t.Touches, t.seen
	t.Touches, t.seen = nil, nil
	defer func() { t.Touches, t.seen = before, seen }()
	follow()
	return t.Touches
}
