package runner

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/programs/app"
)

var denoRows = []engine.Program{
	{Names: "deno", Grammar: flags.Grammar{StopAt: 2}, Model: deno, Examples: `destroy deno test --env-file=.env.production`},
}

func deno(c *engine.Call) {
	if c.Has("--env-file --env") {
		c.Load(cmp.Or(c.Value("--env-file --env"), ".env"))
	}
	// A permission says where the program may connect, and not that it does.
	c.Parse(flags.Grammar{Switches: "--allow-net --allow-import --deny-net --deny-import"}, nil)
	switch c.Operand(0) {
	case "lint", "check", "fmt", "doc", "info", "types", "cache", "compile", "bundle", "coverage", "outdated", "install", "add", "remove":
		c.LocalEffect()
		c.TakesText()
	case "test":
		app.RunTests(c)
	case "eval":
		app.RunSource(c, c.Operand(1), "inline.js", nil)
	case "run":
		app.SourceFile(c, append([]string{c.Operand(1)}, c.From(2)...))
	case "task":
		c.Action = actionOf(c, c.Operands...)
		steps, isFound := recipe.Deno(c, c.Dir, c.Operand(1), c.From(2))
		runSteps(c, steps, isFound)
	default:
		if strings.Contains(c.Operand(0), ".") {
			app.SourceFile(c, c.Operands)
		}
	}
}
