package platform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var vercelRows = []engine.Program{
	{
		Names:      "vercel vc",
		Capability: policy.CapDeploy,
		Model:      vercel,
		Grammar:    flags.Grammar{Switches: "--prebuilt --safe", Valued: "--target --environment -t --token -S --scope --cwd --project -e --env -b --build-env -m --meta"},
		Target:     []engine.Source{{Find: vercelTarget}},
		Verbs: engine.Verbs{
			Offline: `dev|develop|build|link|login|logout|whoami|init|help|switch|telemetry|guidance|upgrade|version|signup|skills|mcp|agent|setup,
				changelog|pricing, teams|team .|ls|list|switch|members, flags prepare|override`,
			Read: engine.UsualReads + `, ** list-*|inspect-*|get-*|schema|export|open|overview|pull,
				activity|usage|contract|metrics|agent-runs|traces ., agent-runs *, activity types, logs *, blob presign, ci grep,
				domains|domain check|price|verify, alias ls|list, security check, flags evaluations, global-config|edge-config items|backups|tokens,
				ai-gateway leaderboard|models, integration balance|categories|discover|guide|installations,
				project|projects members|access-groups|access-summary, traces config ls, vcr tag ls|inspect`,
			Write:   "., deploy|alias, ./*|/*|dist|out",
			Destroy: "cache dangerously-delete",
		},
		Examples: `
		destroy vercel env rm API_KEY production
		write vercel promote shop-abc123.vercel.app
		write vercel alias set shop-abc123.vercel.app acme-outlet.example
		elsewhere vercel alias set shop-abc123.vercel.app cart.acme-outlet.example
		elsewhere vercel build --prod`,
	},
}

// vercelLink gives the id and the name of the project that a folder is linked to, alone or as part of a repository.
func vercelLink(c *engine.Call) (id engine.Found, name string) {
	id = engine.First(c.Flag("--project"), c.Variable("VERCEL_PROJECT_ID"), c.InFile(".vercel/project.json", "projectId"))
	if id.Text != "" {
		return id, c.InFile(".vercel/project.json", "projectName").Text
	}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, ".vercel/repo.json")
	longest := -1
	for _, project := range toolconfig.ParseDocument(file, text).Get("projects").Items() {
		folder := path.Join(path.Dir(path.Dir(file)), project.Get("directory").Text())
		if strings.HasPrefix(c.Dir+"/", folder+"/") && len(folder) > longest {
			id, name, longest = engine.FromFile(file, project.Get("id").Text()), project.Get("name").Text(), len(folder)
		}
	}
	return id, name
}

// vercelTarget minds that a deploy is a preview unless told otherwise, while the project's settings hold for production too.
func vercelTarget(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("--cwd"))
	verb, stage := c.Operand(0), c.Flag("--target --environment")
	if isDeploy := verb == "deploy" || parse.IsLocalPath(verb); isDeploy && c.IsFolder(c.Operand(len(c.Operands)-1)) {
		c.Dir = c.Path(c.Operand(len(c.Operands) - 1))
	}
	site, name := vercelLink(c)
	named := func(words []string) []engine.Target {
		return append(lookup.Resources(c, "vercel", words), engine.NamedInArgs(c, words)...)
	}
	switch {
	case c.Has("--prod --production"):
		stage = engine.Found{Text: "production"}
	case verb == "env":
		stage = engine.First(stage, vercelEnvStage(c))
	case lexicon.In("alias aliases ln", verb) && !lexicon.In("ls list", c.Operand(1)):
		c.StaysHere()
		domain := c.Operand(len(c.Operands) - 1)
		if targets := named(c.From(1)); len(targets) > 0 || strings.Count(strings.TrimPrefix(domain, "www."), ".") != 1 || bash.HasHole(domain) {
			return targets
		}
		stage = engine.Found{Text: "production"} // a preview is not given a whole domain
	case verb == "" || lexicon.In("deploy redeploy pull inspect logs list ls", verb) || parse.IsLocalPath(verb) || c.IsFolder(verb) && len(c.Operands) == 1:
		if targets := named(c.From(1)); len(targets) > 0 && stage.Text == "" {
			return targets
		}
	default:
		if targets := named(c.From(1)); len(targets) > 0 || vercelNamesAnother(c, name) {
			c.StaysHere()
			return targets
		}
		stage = engine.First(stage, engine.Found{Text: "production"})
	}
	return lookup.StageOrProduction(c, "vercel", site, stage)
}

// vercelEnvStage reads `env add|rm|update NAME [STAGE [BRANCH]]`, which without a stage may be about every one.
func vercelEnvStage(c *engine.Call) engine.Found {
	switch verb := c.Operand(1); {
	case verb == "run" || verb == "pull":
		return c.Flag("-e")
	case verb == "ls" || verb == "list":
		return c.Given(c.Operand(2))
	case strings.Contains(c.Operand(3), "production"):
	case c.Operand(3) != "":
		return c.Given(c.Operand(3))
	}
	return engine.Found{Text: "production"}
}

// vercelNamesAnother reports whether a command is about another project than the linked one, or about a branch's preview.
func vercelNamesAnother(c *engine.Call, linked string) bool {
	objects := c.From(1)
	if lexicon.In("project projects", c.Operand(0)) && lexicon.In("rm remove add create", c.Operand(1)) {
		objects = c.From(2)
	} else if !lexicon.In("rm remove", c.Operand(0)) {
		return false
	}
	mayBeOurs := func(object string) bool {
		if isDeployment := strings.Contains(object, ".") || strings.HasPrefix(object, "dpl_"); isDeployment {
			return !strings.Contains(object, "-git-") && !c.Has("--safe")
		}
		return linked == "" || object == linked || bash.HasHole(object)
	}
	return len(objects) > 0 && !slices.ContainsFunc(objects, mayBeOurs)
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
