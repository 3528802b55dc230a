package platform

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// These are the smaller platforms, each of which takes little more than data.
var hostedAppRows = []engine.Program{
	{
		Names:      "vapor",
		Capability: policy.CapDeploy,
		Model:      vapor,
		Grammar:    flags.Grammar{Valued: "--command --code --commit --message --name --value --file --manifest"},
		Target:     []engine.Source{{Find: vaporEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., build|init|login|local|test|ui|help|list|new|team:*",
			Read:    "*:list|*:show|*:describe|*:metrics|*:log|*:output|*:tunnel|metrics|tail|open|env:pull|database:users",
			Write:   "up|down|secret",
		},
		Examples: `
		write vapor down production
		read vapor command production --command=migrate:status
		destroy vapor command production --command='migrate:fresh --force'
		elsewhere vapor deploy`,
	},
	{
		Names:      "forge", // Laravel's; Foundry and Atlassian use the name too
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--command " + networkFlags, Switches: "--broadcast --resume"},
		Target:     []engine.Source{{Flag: "-e --environment", As: policy.NameStage}, {Find: forgeSite}},
		Verbs: engine.Verbs{
			Offline: "., *",
			Read:    "*:list|*:logs|*:status|env:pull",
			Write:   "deploy|env:push|*:restart, script|create --broadcast|--resume",
			Unknown: "command|tinker|ssh|database:shell",
		},
		Examples: `
		write forge env:push shop.acme.example
		read forge site:logs shop.acme.example
		elsewhere forge deploy staging.shop.acme.example
		write forge script Deploy.s.sol --rpc-url mainnet --broadcast
		write forge script Deploy.s.sol --rpc-url mainnet --resume
		elsewhere forge script Deploy.s.sol --rpc-url mainnet`,
	},
	{
		Names:      "aptible",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--app --environment --env -r --remote"},
		Target:     []engine.Source{{Find: appOfRemote}, {Flag: "--environment --env", As: policy.NameCloud, Provider: "aptible"}, {Find: namedApps}},
		Verbs: engine.Verbs{
			Offline: "., help|login|version|organizations",
			Read:    "apps|config|services|logs*|*:list|*:get|*:logs|*:follow|db:dump|db:url|db:versions|db:tunnel|maintenance:*",
			Unknown: "ssh|db:execute",
			Destroy: "*:deprovision",
		},
		Examples: `
		unmapped aptible restart --app shop-prod
		elsewhere aptible logs --app shop-prod`,
	},
	{
		Names:      "koyeb",
		Capability: policy.CapDeploy,
		Target:     []engine.Source{{Flag: "-a --app", As: policy.NameCloud, Provider: "koyeb"}, {Find: namedApps}},
		Verbs:      engine.Verbs{Offline: "., help|login|version|completion", Read: engine.UsualReads + ", secrets reveal", Unknown: "* exec"},
		Examples: `
		unmapped koyeb services redeploy shop-prod/web
		elsewhere koyeb services logs shop-prod/web`,
	},
	{
		Names:      "caprover",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-u --caproverUrl -h --host -n --caproverName -a --caproverApp --appName -b --branch -t -i -m --method -p"},
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs:      engine.Verbs{Offline: "., login|logout|list|ls|help|serversetup|setup", Write: "deploy"},
		Examples: `
		write caprover deploy --default
		elsewhere caprover deploy -a shop-staging`,
	},
	{
		Names:      "deployctl",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "-p --project --entrypoint --include --exclude --token"},
		Target:     []engine.Source{{Find: denoProject}},
		Verbs:      engine.Verbs{Offline: "., help|upgrade", Read: engine.UsualReads},
		Examples: `
		write deployctl deploy --prod main.ts
		elsewhere deployctl deploy main.ts`,
	},
	{
		Names:      "surge",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-p --project -d --domain --token"},
		Target:     []engine.Source{{Find: surgeDomain}},
		Verbs:      engine.Verbs{Offline: "login|logout|whoami|token|list|plan", Destroy: "teardown", Otherwise: policy.Write},
		Examples: `
		write surge dist shop.acme.example
		write echo shop.acme.example > CNAME && surge .
		elsewhere surge dist cart-preview.surge.sh`,
	},
	{
		Names:      "mup",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--config --settings --servers"},
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs:      engine.Verbs{Offline: "., init|validate|help", Read: engine.UsualReads + ", docker ps", Write: "setup|reconfig", Unknown: "ssh, mongo shell"},
		Examples: `
		write mup reconfig
		read mup logs
		elsewhere mup deploy --config .deploy/mup-staging.js`,
	},
	{
		Names:      "modal",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-e --env --name --tag"},
		Target:     []engine.Source{{Find: modalEnvironment}},
		Verbs:      engine.Verbs{Offline: "., setup|token|profile|config|serve|launch", Read: engine.UsualReads, Unknown: "run|shell"},
		Examples: `
		write modal app stop shop --env main
		elsewhere modal run app.py
		read modal app logs shop
		elsewhere modal deploy app.py --env dev`,
	},
	{
		Names:      "fastly",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-s --service-id --service-name --env --version -t --token"},
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs: engine.Verbs{
			Offline: "., help|version|whoami|profile|update|config|sso, compute init|build|serve|pack|validate|hash-files|metadata",
			Read:    engine.UsualReads + ", log-tail|pops|ip-list",
		},
		Examples: `
		write fastly compute publish
		elsewhere fastly compute publish --env stage`,
	},
	{
		Names:      "databricks",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-t --target --var -o --output"},
		Target: []engine.Source{
			{Find: bundleTarget},
			{Flag: "-p --profile", Env: "DATABRICKS_CONFIG_PROFILE", As: policy.NameStage}, {Env: "DATABRICKS_HOST", As: policy.NameHost},
		},
		Verbs: engine.Verbs{Offline: "., auth|configure|version, bundle init|schema", Read: engine.UsualReads + ", bundle summary|plan|open"},
		Examples: `
		write databricks bundle deploy -t prod
		write echo 'targets: {dev: {mode: development}, prod: {default: true}}' > databricks.yml && databricks bundle deploy
		elsewhere databricks bundle deploy`,
	},
}

