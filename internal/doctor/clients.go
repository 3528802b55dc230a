package doctor

import (
	"context"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// clientExam is the part of an exam that looks at one coding agent.
type clientExam struct {
	*exam
	adapter    adapters.Adapter
	inspection *client.Inspection
}

func (e *exam) checkClients(ctx context.Context) {
	if e.Caller != "" {
		e.checkCaller()
		return
	}
	for _, adapter := range adapters.Present(e.machine) {
		c := &clientExam{e, adapter, adapter.Inspect(e.machine)}
		c.checkSettings()
		c.checkHook(ctx)
		c.checkServer(ctx)
		c.checkLastCall()
	}
	e.checkOtherServers()
}

// checkCaller looks for gaps in the entry of a hook that is running. Where none is found, it comes from settings
// that cannot be seen from here, such as those on the client's command line.
func (e *exam) checkCaller() {
	named, _ := adapters.Named(e.Caller) // the hook gives an adapter's own name
	for _, adapter := range named {
		if c := (&clientExam{e, adapter, adapter.Inspect(e.machine)}); c.inspection.Hook != nil {
			c.checkSettings()
		}
	}
}

func (c *clientExam) checkSettings() {
	for _, fault := range c.inspection.Faults {
		status := Warning
		if fault.Off {
			status = Failed
		}
		c.add(c.adapter.Name(), status, fault.Fix, "%s", fault.Detail)
	}
}

func (c *clientExam) checkLastCall() {
	title, last := adapters.Title(c.adapter), c.Home.LastCall(c.adapter.Name())
	if last.IsZero() {
		c.add(c.adapter.Name(), Note, "start a new "+title+" session, then run `relaybay doctor` again", "%s has not called the hook yet", title)
		return
	}
	c.add(c.adapter.Name(), OK, "", "%s last called the hook at %s", title, last.Local().Format(timeLayout))
}

func (e *exam) checkOtherServers() {
	var loose []string
	for _, server := range adapters.Servers(e.machine) {
		isTied := slices.ContainsFunc(e.snap.Names(policy.ServerKey(server.Name)), func(n snapshot.Name) bool { return n.Kind == policy.NameServer })
		if !isTied && !strings.EqualFold(server.Name, client.ServerName) {
			loose = append(loose, server.Name)
		}
	}
	if len(loose) > 0 && !e.snap.Empty {
		e.add("other servers", Note, `if one always reaches an environment, list it there: mcp = [{ server = "`+loose[0]+`" }]`,
			"MCP servers tied to no environment are judged by their arguments alone: %s", strings.Join(loose, ", "))
	}
}
