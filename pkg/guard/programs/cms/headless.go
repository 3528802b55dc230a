package cms

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var headlessRows = []engine.Program{
	{
		Names:      "sanity",
		Capability: policy.CapDatabase,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "-d --dataset --project", Switches: "--replace --missing --with-user-token"},
		Target:     []engine.Source{{Find: sanityDataset}},
		Verbs: engine.Verbs{
			Offline: `., dev|start|build|preview|init|login|logout|debug|docs|help|manage|versions|typegen|codemod|install|manifest|telemetry,
				schema|schemas extract|validate, migration|migrations create|list, functions dev|test`,
			Read:    engine.UsualReads + ", documents query, migration|migrations run",
			Write:   "deploy, migration|migrations run --no-dry-run",
			Unknown: "exec",
			Destroy: "dataset|datasets import --replace",
		},
		Examples: `
		destroy npx sanity dataset import seed.ndjson production --replace
		read npx sanity dataset export production backup.tar.gz
		write npx sanity dataset visibility set production public
		read npx sanity migrations run rename --dataset production
		write npx sanity migrations run rename --dataset production --no-dry-run
		elsewhere npx sanity dataset copy production staging
		destroy echo 'export default {api: {dataset: "production"}}' > sanity.cli.ts && npx sanity documents delete a1
		elsewhere npx sanity documents delete a1 --dataset staging`,
	},
	{
		Names:      "shopify",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-e --environment --env -c --config -s --store -t --theme --path --only --ignore -q --query", Letters: "adlnpuf", Switches: "--allow-mutations --preview"},
		Target:     []engine.Source{{Find: shopifyTarget}},
		Verbs: engine.Verbs{
			Offline: "., auth|help|version|upgrade|search|config, * init|build|check|generate|package|codegen|preview|link|setup|share, app config|function, hydrogen dev",
			Read:    engine.UsualReads + ", ** pull|open",
			Write:   "theme dev, store --allow-mutations",
		},
		Examples: `
		write shopify theme push --live --allow-live
		elsewhere shopify theme push --unpublished
		write shopify app deploy
		elsewhere shopify app deploy --no-release
		elsewhere shopify hydrogen deploy --preview
		write shopify store execute --store shop.myshopify.com --query-file tag.graphql --allow-mutations
		elsewhere shopify app deploy --config staging`,
	},
}

func sanityDataset(c *engine.Call) []engine.Target {
	if lexicon.In("dataset datasets", c.Operand(0)) {
		if lexicon.In("import copy visibility embeddings alias", c.Operand(1)) {
			return lookup.Stage(c, engine.First(c.Flag("-d --dataset"), c.Given(c.Operand(3))))
		}
		return lookup.Stage(c, c.Given(c.Operand(2)))
	}
	c.LoadNearest(".env.local", ".env")
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "sanity.cli.ts", "sanity.cli.js", "sanity.json")
	written := engine.FromFile(file, parse.FirstGroup(`dataset"?\s*[:=]\s*["']([\w-]+)`, text))
	fallback := engine.FromFile(file, parse.FirstGroup(`DATASET\s*(?:\|\||\?\?)\s*["']([\w-]+)`, text))
	return lookup.Stage(c, engine.First(c.Flag("-d --dataset"), written,
		c.Variable("SANITY_STUDIO_DATASET NEXT_PUBLIC_SANITY_DATASET PUBLIC_SANITY_DATASET SANITY_DATASET"), fallback))
}

// shopifyTarget minds that a theme is a draft unless the call says that it is the published one.
func shopifyTarget(c *engine.Call) []engine.Target {
	isPublic := lexicon.In("deploy release", c.Operand(1)) && !c.Has("--preview --no-release") || c.Has("--allow-mutations")
	if c.Operand(0) == "theme" {
		isPublic = c.Has("-l --live -a --allow-live -p --publish") || c.Operand(1) == "publish"
	}
	if isPublic {
		return lookup.ProductionUnlessTold(c)
	}
	c.StaysHere()
	return lookup.Stage(c, c.Flag("-e --environment --env -c --config"))
}
