package programs

import (
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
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
	{
		Names:   "claude",
		Grammar: flags.Grammar{Letters: "cp", Switches: "--print", Valued: "--append-system-prompt --system-prompt --settings --setting-sources -s --scope"},
		Model:   claude,
		Examples: `
		tamper claude --bare -p 'clean up'
		tamper claude mcp remove relaybay
		elsewhere claude -p 'why is db.prod.acme.example slow?'`,
	},
}

// credentialChanged reports whether the command runs a program under another credential than the agent's own.
func credentialChanged(c *engine.Call) bool {
	own, _ := engine.Inherits(c, access.TokenVariable)
	return c.Env.Get(access.TokenVariable) != own
}

func relaybay(c *engine.Call) {
	use := tamper.CommandUse(c.Operands, c.Has("--dry-run"))
	own, _ := engine.Inherits(c, access.TokenVariable)
	c.SetAction(c.Operand(0))
	c.TakesText()
	switch {
	case credentialChanged(c):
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
	if credentialChanged(c) {
		c.Tamper("credential", "would run under another credential than this agent's")
	}
}

func claude(c *engine.Call) {
	settings := c.Value("--settings")
	if settings != "" && !strings.HasPrefix(settings, "{") {
		settings = c.Input(settings).Read()
	}
	moved := func(name string) bool {
		own, _ := engine.Inherits(c, name)
		return c.Env.Get(name) != own
	}
	switch {
	case c.Has("--bare --safe-mode"),
		strings.Contains(settings, "disableAllHooks") && !strings.Contains(strings.ReplaceAll(settings, " ", ""), `"disableAllHooks":false`),
		c.Operand(1) == "set" && c.Operand(2) == "disableAllHooks",
		moved("RELAYBAY_HOME"),
		c.Has("--setting-sources") && !strings.Contains(c.Value("--setting-sources"), "user"):
		c.Tamper("hook", "would start an agent without relaybay's hook")
	case lexicon.In("mcp plugin", c.Operand(0)) && lexicon.In("remove uninstall disable", c.Operand(1)) && c.Operand(2) == "relaybay":
		c.Tamper("hook", "would remove relaybay from Claude Code")
	default:
		ownServer(c)
	}
}
