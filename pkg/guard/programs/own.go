package programs

import (
	"relaybay/pkg/access"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/tamper"
)

var guardRows = []engine.Program{
	{
		Names:   "relaybay",
		Model:   relaybay,
		Grammar: flags.Grammar{Valued: "--project --limit --workspace --listen --for --capability --scope"},
		Examples: `
		tamper sudo relaybay unlock production --for 5m
		tamper relaybay ui --no-open
		tamper relaybay journal prune --before 2020-01-01
		tamper relaybay agent stop reviewer
		elsewhere relaybay policy set --help
		elsewhere relaybay inbox show 3`,
	},
	{Names: "relaybay-mcp relaybay-hook", Model: ownServer, Local: true, Examples: `tamper RELAYBAY_TOKEN=other relaybay-mcp`},
}

func relaybay(c *engine.Call) {
	use := tamper.CommandUse(c.Operands, c.Has("--dry-run"))
	own, _ := engine.Inherits(c, access.TokenVariable)
	c.SetAction(c.Operand(0))
	c.TakesText()
	switch {
	case engine.ChangesCredential(c):
		c.Tamper("credential", "would run under another credential than this agent's")
	case use == tamper.Looks || c.Has("-h --help"):
		c.Offline()
	case use == tamper.Changes:
		c.Tamper("command", "would change what agents may do, or sign in")
	case access.HolderOf(own).Agent == 0:
		c.Tamper("command", "would act on agents with the owner's rights, not this agent's")
	}
}

func ownServer(c *engine.Call) {
	if engine.ChangesCredential(c) {
		c.Tamper("credential", "would run under another credential than this agent's")
	}
}
