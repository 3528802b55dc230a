package platform

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var convexRows = []engine.Program{
	{
		Names:      "convex",
		Capability: policy.CapDatabase,
		Grammar: flags.Grammar{
			Valued:   "--cmd --table --path --env-file --url --admin-key --deployment --deployment-name --preview-name --preview-create",
			Switches: "--replace --replace-all --append --push --once",
		},
		DryRun: "--dry-run",
		Target: []engine.Source{{Find: convexDeployment}},
		Verbs: engine.Verbs{
			Offline: "., codegen|login|logout|docs|init|typecheck|update|help|ai-files|mcp|network-test",
			Read:    "logs|data|export|dashboard|function-spec|insights, env list|get",
			Write:   "deploy|dev|import",
			Unknown: "run",
			Destroy: "import --replace|--replace-all",
		},
		Examples: `
		write npx convex deploy
		elsewhere npx convex deploy --preview-create cart
		destroy npx convex import --prod --replace --table carts carts.jsonl
		elsewhere npx convex import --replace --table carts carts.jsonl`,
	},
}

// convexDeployment is the developer's own, unless a flag or a deploy key says otherwise. Only deploy goes to production unasked.
func convexDeployment(c *engine.Call) []engine.Target {
	c.Load(c.All("--env-file")...)
	c.LoadNearest(".env.local", ".env")
	if url := engine.First(c.Flag("--url"), c.Variable("CONVEX_SELF_HOSTED_URL")); url.Text != "" {
		return c.Address(url, 0)
	}
	// A key reads kind:name|secret, and CONVEX_DEPLOYMENT kind:name.
	key := c.Variable("CONVEX_DEPLOY_KEY")
	chosen := engine.First(key, c.Variable("CONVEX_DEPLOYMENT"))
	kind, name, _ := strings.Cut(chosen.Text, ":")
	name, _, _ = strings.Cut(name, "|")
	switch named := c.Flag("--deployment --deployment-name"); {
	case named.Text == "prod" || named.Text == "" && c.Has("--prod"):
		return lookup.Production(c, "convex", engine.Found{})
	case named.Text != "":
		return append(c.Cloud("convex", named), c.Stage(named)...)
	case kind == "prod":
		return lookup.Production(c, "convex", chosen.With(name))
	case c.Operand(0) == "deploy" && !c.Has("--preview-name --preview-create") && (key.Text == "" || kind == "project"):
		return lookup.Production(c, "convex", engine.Found{})
	}
	c.StaysHere()
	return c.Cloud("convex", chosen.With(name))
}
