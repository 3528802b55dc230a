package cms

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var hostRows = []engine.Program{
	{
		Names:      "terminus",
		Capability: policy.CapDeploy,
		Model:      hosted,
		Grammar:    flags.Grammar{Letters: "nvq", Valued: "--note --message --element --to --format --fields --field"},
		Target:     []engine.Source{{Find: dottedEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., help|list|art|aliases|auth:*|login|logout|whoami|self:*|machine-token*|ssh-key*|local:*",
			Read: `*:list|*:info|*:info:*|*:get|*:lookup|*:status|*:view|*:wait|*:watch|dashboard|backups|branches|domains|envs|multidevs|sites,
				workflows|tags|metrics|domain:dns|env:code-log|env:diffstat|env:metrics|env:wake|multidev:create|env:create`,
			Write:   "env:clear-cache|env:cc|env:commit",
			Destroy: "env:clone-content|import:*",
		},
		Examples: `
		write terminus env:deploy shop.live --note 'Fix the cart'
		elsewhere terminus env:deploy shop.test --sync-content
		elsewhere terminus env:clone-content shop.live dev
		destroy terminus env:clone-content shop.dev live
		read terminus drush shop.live -- status
		destroy terminus wp shop.live -- db reset --yes
		destroy terminus site:delete shop`,
	},
	{
		Names:      "acli",
		Capability: policy.CapDeploy,
		Model:      hosted,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Letters: "nvq"},
		Target:     []engine.Source{{Find: dottedEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., help|list|docs|auth:*|login|logout|link|unlink|self:*|ide:*|ssh-key:*|app:new:*|archive:export|remote:aliases:*",
			Read:    "pull|pull:*|refresh|*list|*find|*:info|*-download|app:log:tail|tail|app:open|app:task-wait",
			Write:   "*:clear-caches|*-clear-caches|env:cron-copy",
			Destroy: "push:database|push:db|push:files|env:mirror|*:database-copy",
		},
		Examples: `
		destroy acli push:database shop.prod
		read acli pull:database shop.prod
		elsewhere acli env:mirror shop.prod shop.dev
		write acli env:cron-copy shop.dev shop.prod
		write acli remote:drush shop.prod -- cr`,
	},
	{
		Names:      "platform upsun magento-cloud",
		Capability: policy.CapDeploy,
		Model:      hosted,
		Grammar:    flags.Grammar{Letters: "nvqW", Valued: "-p --project -e --environment -A --app -r --relationship --target --name --value --level -m --mount --source"},
		Target:     []engine.Source{{Find: branchEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., help|list|docs|auth:*|login|logout|self:*|local:*|server:*|ssh-key*|ssh-cert:*|build|get|project:get|*set-remote|*checkout|cc|clear-cache|decode|*validate",
			Read: `*:list|*:get|*:log|*:logs|*:size|*:dump|*:export|*:download|*:cat|*:ls|*:info, *:info * ., metrics*|tunnel*|log|logs|url|web|console,
				activities|act|apps|backups|domains|environments|env|projects|routes|services|users|variables|var|vget|mounts|resources,
				*relationships|rel|cpu|disk|mem|*:url|*branch`,
			Write:   "*:info * *, backup",
			Destroy: "sync|environment:synchronize",
		},
		Examples: `
		write upsun redeploy -e main
		write git switch -c cart && upsun redeploy -e .
		write git switch -c cart && upsun backup main
		write platform subscription:info plan medium
		write platform variable:update env:TAX --value 20
		elsewhere git switch -c cart && platform push
		read platform sql -e main 'SELECT 1'
		destroy platform ssh -e production -- rm -rf web/files
		elsewhere platform sync data -e staging`,
	},
}

// hosted follows the verbs by which a host runs a site's own tools on an environment.
func hosted(c *engine.Call) {
	verb := c.Operand(0)
	tool, args := verb[strings.LastIndex(verb, ":")+1:], c.From(1)
	if !lexicon.In("drush wp ssh sql", tool) {
		c.ByTable()
		return
	}
	c.SetAction(verb)
	targets := c.Targets()
	if c.Program.ID() != "platform" && len(args) > 0 && c.Dash != 1 { // the environment comes first
		args = args[1:]
	}
	switch {
	case tool == "sql":
		runSQL(c.Using(policy.CapDatabase), targets, strings.Join(args, " "), "")
	case tool == "ssh":
		c.Remote(targets).Shell(cmp.Or(strings.Join(args, " "), "sh"))
	case len(args) == 1:
		c.Remote(targets).Shell(tool + " " + args[0])
	default:
		c.Remote(targets).Start(append([]string{tool}, args...)...)
	}
}

// dottedEnvironment reads SITE.ENVIRONMENT. A copy changes the environment that it names last.
func dottedEnvironment(c *engine.Call) []engine.Target {
	place := c.Operand(1)
	if lexicon.In("env:clone-content env:mirror env:cron-copy", c.Operand(0)) {
		place = "." + c.Operand(2)
	}
	if dot := strings.LastIndex(place, "."); dot >= 0 {
		return lookup.Stage(c, c.Given(place[dot+1:]))
	}
	if c.Operand(0) == "site:delete" {
		return lookup.Production(c, "pantheon", c.Given(place))
	}
	return append(lookup.Stage(c, c.Variable("TERMINUS_ENV")), lookup.Resources(c, "", c.From(1))...)
}

// branchEnvironment is that of a host with an environment for each branch, where the default branch's is production.
func branchEnvironment(c *engine.Call) []engine.Target {
	verb, repository := c.Operand(0), git.Repository(c)
	branch := engine.First(c.Flag("-e --environment"), c.Variable("PLATFORM_BRANCH"))
	switch {
	case strings.HasSuffix(verb, "push"):
		branch = engine.First(c.Flag("--target"), branch)
	case strings.HasSuffix(verb, "merge") || verb == "project:delete": // a merge goes to the parent, which only the host knows
		return lookup.Production(c, "", engine.Found{})
	case lexicon.In("environment:delete environment:activate backup backup:create", verb):
		branch = engine.First(branch, c.Given(c.Operand(1)))
	}
	branch = engine.First(branch, engine.Found{Text: repository.Branch, After: ", by the current branch"})
	if slices.Contains([]string{".", "main", "master", repository.DefaultBranch(c)}, branch.Text) && !policy.LooksNotLive(branch.Text) {
		return lookup.Production(c, "", engine.Found{})
	}
	return lookup.Stage(c, branch)
}
