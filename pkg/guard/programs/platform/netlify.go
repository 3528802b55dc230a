package platform

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var netlifyRows = []engine.Program{
	{
		Names:      "netlify ntl netlify-cli",
		Capability: policy.CapDeploy,
		Model:      netlify,
		Grammar:    flags.Grammar{Valued: "-s --site --context -d --dir --alias -m --auth"},
		Target:     []engine.Source{{Find: netlifyTarget}},
		Verbs: engine.Verbs{Read: "status*|logs*|watch|open*|*:list|*:get|*:info|*:show|*:search, database|db status, database|db migrations pull, api list*|get*|show*|search*", Offline: "., dev|build|serve|link|unlink|login|logout|init|help|switch|clone|completion*|recipes*, " +
			"functions:build|functions:create|functions:serve|functions:invoke|sites:create, database|db init|reset, database|db migrations new|apply|reset"},
		Examples: `
		write netlify deploy --prod --dir dist
		elsewhere netlify deploy --dir dist`,
	},
}

func netlify(c *engine.Call) {
	if c.Operand(0) == "dev:exec" {
		lookup.RunWithVariables(c)
		return
	}
	c.ByTable()
	if c.Operand(0) == "env:list" {
		c.Out = lookup.VariablesOf(c, c.Targets())
	}
}

func netlifyTarget(c *engine.Call) []engine.Target {
	site := engine.First(c.Flag("-s --site"), c.Variable("NETLIFY_SITE_ID"), c.InFile(".netlify/state.json", "siteId"))
	switch context := c.Value("--context"); {
	case c.Has("--prod -p --prod-if-unlocked") || context == "production":
		return lookup.Production(c, "netlify", site)
	case c.Operand(0) == "deploy" || context != "":
		c.StaysHere() // a preview
		return nil
	}
	return append(c.Cloud("netlify", site), lookup.Resources(c, "netlify", c.Operands)...)
}
