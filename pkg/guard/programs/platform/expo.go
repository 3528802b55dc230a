package platform

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var expoRows = []engine.Program{
	{
		Names:      "eas eas-cli",
		Capability: policy.CapDeploy,
		Grammar: flags.Grammar{
			Valued:   "-e --profile --branch --channel --environment -p --platform -m --message --name --value --id --group --alias",
			Switches: "--auto --auto-submit --latest",
		},
		DryRun: "--dry-run",
		Model:  eas,
		Target: []engine.Source{{Find: easTarget}},
		Verbs: engine.Verbs{
			Offline: `., help|login|logout|whoami|account:*|analytics|config|diagnostics|init|new|project:init|project:new|sim*|device:*,
				build|build:configure|build:dev|build:download|build:inspect|build:run|build:resign|build:cancel|build:version:*,
				fingerprint:*|metadata:lint|update:configure|workflow:create|workflow:validate|upload`,
			Read: `*:list|*:view|*:get|*:info|*:status|*:logs|*:pull|*:insights*|*:dashboard|*:advisors|observe:*|testflight:*,
				status|browse|workflow:runs|integrations:convex:project|integrations:convex:team`,
			Write: "update|update:republish|update:roll*|submit|build:submit, build --auto-submit",
		},
		Examples: `
		write eas update --channel production -m 'Fix the cart'
		write echo '{"build": {"production": {"channel": "stable"}}}' > eas.json && eas update --branch stable
		elsewhere eas update --branch preview -m 'Try it on production'
		elsewhere eas build --profile production
		write eas submit -p ios --latest
		destroy eas channel:delete production`,
	},
}

func eas(c *engine.Call) {
	if c.Operand(0) == "env:exec" {
		lookup.WithVariablesOf(c, c.Stage(c.Given(c.Operand(1)))).Shell(c.Operand(2))
		return
	}
	c.ByTable()
}

// easTarget takes the channel, branch, profile or environment as a stage. What names none of them is the whole project's.
func easTarget(c *engine.Call) []engine.Target {
	site := c.InFile("app.json", "expo.extra.eas.projectId")
	topic, _, _ := strings.Cut(c.Operand(0), ":")
	stage := engine.First(c.Flag("--channel"), c.Flag("--branch"), c.Flag("--environment"), c.Flag("-e --profile"))
	switch {
	case lexicon.In("channel branch env", topic) && c.Operand(1) != "":
		stage = c.Given(c.Operand(1))
	case c.Operand(0) == "update" && stage.Text == "" && c.Has("--auto"):
		stage = engine.Found{Text: git.Repository(c).Branch, After: ", after the git branch"}
	case lexicon.In("deploy worker:deploy deploy:alias worker:alias", c.Operand(0)):
		stage = engine.Found{Text: "preview"}
	}
	if stage.Text == "" || c.Has("--prod --production") || stage.Text == c.InFile("eas.json", "build.production.channel").Text {
		stage = engine.Found{Text: "production"}
	}
	return lookup.StageOrProduction(c, "expo", site, stage)
}
