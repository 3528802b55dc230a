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
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var cloudFoundryRows = []engine.Program{
	{
		Names:      "cf cf7 cf8",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-s -o -a -u -p -c --command -i -m -k --vars-file --var --strategy --name -X -H -d --output"},
		Model:      cloudFoundry,
		Console:    "connect-to-service",
		Target:     []engine.Source{{Find: cloudFoundrySpace}},
		Verbs: engine.Verbs{
			Offline: "., help|version|login|l|logout|auth|api|target|t|config|plugins|install-plugin|marketplace|oauth-token",
			Read: `apps|a|app|logs|events|env|e|tasks|services|s|service|service-keys|service-key|routes|r|route|domains|orgs|o|org,
				spaces|space|space-users|org-users|droplets|packages|revisions|buildpacks|stacks|network-policies|create-app-manifest`,
			Write:   "push|p|scale|start|stop|restart|restage|rollback|set-env|se|unset-env|map-route|unmap-route|bind-service|unbind-service",
			Unknown: "ssh|run-task|rt|curl|conduit|connect-to-service",
			Destroy: "d|ds|delete|delete-*|purge-*",
		},
		Examples: `
		destroy cf target -s production && cf delete-service shop-db
		read cf target -s production && cf logs shop --recent
		read cf target -s production && cf curl '/v3/apps?names=shop'
		unknown cf target -s production && cf curl /v3/apps/a1/env
		unknown cf target -s production && cf curl /v3/apps -d @app.json
		destroy cf target -s production && cf curl -X DELETE /v3/apps/a1
		elsewhere cf target -s production && cf target -s staging && cf delete shop`,
	},
}

const cloudFoundrySelection = "cf space"

func cloudFoundry(c *engine.Call) {
	if space := c.Flag("-s"); space.Text != "" && lexicon.In("target t login l", c.Operand(0)) {
		c.Select(cloudFoundrySelection, space)
		engine.MayAimAt(c, policy.Identifier{Kind: policy.NameCloud, Name: space.Text, Part: "cloudfoundry"})
	}
	switch method := strings.ToUpper(c.Value("-X")); {
	case c.Operand(0) == "curl" && method == "DELETE":
		c.Reach(policy.Destroy, c.Targets())
	case c.Operand(0) == "curl" && (method == "GET" || !c.Has("-X -d")) && holdsNoSecret(c.Operand(1)):
		c.Reach(policy.Read, c.Targets())
	default:
		c.ByTable()
	}
}

// holdsNoSecret goes by a path of the platform's API. Version 2 gives an app's variables along with the app.
func holdsNoSecret(apiPath string) bool {
	resource, _, _ := strings.Cut(strings.TrimPrefix(apiPath, "/"), "?")
	return strings.HasPrefix(resource, "v3/") && !bash.HasHole(path.Base(resource)) &&
		!lexicon.HasWord(resource, "env environment details credentials parameters manifest")
}

// cloudFoundrySpace takes the targeted space, by its id or as a stage, and any app or service that is named.
func cloudFoundrySpace(c *engine.Call) []engine.Target {
	file := c.Path(path.Join(cmp.Or(c.Env.Get("CF_HOME"), "~"), ".cf", "config.json"))
	targeted := engine.Found{Text: toolconfig.ReadDocument(c, file).Get("SpaceFields", "Name").Text(), After: ", the targeted space"}
	space := engine.First(c.Selected(cloudFoundrySelection), targeted)
	return slices.Concat(c.Cloud("cloudfoundry", space), c.Stage(space), lookup.Resources(c, "cloudfoundry", c.From(1)))
}
