package http

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// deployHooks start the addresses at which a platform deploys a site when it is called, by whatever method.
const deployHooks lexicon.Set = `api.render.com/deploy/ api.netlify.com/build_hooks/ api.vercel.com/v1/integrations/deploy/
	api.cloudflare.com/client/v4/pages/webhooks/deploy_hooks/`

func isDeployHook(url string) bool {
	return deployHooks.HasPrefixOf(strings.TrimPrefix(url, "https://"))
}

// hookTarget is production, unless the variable that holds the address is named for another stage. The address itself tells nothing.
func hookTarget(c *engine.Call, url engine.Found) []engine.Target {
	for _, value := range c.Process().Expanded {
		if strings.Contains(url.Text, value.Text) && policy.LooksNotLive(value.Name) {
			return nil
		}
	}
	return lookup.ProductionUnlessTold(c)
}
