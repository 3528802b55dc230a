package platform

import (
	"cmp"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var vercelRows = []engine.Program{
	{
		Names:      "vercel vc",
		Capability: policy.CapDeploy,
		Model:      vercel,
		Grammar:    flags.Grammar{Valued: "--target --environment -t --token -S --scope --cwd -e --env -b --build-env -m --meta"},
		Target:     []engine.Source{{Find: vercelTarget}},
		Verbs: engine.Verbs{
			Offline: "dev|build|link|login|logout|whoami|init|help|teams|switch",
			Read:    engine.UsualReads + ", " + "pull, env pull",
			Write:   "., deploy|alias, ./*|/*|dist|out",
		},
		Examples: `
		destroy vercel env rm API_KEY production
		write vercel promote shop-abc123.vercel.app
		elsewhere vercel build --prod`,
	},
}

// productionOf gives the production side of a site that also has previews:
// the linked site where the map lists it, and otherwise the stage of that name.
func productionOf(c *engine.Call, provider string, site engine.Found) []engine.Target {
	if targets := c.Cloud(provider, site); len(targets) > 0 {
		return targets
	}
	if targets := c.Stage(engine.Found{Text: "production"}); len(targets) > 0 {
		return targets
	}
	return c.Stage(engine.Found{Text: "prod"})
}

func vercelTarget(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("--cwd"))
	site := engine.First(c.Variable("VERCEL_PROJECT_ID"), c.InFile(".vercel/project.json", "projectId"))
	stage := c.Value("--target --environment")
	switch verb := c.Operand(0); {
	case verb == "env" && c.Operand(1) == "run":
		stage = c.Value("-e --environment")
	case verb == "env" && stage == "":
		stage = c.Operand(min(len(c.Operands)-1, 3)) // env add NAME STAGE BRANCH
	case lexicon.In("remove rm project projects", verb):
		return append(lookup.Resources(c, "vercel", c.Operands), engine.NamedInArgs(c, c.Operands)...)
	case verb == "alias" || verb == "domains":
		return engine.NamedInArgs(c, c.Operands)
	case lexicon.In("promote rollback", verb) || c.Has("--prod --production"):
		stage = "production"
	}
	if stage == "production" {
		return productionOf(c, "vercel", site)
	}
	return append(c.Stage(engine.Found{Text: stage}), engine.NamedInArgs(c, c.From(1))...)
}

func vercel(c *engine.Call) {
	if c.Operand(0) == "env" && c.Operand(1) == "run" {
		c.SetAction("env", "run")
		lookup.WithVariablesOf(c, c.Targets()).Start(c.From(2)...)
		return
	}
	c.ByTable()
	if c.Operand(0) == "env" && c.Operand(1) == "pull" {
		c.Replace(c.Path(cmp.Or(c.Operand(2), ".env.local")), lookup.VariablesOf(c, c.Targets()), false)
	}
}
