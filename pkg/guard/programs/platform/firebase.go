package platform

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var firebaseRows = []engine.Program{
	{
		Names:      "firebase firebase-tools",
		Capability: policy.CapDeploy,
		Model:      firebase,
		Grammar:    flags.Grammar{Valued: "-P --project --only --token -m"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: firebaseProject}},
		Verbs: engine.Verbs{
			Offline: "., login*|logout|init|use|serve|emulators:*|projects:list|hosting:channel:*|setup:*, " +
				"help|mcp|experiments:*|target|target:*|ext:dev:init|dataconnect:compile|dataconnect:sdk:generate",
			Write:   "hosting:channel:deploy live",
			Read:    "*:list|*:get|*:log|*:describe|*:export|*:sdkconfig|firestore:indexes|firestore:locations|open|*:status|*:info|*:access|*:diff|*:usage|ext|database:profile",
			Destroy: "database:set|database:update|firestore:bulkdelete|functions:deletegcfartifacts",
		},
		Examples: `
		destroy firebase firestore:delete --all-collections -P acme-live-7731
		elsewhere firebase deploy --only hosting:staging -P acme-live-7731
		write firebase deploy --only hosting:staging,functions -P acme-live-7731`,
	},
}

func firebaseProject(c *engine.Call) []engine.Target {
	active := lookup.LinkedFolder(c, toolconfig.ReadDocument(c, c.Path("~/.config/configstore/firebase-tools.json")).Get("activeProjects")).Text()
	project := engine.First(c.Flag("-P --project"), c.Selected("firebase"), engine.Found{Text: active, After: ", the active project"})
	file, text, _ := toolconfig.FindUpward(c, c.Dir, ".firebaserc")
	aliases, alias := toolconfig.ParseDocument(file, text).Get("projects"), cmp.Or(project.Text, "default")
	if names := aliases.Keys(); project.Text == "" && len(names) == 1 { // the only alias is taken, whatever its name
		alias = names[0]
	}
	if aliased := engine.FromFile(file, aliases.Get(alias).Text()); aliased.Text != "" {
		if targets := c.Cloud("firebase", aliased); len(targets) > 0 {
			return targets
		}
	}
	targets := append(c.Cloud("firebase", project), c.Stage(project)...)
	for part := range strings.SplitSeq(c.Value("--only"), ",") {
		if site, isSite := strings.CutPrefix(part, "hosting:"); isSite && len(targets) == 0 && !policy.LooksNotLive(project.Text) {
			targets = c.Stage(c.Given(site))
		}
	}
	return targets
}

func firebase(c *engine.Call) {
	if c.Operand(0) == "use" && c.Operand(1) != "" {
		c.Select("firebase", c.Given(c.Operand(1)))
	}
	if stages := hostingStages(c); len(stages) > 0 {
		for _, stage := range stages {
			c.Reach(c.Verb(), c.Stage(c.Given(stage)))
		}
		return
	}
	c.ByTable()
}

// hostingStages gives the stages of a deploy that holds nothing but sites which are named for others than live.
func hostingStages(c *engine.Call) (stages []string) {
	for part := range strings.SplitSeq(c.Value("--only"), ",") {
		site, isSite := strings.CutPrefix(part, "hosting:")
		if !isSite || lookup.OtherStageOf(site) == "" {
			return nil
		}
		stages = append(stages, lookup.OtherStageOf(site))
	}
	return stages
}
