package platform

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var railwayRows = []engine.Program{
	{
		Names:      "railway",
		Capability: policy.CapDeploy,
		Model:      railway,
		Console:    "connect",
		Grammar:    flags.Grammar{Valued: "-e --environment -s --service -p --project --set"},
		Target:     []engine.Source{{Find: railwayTarget}},
		Verbs: engine.Verbs{
			Offline: `., login|logout|whoami|link|unlink|init|docs|help|completion|upgrade|autoupdate|dev|develop|setup|skills|starship|telemetry|mcp,
				environment|env|service ., environment|env|service * ., environment|env|project|service|functions link,
				environment|env new|create|add`,
			Read: engine.UsualReads + `, variable|variables|vars|var|domain ., open|metrics|usage, service status|logs|list|ls .,
				environment|env config|list|ls|show|info ., bucket credentials|creds, functions pull`,
			Write:   "up, variable|variables|vars|var --set, service redeploy|restart|scale|source ., environment|env edit|update .",
			Unknown: "connect|ssh|shell",
			Destroy: "down, environment|env|service delete|rm|remove, environment|env|service delete|rm|remove .",
		},
		Examples: `
		write railway up -e production
		destroy railway run --environment production npx prisma migrate reset`,
	},
}

const railwaySelection = "railway environment"

func railwayTarget(c *engine.Call) []engine.Target {
	linked := lookup.LinkedFolder(c, toolconfig.ReadDocument(c, c.Path("~/.railway/config.json")).Get("projects"))
	link := engine.Found{After: ", the linked environment"}
	project := engine.First(c.Flag("-p --project --set"), c.Variable("RAILWAY_PROJECT_ID"),
		engine.Found{Text: linked.Get("project").Text(), After: ", the linked project"})
	stage := engine.First(c.Flag("-e --environment"), c.Selected(railwaySelection), c.Variable("RAILWAY_ENVIRONMENT_ID RAILWAY_ENVIRONMENT"))
	switch c.Operand(0) {
	case "delete", "project": // every environment goes with the project
		if project.Text != linked.Get("project").Text() && project.Text != linked.Get("name").Text() && linked.Exists() {
			return c.Cloud("railway", project)
		}
		return append(lookup.Production(c, "railway", project), c.Cloud("railway", link.With(linked.Get("environment").Text()))...)
	case "environment", "env":
		stage = engine.First(c.Given(c.Operand(2)), stage)
	}
	id := stage
	if stage.Text == "" {
		stage, id = link.With(linked.Get("environmentName").Text()), link.With(linked.Get("environment").Text())
	}
	targets := slices.Concat(c.Stage(stage), c.Cloud("railway", id), lookup.Resources(c, "railway", c.Operands))
	if len(targets) > 0 || policy.LooksNotLive(stage.Text) {
		return targets
	}
	return c.Cloud("railway", project)
}

func railway(c *engine.Call) {
	switch verb := c.Operand(0); {
	case verb == "run" || verb == "local":
		lookup.RunWithVariables(c)
	case lexicon.In("environment env", verb) && len(c.Operands) == 2 && !c.Program.Verbs.Names(c.Operand(1)):
		c.Select(railwaySelection, c.Given(c.Operand(1)))
	case lexicon.In("environment env", verb) && c.Operand(1) == "link":
		c.Select(railwaySelection, c.Given(c.Operand(2)))
	case verb == "ssh" && len(c.Operands) > 1:
		c.SetAction(verb)
		c.Remote(c.Targets()).Shell(strings.Join(c.From(1), " "))
	case verb == "link":
		c.Select(railwaySelection, c.Flag("-e --environment"))
	case lexicon.In("variable variables vars var", verb):
		lookup.PrintVariables(c)
	default:
		c.ByTable()
	}
}
