package programs

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

const azureSwitch = "azure subscription"

func azure(c *call) {
	c.Offline()
	if c.Operand(0) == "account" && c.Operand(1) == "set" {
		c.Select(azureSwitch, c.Flag("--subscription -s -n"))
	}
	if c.Operand(1) == "get-credentials" {
		useKubeContext(c, c.Value("-n --name"))
		return
	}
	if len(c.Operands) == 0 || lexicon.In("account login logout config configure extension version bicep upgrade", c.Operand(0)) {
		return
	}
	chosen := engine.First(c.Flag("--subscription"), c.Selected(azureSwitch))
	targets := append(c.Cloud("azure", chosen), resources(c, "azure", c.All("-g --resource-group -n --name --account-name --server"))...)
	for _, s := range toolconfig.AzureSubscriptions(c, c.Env.Get) {
		if chosen.Text == "" && s.Default || slices.Contains([]string{s.ID, s.Name}, chosen.Text) {
			subscription := found{After: ", its subscription"}
			targets = slices.Concat(targets, c.Cloud("azure", subscription.With(s.ID)), c.Cloud("azure", subscription.With(s.Name)))
		}
	}
	c.Reach(c.Verb(), targets)
}
