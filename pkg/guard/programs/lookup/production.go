package lookup

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// Production gives the production side of a site that also has previews:
// the linked site where the map lists it, and otherwise the stage of that name.
func Production(c *engine.Call, provider string, site engine.Found) []engine.Target {
	if targets := c.Cloud(provider, site); len(targets) > 0 {
		return targets
	}
	if len(c.Map().Stage("production")) == 0 && len(c.Map().Stage("prod")) > 0 {
		return c.Stage(engine.Found{Text: "prod"})
	}
	return c.Stage(engine.Found{Text: "production"})
}

// StageOrProduction gives the environments of a stage, which for "production" may be known only by the linked site.
func StageOrProduction(c *engine.Call, provider string, site, stage engine.Found) []engine.Target {
	if stage.Text == "production" {
		return Production(c, provider, site)
	}
	c.StaysHere() // any other stage is a preview, unless the map lists it
	return c.Stage(stage)
}

// LinkedFolder gives the entry for this folder, or the nearest above it, in a tool's table of linked folders.
func LinkedFolder(c *engine.Call, links toolconfig.Document) toolconfig.Document {
	for dir := range toolconfig.Upward(c.Dir) {
		if link := links.Get(dir); link.Exists() {
			return link
		}
	}
	return toolconfig.Document{}
}

// StripeLiveMode gives the environments that Stripe's live mode stands for: those that list an account there, or else production.
func StripeLiveMode(c *engine.Call) []engine.Target {
	how := engine.Found{Before: "would run in Stripe's live mode, which belongs to "}
	var targets []engine.Target
	for _, account := range c.Map().Own(policy.NameCloud) {
		if account.Part == "stripe" {
			targets = append(targets, how.Targets([]reach.Name{account})...)
		}
	}
	if len(targets) == 0 {
		targets = Production(c, "", engine.Found{})
		for i := range targets {
			targets[i].How = "would run in Stripe's live mode"
		}
	}
	return targets
}

// IsStripeLiveKey reports whether a text holds one of Stripe's secret keys for live mode.
func IsStripeLiveKey(text string) bool {
	return strings.Contains(text, "sk_live_") || strings.Contains(text, "rk_live_")
}

// ProductionUnlessTold is the target of a tool that has no stages of its own: what the call names, or else production.
func ProductionUnlessTold(c *engine.Call) []engine.Target {
	if named := engine.NamedInCall(c); len(named) > 0 {
		return named
	}
	if engine.NamesOtherStage(c) && c.Operand(0) != "preview" {
		return nil
	}
	return Production(c, "", engine.Found{})
}
