package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

func flyApp(c *call) []target {
	app := engine.First(c.Flag("-a --app"), c.Variable("FLY_APP"))
	if lexicon.In("apps app", c.Operand(0)) && c.Operand(2) != "" || c.Operand(0) == "destroy" {
		app = c.Given(c.Operand(len(c.Operands) - 1))
	}
	if file := c.Value("-c --config"); app.Text == "" && file != "" {
		app = engine.FromFile(file, toolconfig.ReadDocument(c, c.Path(file)).Get("app").Text())
	} else if app.Text == "" {
		app = c.InFile("fly.toml", "app")
	}
	return c.Cloud("fly", app)
}

func fly(c *call) {
	switch script := c.Value("-C --command"); {
	case script != "" && lexicon.In("ssh console", c.Operand(0)):
		c.SetAction(c.Operands...)
		c.Remote(c.Targets()).Shell(script)
	default:
		c.ByTable()
		if local, _, _ := strings.Cut(c.Operand(1), ":"); c.Operand(0) == "proxy" {
			c.Tunnel(parse.Number(local), c.Targets())
		}
	}
}

// productionOf gives the production side of a site that also has previews:
// the linked site where the map lists it, and otherwise the stage of that name.
func productionOf(c *call, provider string, site found) []target {
	if targets := c.Cloud(provider, site); len(targets) > 0 {
		return targets
	}
	if targets := c.Stage(found{Text: "production"}); len(targets) > 0 {
		return targets
	}
	return c.Stage(found{Text: "prod"})
}

func vercelTarget(c *call) []target {
	c.Dir = c.Path(c.Value("--cwd"))
	site := engine.First(c.Variable("VERCEL_PROJECT_ID"), c.InFile(".vercel/project.json", "projectId"))
	stage := c.Value("--target --environment")
	switch verb := c.Operand(0); {
	case verb == "env" && c.Operand(1) == "run":
		stage = c.Value("-e --environment")
	case verb == "env" && stage == "":
		stage = c.Operand(min(len(c.Operands)-1, 3)) // env add NAME STAGE BRANCH
	case lexicon.In("remove rm project projects", verb):
		return append(resources(c, "vercel", c.Operands), engine.NamedInArgs(c, c.Operands)...)
	case verb == "alias" || verb == "domains":
		return engine.NamedInArgs(c, c.Operands)
	case lexicon.In("promote rollback", verb) || c.Has("--prod --production"):
		stage = "production"
	}
	if stage == "production" {
		return productionOf(c, "vercel", site)
	}
	return append(c.Stage(found{Text: stage}), engine.NamedInArgs(c, c.From(1))...)
}

func vercel(c *call) {
	if c.Operand(0) == "env" && c.Operand(1) == "run" {
		c.SetAction("env", "run")
		withVariablesOf(c, c.Targets()).Start(c.From(2)...)
		return
	}
	c.ByTable()
	if c.Operand(0) == "env" && c.Operand(1) == "pull" {
		c.Replace(c.Path(cmp.Or(c.Operand(2), ".env.local")), variablesOf(c, c.Targets()), false)
	}
}

func netlify(c *call) {
	if c.Operand(0) == "dev:exec" {
		runWithVariables(c)
		return
	}
	c.ByTable()
	if c.Operand(0) == "env:list" {
		c.Out = variablesOf(c, c.Targets())
	}
}

func netlifyTarget(c *call) []target {
	site := engine.First(c.Flag("-s --site"), c.Variable("NETLIFY_SITE_ID"), c.InFile(".netlify/state.json", "siteId"))
	switch context := c.Value("--context"); {
	case c.Has("--prod -p --prod-if-unlocked") || context == "production":
		return productionOf(c, "netlify", site)
	case c.Operand(0) == "deploy" || context != "":
		return nil
	}
	return append(c.Cloud("netlify", site), resources(c, "netlify", c.Operands)...)
}

const railwaySwitch = "railway environment"

func railwayTarget(c *call) []target {
	linked := toolconfig.ReadDocument(c, c.Path("~/.railway/config.json")).Get("projects", c.Dir)
	stage := engine.First(c.Flag("-e --environment"), c.Selected(railwaySwitch), c.Variable("RAILWAY_ENVIRONMENT"),
		found{Text: linked.Get("environmentName").Text(), After: ", the linked environment"})
	if c.Operand(0) == "environment" {
		stage = engine.First(c.Given(c.Operand(2)), stage)
	}
	if targets := append(c.Stage(stage), resources(c, "railway", c.Words())...); len(targets) > 0 {
		return targets
	}
	link := found{After: ", the linked project"}
	return append(
		c.Cloud("railway", link.With(linked.Get("environment").Text())),
		c.Cloud("railway", link.With(linked.Get("project").Text()))...)
}

func railway(c *call) {
	switch verb := c.Operand(0); {
	case verb == "run" || verb == "local":
		runWithVariables(c)
	case verb == "environment" && len(c.Operands) == 2:
		c.Select(railwaySwitch, c.Given(c.Operand(1)))
	case verb == "link":
		c.Select(railwaySwitch, c.Flag("-e --environment"))
	case verb == "variables":
		printVariables(c)
	default:
		c.ByTable()
	}
}
