package cloud

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var azureRows = []engine.Program{
	{
		Names:      "az",
		Capability: policy.CapDeploy,
		Model:      azure,
		DryRun:     "--what-if --dry-run --dryrun",
		Grammar:    flags.Grammar{Valued: "--subscription -s --slot -o --output --query --value " + azureResourceFlags},
		Verbs: engine.Verbs{
			Read:    "** list|list-*|show|show-*|get-*|tail|exists|wait|query|download|download-*|export|validate|what-if|check-*|browse, aks browse, acr login",
			Write:   "** remove-*|replace|reset",
			Unknown: "** ssh|connect|invoke|exec|execute",
		},
		Examples: `
		unmapped az webapp deployment slot swap -n shop-prod --slot staging
		elsewhere az webapp deploy -n shop-prod --slot staging
		unmapped az group delete -n Acme.Shop.Prod
		elsewhere az group delete -n scratch --yes`,
	},
}

const azureResourceFlags = `-g --resource-group -n --name --account-name --server --server-name --vault-name --cluster-name --namespace-name
	--registry --plan --app --workspace-name --profile-name`

const azureSwitch = "azure subscription"

func azure(c *engine.Call) {
	c.Offline()
	if c.Operand(0) == "account" && c.Operand(1) == "set" {
		c.Select(azureSwitch, c.Flag("--subscription -s -n"))
	}
	if c.Operand(1) == "get-credentials" {
		kube.UseContext(c, c.Value("-n --name"))
		return
	}
	if len(c.Operands) == 0 || lexicon.In("account login logout config configure extension version bicep upgrade", c.Operand(0)) {
		return
	}
	if slot := c.Flag("--slot"); lookup.OtherStageOf(slot.Text) != "" && !slices.Contains(c.Operands, "swap") { // a slot is an app of its own
		c.Reach(c.Verb(), c.Stage(slot))
		c.TakesText()
		return
	}
	chosen := engine.First(c.Flag("--subscription"), c.Selected(azureSwitch))
	targets := append(c.Cloud("azure", chosen), lookup.Resources(c, "azure", c.All(azureResourceFlags))...)
	if c.Operand(0) == "aks" {
		targets = append(targets, lookup.Clusters(c, c.All("-n --name --cluster-name"))...)
	}
	for _, s := range toolconfig.AzureSubscriptions(c, c.Env.Get) {
		if chosen.Text == "" && s.Default || slices.Contains([]string{s.ID, s.Name}, chosen.Text) {
			subscription := engine.Found{After: ", its subscription"}
			targets = slices.Concat(targets, c.Cloud("azure", subscription.With(s.ID)), c.Cloud("azure", subscription.With(s.Name)))
		}
	}
	c.Reach(c.Verb(), targets)
}
