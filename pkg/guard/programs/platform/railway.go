package platform

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var railwayRows = []engine.Program{
	{
		Names:      "railway",
		Capability: policy.CapDeploy,
		Model:      railway,
		Grammar:    flags.Grammar{Valued: "-e --environment -s --service -p --project"},
		Target:     []engine.Source{{Find: railwayTarget}},
		Verbs: engine.Verbs{
			Offline: "., login|logout|whoami|link|unlink|init|docs|help|environment|service",
			Read:    engine.UsualReads + ", " + "variables|domain|open",
			Write:   "up, variables --set, variables set",
			Unknown: "connect|ssh|shell",
			Destroy: "down, environment|variables delete",
		},
		Examples: `
		write railway up -e production
		destroy railway run --environment production npx prisma migrate reset`,
	},
}

const railwaySwitch = "railway environment"

func railwayTarget(c *engine.Call) []engine.Target {
	linked := toolconfig.ReadDocument(c, c.Path("~/.railway/config.json")).Get("projects", c.Dir)
	stage := engine.First(c.Flag("-e --environment"), c.Selected(railwaySwitch), c.Variable("RAILWAY_ENVIRONMENT"),
		engine.Found{Text: linked.Get("environmentName").Text(), After: ", the linked environment"})
	if c.Operand(0) == "environment" {
		stage = engine.First(c.Given(c.Operand(2)), stage)
	}
	if targets := append(c.Stage(stage), lookup.Resources(c, "railway", c.Words())...); len(targets) > 0 {
		return targets
	}
	link := engine.Found{After: ", the linked project"}
	return append(
		c.Cloud("railway", link.With(linked.Get("environment").Text())),
		c.Cloud("railway", link.With(linked.Get("project").Text()))...)
}

func railway(c *engine.Call) {
	switch verb := c.Operand(0); {
	case verb == "run" || verb == "local":
		lookup.RunWithVariables(c)
	case verb == "environment" && len(c.Operands) == 2:
		c.Select(railwaySwitch, c.Given(c.Operand(1)))
	case verb == "link":
		c.Select(railwaySwitch, c.Flag("-e --environment"))
	case verb == "variables":
		lookup.PrintVariables(c)
	default:
		c.ByTable()
	}
}
