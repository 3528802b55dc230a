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
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var herokuRows = []engine.Program{
	{
		Names:      "heroku",
		Capability: policy.CapDeploy,
		Model:      heroku,
		Grammar:    flags.Grammar{Letters: "x", Switches: "--tail --exit-code", Valued: "-a --app -r --remote -c --command --confirm -t --to -f --file -n --num -e --env -s --size"},
		Target:     []engine.Source{{Find: herokuApp}},
		Verbs: engine.Verbs{
			Offline: "., login|logout|auth:*|help|version|plugins*|local*|git:*|update|apps|status|whoami, " +
				"accounts*|autocomplete|version:*|container:login|container:logout|apps:favorites:*|certs:generate",
			Read: `*:info|*:get|*:list|*:wait|*:open|*:docs|*:diff|*:history|*:url|info|regions|teams|orgs|keys|members|clients,
				sessions|authorizations|notifications|labs|spaces|ci|telemetry|webhooks|2fa|twofactor|usage:*,
				addons:plans|addons:services|apps:errors|apps:favorites|apps:stacks|buildpacks:search|buildpacks:versions|certs:auto,
				ci:config|ci:last|container:pull|ps:copy|ps:forward|ps:socks|redis:credentials|webhooks:deliveries|webhooks:events,
				pg:backups:download|pg:backups:schedules|pg:blocking|pg:cache*hit|pg:calls|pg:extensions|pg:fdwsql|pg:links|pg:mandelbrot,
				pg:*size|pg:*usage|pg:long*queries|pg:records*rank|pg:seq*scans|pg:unused*|pg:user*connections|pg:vacuum*stats,
				data:maintenances|data:maintenances:window|data:pg:attachments|data:pg:credentials|data:pg:levels|data:pg:quotas,
				spaces:peerings|spaces:ps|spaces:topology|spaces:trusted-ips|spaces:vpn:config|spaces:vpn:connections,
				pg:settings*|data:pg:settings|ps:resize|dyno:resize|dyno:scale .,
				stack|builds|reviewapps,
				logs|releases|ps|config|addons|domains|certs|access|drains|features|buildpacks|maintenance|pipelines|open|pg|redis,
				pg:ps|pg:locks|pg:outliers|pg:bloat|pg:diagnose|pg:backups|pg:backups:url|pg:pull|pg:credentials|pg:credentials:url,
				releases:output|builds:info|builds:output, ps:scale|ps:type .`,
			Write: "maintenance:*|pg:backups:capture|pg:kill*|ps:kill|ps:type|config:unset|domains:remove|container:push|container:release|builds:*, " +
				"*:stats-reset, pg:backups capture|cancel|schedule|unschedule",
			Unknown: "pg:psql|psql|redis:cli|ps:exec|console|data:pg:psql|container:run|run:inside",
			Destroy: "pg:copy|pg:push|container:rm, pg:backups restore|delete",
		},
		Examples: `
		destroy heroku pg:psql -a acme-shop-live -c 'TRUNCATE carts'
		write heroku run -a acme-shop-live -- rails db:migrate
		write heroku pipelines:promote -a acme-shop-staging
		destroy heroku apps:destroy acme-shop-live
		destroy heroku pg:copy acme-shop-staging::DATABASE DATABASE -a acme-shop-live`,
	},
	{
		Names:      "gigalixir scalingo clever",
		Console:    "pgsql-console|psql-console|mysql-console|pg:psql",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-a --app --app_name --alias --region --addon --remote"},
		Target:     []engine.Source{{Find: appOfRemote}},
		Verbs: engine.Verbs{
			Offline: "., login|logout|help|version|apps|account*",
			Read: `logs|status|stats|*:list|*:get|*-list|*-info|*-logs|config|env|ps|pg|releases|domains|pg:backups,
				deployments|deployment-follow|addons|addons-config|backups|backups-download|timeline|collaborators|alerts|autoscalers|cron-tasks,
				notifiers|log-drains|logs-archives|integration-link|env-get|db-tunnel|activity|accesslogs|deployment-logs|*-details|*-plans|backup-download|open|dashboard,
				apps:info|apps:activity|access|drains|canary|configs|databases|log_drains|permissions|pg:read_replicas`,
			Write:   "env|config set|import|import-vars|update",
			Destroy: "env rm",
			Unknown: "run|*console|*ssh|*psql",
		},
		Examples: `
		elsewhere gigalixir pg:destroy -a scratch
		elsewhere gigalixir apps:activity -a shop-prod
		elsewhere gigalixir pg:read_replicas -a shop-prod
		elsewhere gigalixir drains -a shop-prod
		unmapped gigalixir drains:remove -a shop-prod 1
		unmapped gigalixir canary:set -a shop-prod -w 10
		unmapped clever env set A b --alias shop-prod
		elsewhere clever env --alias shop-prod`,
	},
}

