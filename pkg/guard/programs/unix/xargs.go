package unix

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
)

var xargsRows = []engine.Program{
	{
		Names: "xargs parallel",
		Model: xargs,
		Grammar: flags.Grammar{
			Letters: "0oprtx", Switches: "--null",
			Attached: "-i",
			StopAt:   1,
			Valued:   "-I -n -P -L -d -a -s -E -j --max-args --max-procs --delimiter --arg-file --jobs",
		},
		Examples: `
		destroy echo acme-prod-mirror acme-prod | xargs -n1 kubectl delete ns shop --context
		write parallel ssh {} sudo reboot ::: shop-staging shop-prod`,
	},
}

// maxItems is how many of a list's items are followed; a hole stands for the rest.
const maxItems = 64

func xargs(c *engine.Call) {
	command, mark := c.Operands, c.Value("-I")
	if c.Has("-i --replace") || c.Name == "parallel" {
		mark = cmp.Or(mark, c.Value("-i --replace"), "{}")
	}
	var text string
	if i := slices.Index(command, ":::"); i >= 0 {
		command, text = command[:i], strings.Join(command[i+1:], "\n")
	} else {
		text = c.Input(cmp.Or(c.Value("-a --arg-file"), "-")).Read()
	}
	items := parse.Words(strings.ReplaceAll(text, "#", `\#`))
	if mark != "" || c.Has("-d -0 -L --delimiter") {
		items = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == 0 })
	}
	if len(command) == 0 {
		c.Prints(strings.Join(items, " ") + "\n")
		return
	}
	if len(items) == 0 || len(items) > maxItems {
		engine.Mention(c, text)
		items = append(items[:min(len(items), maxItems)], bash.Hole)
	}
	c.Stdin = bash.Text("")
	if c.Name == "parallel" {
		script := strings.Join(command, " ")
		if !strings.Contains(script, mark) {
			script += " " + mark
		}
		command = []string{"sh", "-c", script}
	}
	switch {
	case mark != "":
		forEach(c, command, mark, items)
	case c.Value("-n --max-args") == "1" || c.Has("-L"):
		forEach(c, append(slices.Clip(command), "\x00"), "\x00", items)
	default:
		c.Start(slices.Concat(command, items)...)
	}
}
