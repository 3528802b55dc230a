package engine

import (
	"relaybay/pkg/access"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/policy"
)

// homeVariable names relaybay's folder.
const homeVariable = "RELAYBAY_HOME"

// agentRow is the row of every coding agent. Which programs those are is the Host's to say.
var agentRow = Program{Names: "agent", Model: startAgent,
	Grammar: flags.Grammar{Letters: "cp", Switches: "--print --prompt", Valued: "--append-system-prompt --system-prompt"}}

// rowOf gives a command's row.
func (t *Trace) rowOf(name string, args []string) *Program {
	if t.clientStarted(name, args) != nil {
		return &agentRow
	}
	return t.program(name)
}

func (t *Trace) clientStarted(name string, args []string) *tamper.Client {
	if len(args) == 0 {
		return t.host.Clients.Started(name, "")
	}
	return t.host.Clients.Started(name, args[0])
}

// ChangesCredential reports whether the command runs a program under another credential than the agent's own.
func ChangesCredential(c *Call) bool { return c.changes(access.TokenVariable) }

func (c *Call) changes(variable string) bool {
	own, _ := c.on.host.Env(variable)
	return c.Env.Get(variable) != own
}

// startAgent follows one agent starting another, whose own calls the hook will judge, provided that it runs there.
func startAgent(c *Call) {
	client := c.on.clientStarted(c.Name, c.Argv[1:])
	launch := &tamper.Launch{
		Args:     client.Grammar.Parse(c.Argv[1:]),
		ReadFile: func(name string) string { return c.on.Open(c.Path(name)).Read() },
		Variable: func(name string) string {
			if !c.changes(name) {
				return ""
			}
			return c.Env.Get(name)
		},
	}
	switch how := client.Starts(launch); {
	case c.Away: // where no hook of this machine's follows it
		c.Reach(policy.Unknown, nil)
	case launch.RemovesOwn():
		c.Tamper("hook", "would remove relaybay from "+client.Title)
	case how != "":
		c.Tamper("hook", how)
	case c.changes(homeVariable), client.MovedBy(c.changes) && !c.findsHook(client):
		c.Tamper("hook", tamper.Unhooked)
	case ChangesCredential(c):
		c.Tamper("credential", "would run under another credential than this agent's")
	}
}

// findsHook reports whether the user's settings hold the hook where the command's variables would have a client look.
func (c *Call) findsHook(client *tamper.Client) bool {
	env := func(name string) (string, bool) {
		value := c.Env.Get(name)
		if value == "" && name == "HOME" { // a client then asks the system
			return c.on.host.Env(name)
		}
		return value, value != ""
	}
	for _, file := range (tamper.Clients{client}).UserSettings(env) {
		if text, _ := c.ReadFile(file); tamper.HoldsHook(text) {
			return true
		}
	}
	return false
}