func vapor(c *engine.Call) {
	if command := c.Value("--command"); c.Operand(0) == "command" && command != "" {
		c.SetAction("command")
		c.Remote(c.Targets()).Shell("php artisan " + strings.TrimPrefix(command, "php artisan "))
		return
	}
	c.ByTable()
}

func vaporEnvironment(c *engine.Call) []engine.Target {
	if kind, _, _ := strings.Cut(c.Operand(0), ":"); lexicon.In("database cache network balancer jump zone record cert", kind) {
		return namedApps(c)
	}
	return lookup.Stage(c, engine.First(c.Given(c.Operand(1)), c.InFile("vapor.yml", "default-environment"), engine.Found{Text: "staging"}))
}

func forgeSite(c *engine.Call) []engine.Target {
	if c.Has("--broadcast --resume") {
		return mainNetwork(c)
	}
	if site := c.Operand(1); strings.Contains(site, ".") {
		return c.Address(c.Given(site), 0)
	}
	if !c.Exists("artisan") {
		c.StaysHere()
		return nil
	}
	return lookup.ProductionUnlessTold(c)
}

// namedApps gives the environments of the operands, each of which may be APP/SERVICE.
func namedApps(c *engine.Call) []engine.Target {
	var names []string
	for _, operand := range c.From(1) {
		app, _, _ := strings.Cut(operand, "/")
		names = append(names, app)
	}
	return lookup.Resources(c, c.Name, names)
}

// modalEnvironment takes main, which a workspace starts with, for production. An app that is only run there is gone afterwards.
func modalEnvironment(c *engine.Call) []engine.Target {
	named := engine.First(c.Flag("-e --env"), c.Variable("MODAL_ENVIRONMENT"))
	if named.Text != "" && named.Text != "main" || lexicon.In("run shell", c.Operand(0)) {
		return lookup.Stage(c, named)
	}
	if slices.ContainsFunc(c.Words(), policy.LooksNotLive) {
		return nil
	}
	return lookup.Production(c, "", engine.Found{})
}

// bundleTarget falls back on a Databricks bundle's only target, or the one that it marks as its default.
func bundleTarget(c *engine.Call) []engine.Target {
	fallback := engine.Found{Text: "dev", After: ", its default"}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "databricks.yml", "databricks.yaml")
	targets := toolconfig.ParseDocument(file, text).Get("targets")
	for name, target := range targets.Entries() {
		if len(targets.Keys()) == 1 || target.Get("default").Text() == "true" {
			fallback = engine.FromFile(file, name)
		}
	}
	return c.Stage(engine.First(c.Flag("-t --target"), c.Variable("DATABRICKS_BUNDLE_TARGET DATABRICKS_BUNDLE_ENV"), fallback))
}

func denoProject(c *engine.Call) []engine.Target {
	if c.Operand(0) == "deploy" && !c.Has("--prod") {
		c.StaysHere() // a preview
		return nil
	}
	return lookup.ProductionUnlessTold(c)
}

func surgeDomain(c *engine.Call) []engine.Target {
	file := cmp.Or(c.Value("-p --project"), c.Operand(0), ".") + "/CNAME"
	text, _ := c.ReadFile(file)
	return c.Address(engine.First(c.Flag("-d --domain"), c.Given(c.Operand(1)), engine.FromFile(file, strings.TrimSpace(text))), 0)
}
