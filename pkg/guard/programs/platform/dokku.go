package platform

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var dokkuRows = []engine.Program{
	{
		Names:      "dokku",
		Console:    "postgres:connect|mysql:connect|mariadb:connect",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Letters: "t", Valued: "--app --remote -n --num -p --ps", Switches: "--tail --force --quiet --no-restart"},
		Target:     []engine.Source{{Find: dokkuApp}},
		Verbs: engine.Verbs{
			Offline: "., help|version|*:help",
			Read: "logs|logs:failed|ls|url|urls|events|config|*:report|*:list|*:info|*:logs|*:show|*:get|*:keys|*:exists|*:links|*:inspect|*:export, " +
				"*:show-*|*:*-logs|*:failed|*:app-links|*:linked|*:locked|*:status|*:active|*:validate*|*:backup-schedule-cat|report|apps, ps:scale .",
			Write:   "nginx:validate-config --clean",
			Unknown: "run|run:detached|enter|*:connect|*:enter",
			Destroy: "*:import",
		},
		Examples: `
		write ssh dokku@shop-prod ps:restart shop
		read ssh dokku@shop-prod logs shop -t
		write ssh dokku@shop-prod nginx:validate-config --clean
		read ssh shop-prod dokku nginx:show-config shop
		destroy ssh dokku@shop-prod postgres:destroy shop-db
		elsewhere ssh dokku@shop-staging ps:restart shop`,
	},
}

// dokkuApp is the app that is named. The client on a developer's machine takes it from the git remote instead.
func dokkuApp(c *engine.Call) []engine.Target {
	if c.Away || strings.HasPrefix(c.Operand(0), "apps:") {
		return lookup.Resources(c, "dokku", []string{c.Operand(1)})
	}
	return appOfRemote(c)
}
