package unix

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
)

var terminalRows = []engine.Program{
	{
		Names:   "tmux screen",
		Grammar: flags.Grammar{Valued: "-s -t -n -c -S -L -x -y -e", StopAt: 1},
		Model:   multiplexer,
		Examples: `
		destroy tmux new-session -d -s job 'kubectl --context acme-prod delete ns shop'`,
	},
	{
		Names:    "script",
		Grammar:  flags.Grammar{Valued: "-c --command"},
		Model:    recordedShell,
		Examples: `destroy script -c 'kubectl --context acme-prod delete ns shop' /dev/null`,
	},
}

func multiplexer(c *engine.Call) {
	if c.Name == "screen" {
		c.Start(c.Operands...)
		return
	}
	verb, rest := c.Operand(0), c.Parse(c.Program.Grammar, c.From(1))
	switch {
	case strings.HasPrefix(verb, "send"):
		var typed strings.Builder
		for _, key := range rest.Operands {
			if lexicon.In("Enter C-m C-c C-d C-u Escape", key) {
				key = "\n"
			}
			typed.WriteString(key)
		}
		c.Shell(typed.String())
	case !strings.HasPrefix(verb, "new") && !strings.HasPrefix(verb, "split"):
		if verb == "ls" || strings.HasPrefix(verb, "list") || verb == "capture-pane" {
			c.Offline()
		}
	case len(rest.Operands) > 1 && !strings.Contains(rest.Operands[0], " "):
		c.Start(rest.Operands...)
	default:
		c.Shell(rest.Operand(0))
	}
}

// recordedShell follows script(1), which on macOS takes its command after its file.
func recordedShell(c *engine.Call) {
	args := c.Parse(flags.Grammar{Valued: "-c --command -t", StopAt: 1}, c.Argv[1:])
	if len(args.Operands) > 1 && !strings.HasPrefix(args.Operand(1), "-") {
		c.Start(args.From(1)...)
		return
	}
	su(c)
}
