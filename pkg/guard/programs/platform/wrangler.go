package platform

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var wranglerRows = []engine.Program{
	{
		Names:      "wrangler",
		Capability: policy.CapDeploy,
		Model:      wrangler,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "--name --project-name --branch --command --file -c --config --binding --namespace-id"},
		Target:     []engine.Source{{Flag: "-e --env", Env: "CLOUDFLARE_ENV", As: policy.NameStage}, {Find: cloudflareResources}},
		Verbs: engine.Verbs{
			Read: "** get-*|list-*|query|insights|export|download|validate, containers instances, ai models, email * settings, preview settings ., " +
				"r2 bucket lock|cors|lifecycle|domain|notification list" + ", " + engine.UsualReads,
			Offline: "., init|dev|types|login|logout|whoami|docs|generate|build|check|complete|setup|telemetry, pages functions, pages dev, * --local, d1 migrations create",
			Write:   "secret bulk",
		},
		Examples: `
		write wrangler deploy --env production
		destroy wrangler d1 execute shop -e production --remote --command 'DROP TABLE carts'
		elsewhere wrangler d1 execute shop -e production --command 'DROP TABLE carts'
		write wrangler pages deploy dist --project-name shop-site --branch main
		elsewhere git switch -c cart && wrangler pages deploy dist --project-name shop-site
		elsewhere wrangler pages deploy dist --project-name shop-staging --branch main`,
	},
	{
		Names:   "opennextjs-cloudflare",
		Local:   true,
		Grammar: flags.Grammar{StopAt: 1},
		Model:   openNext,
		Examples: `
		write npx opennextjs-cloudflare deploy -- --env production
		elsewhere npx opennextjs-cloudflare preview --env production`,
	},
}

func cloudflareResources(c *engine.Call) []engine.Target {
	words := c.Words()
	for i := range words {
		words[i], _, _ = strings.Cut(words[i], "/") // an object is bucket/key
	}
	if named := lookup.Resources(c, "cloudflare", words); len(named) > 0 {
		return named // a bucket or database that is named is the target, whichever worker binds it
	}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "wrangler.toml", "wrangler.jsonc", "wrangler.json")
	if given := c.Value("-c --config"); given != "" {
		var exists bool
		file = c.Path(given)
		if text, exists = c.ReadFile(file); !exists && !c.Has("--name -e --env") { // a build step writes it
			return engine.Unresolved(c, policy.NameCloud, "cloudflare")
		}
	}
	worker := toolconfig.ParseDocument(file, text)
	name := worker.Get("name").Text()
	if stage := cmp.Or(c.Value("-e --env"), c.Env.Get("CLOUDFLARE_ENV")); stage != "" {
		worker = worker.Get("env", stage)
		name = cmp.Or(worker.Get("name").Text(), strings.TrimPrefix(name+"-"+stage, "-"+stage))
	}
	targets := c.Cloud("cloudflare", engine.First(c.Flag("--name --project-name"), engine.FromFile(file, name)))
	for _, route := range append(worker.Get("routes").Items(), worker.Get("route")) {
		pattern := strings.TrimLeft(cmp.Or(route.Text(), route.Get("pattern").Text()), "*.")
		targets = append(targets, c.Address(engine.FromFile(file, pattern), 0)...)
	}
	return targets
}

func wrangler(c *engine.Call) {
	local := c.Operand(0) == "d1" && lexicon.In("execute migrations export", c.Operand(1)) && !c.Has("--remote")
	switch {
	case local:
		c.Offline()
	case c.Operand(0) == "pages" && lexicon.In("deploy publish", c.Operand(1)) && isPreviewBranch(c):
		c.StaysHere()
		c.Reach(policy.Write, c.Stage(c.Flag("--branch")))
		c.TakesText()
	case c.Operand(0) == "pages" && lexicon.In("deploy publish", c.Operand(1)) && pagesBranch(c) != "" && len(c.Targets()) == 0 && !engine.NamesOtherStage(c):
		c.Reach(c.Verb(), lookup.Production(c, "", engine.Found{}))
	case c.Operand(0) == "d1" && c.Operand(1) == "execute":
		c.SetAction("d1", "execute")
		c.Reach(query.EffectOfSQL(cmp.Or(c.Value("--command"), c.Input(c.Value("--file")).Read())), c.Targets())
	default:
		c.ByTable()
	}
}

func pagesBranch(c *engine.Call) string {
	if c.Has("--branch") || c.Away {
		return c.Value("--branch")
	}
	return git.Repository(c).Branch
}

// isPreviewBranch reports whether a deploy to Pages is for a branch other than the one that its production is made from.
func isPreviewBranch(c *engine.Call) bool {
	branch := pagesBranch(c)
	return policy.LooksNotLive(branch) || branch != "" && !bash.HasHole(branch) && !lexicon.In("main master release", branch) && !policy.LooksLive(branch) &&
		branch != git.Repository(c).DefaultBranch(c)
}

// openNext hands its arguments on to Wrangler.
func openNext(c *engine.Call) {
	if !lexicon.In("deploy upload", c.Operand(0)) {
		c.LocalEffect()
		return
	}
	c.Start(append([]string{"wrangler", "deploy"}, slices.DeleteFunc(slices.Clone(c.From(1)), func(arg string) bool { return arg == "--" })...)...)
}
