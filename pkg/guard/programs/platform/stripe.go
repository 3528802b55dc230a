package platform

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var stripeRows = []engine.Program{
	{
		Names:      "stripe",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--api-key -p --project-name -d --data -e --expand -f --forward-to --limit", Switches: "--live", Letters: "cs"},
		Target:     []engine.Source{{Find: stripeMode}},
		Verbs: engine.Verbs{
			Offline: "., login|logout|config|version|help|completion|samples|serve|docs|resources|status|open|plugin|community|feedback",
			Read:    "get|listen|logs, ** list|list_*|retrieve|retrieve_*|search|upcoming",
			Write:   "post|trigger|fixtures",
		},
		Examples: `
		write stripe refunds create --charge ch_1 --live
		destroy stripe customers delete cus_1 --live
		read stripe customers list --live
		elsewhere stripe customers delete cus_1`,
	},
}

// stripeMode is test mode, unless the flag or the key says otherwise.
func stripeMode(c *engine.Call) []engine.Target {
	key := engine.First(c.Variable("STRIPE_API_KEY"), c.Flag("--api-key"))
	if listed := engine.StandsFor(c, key); len(listed) > 0 {
		return listed
	}
	if c.Has("--live") || lookup.IsStripeLiveKey(key.Text) {
		return lookup.StripeLiveMode(c)
	}
	c.StaysHere()
	return nil
}