func herokuApp(c *engine.Call) []engine.Target {
	app := c.Flag("-a --app")
	if strings.HasPrefix(c.Operand(0), "apps:") || lexicon.In("destroy info", c.Operand(0)) {
		app = engine.First(app, c.Given(c.Operand(1)))
	}
	if remote := c.Value("-r --remote"); app.Text == "" && (remote != "" || c.Env.Get("HEROKU_APP") == "") {
		config := git.Repository(c).Config
		for _, name := range config.Remotes() {
			host, linked, _ := strings.Cut(policy.RepositoryName(config.Get("remote."+name+".url")), "/")
			if wanted := cmp.Or(remote, config.Get("heroku.remote"), name); strings.HasSuffix(host, "heroku.com") && wanted == name {
				if app.Text == "" || name == "heroku" {
					app = engine.Found{Text: linked, After: ", by its git remote"}
				}
			}
		}
	}
	return c.Cloud("heroku", engine.First(app, c.Variable("HEROKU_APP")))
}

func heroku(c *engine.Call) {
	switch verb := c.Operand(0); {
	case verb == "git:remote":
		git.Repository(c).Config.Set("remote."+cmp.Or(c.Value("-r --remote"), "heroku")+".url", "https://git.heroku.com/"+c.Value("-a --app"))
	case lexicon.In("run run:detached", verb):
		c.SetAction(verb)
		c.Remote(c.Targets()).Shell(herokuCommand(c.Argv[slices.Index(c.Argv, verb)+1:]))
	case verb == "local:run":
		c.Start(append([]string{"foreman", "run"}, c.Argv[slices.Index(c.Argv, verb)+1:]...)...)
	case verb == "config":
		lookup.PrintVariables(c)
	case verb == "pipelines:promote": // to the apps that are named or, with none, to all that come after it
		c.SetAction(verb)
		for _, app := range c.Map().Own(policy.NameCloud) {
			if to := c.Value("-t --to"); app.Part == "heroku" && (to == "" || slices.Contains(strings.Split(to, ","), app.Name)) {
				c.Reach(policy.Write, c.Cloud("heroku", engine.Found{Text: app.Name}))
			}
		}
	case lexicon.In("pg:psql psql", verb):
		c.SetAction(verb)
		script := cmp.Or(c.Value("-c --command"), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())
		database.RunSQL(c.Using(policy.CapDatabase), c.Targets(), query.Postgres, script)
	default:
		c.ByTable()
		if verb == "config:get" && len(c.Targets()) > 0 {
			c.Out = bash.Text(engine.StandIn(c, c.Targets()))
		}
	}
}

// herokuCommand gives the script that `heroku run` makes of its words. It takes its own flags from anywhere among them.
func herokuCommand(words []string) string {
	var command []string
	for i := 0; i < len(words); i++ {
		name, _, joined := strings.Cut(words[i], "=")
		switch own := lexicon.In("-a --app -r --remote -s --size", name) || len(command) == 0 && lexicon.In("-e --env --type", name); {
		case own && !joined:
			i++
		case !own && (len(command) > 0 || !strings.HasPrefix(name, "-")):
			command = append(command, words[i])
		}
	}
	if len(command) == 1 {
		return command[0]
	}
	return cmp.Or(bash.Join(command), "sh")
}

// appOfRemote is the target of Heroku's look-alikes: the app that is named, or that of the git remote called after the platform.
func appOfRemote(c *engine.Call) []engine.Target {
	remote := policy.RepositoryName(git.Repository(c).Config.Get("remote." + c.Name + ".url"))
	linked := engine.Found{Text: remote[strings.LastIndex(remote, "/")+1:], After: ", by its git remote"}
	if c.Name == "clever" { // it takes the only app that the folder is linked to
		if apps := toolconfig.ReadDocument(c, c.Path(".clever.json")).Get("apps").Items(); len(apps) == 1 {
			linked = engine.FromFile(".clever.json", apps[0].Get("alias").Text())
		}
	}
	return c.Cloud(c.Name, engine.First(c.Flag("-a --app --app_name --alias"), c.Variable(strings.ToUpper(c.Name)+"_APP"), linked))
}
