package cloud

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var infrastructureRows = []engine.Program{
	{
		Names:      "cdk aws-cdk cdktf",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--profile -c --context -a --app --require-approval"},
		Target: []engine.Source{
			{Find: AWSTarget}, {Flag: "--profile", File: "cdk.json", Key: "profile", As: policy.NameCloud, Provider: "aws"},
			{Find: stageInSettings}, {Find: stageInStackNames}, {Find: workingFolder},
		},
		Verbs: engine.Verbs{Read: "drift, " + engine.UsualReads, Offline: "., metadata|notices|acknowledge|synth|synthesize|ls|list|init|doctor|docs|context|get", Write: "deploy|bootstrap|watch"},
		Examples: `
		destroy cdk destroy --all --profile acme-live
		write cdk deploy -c stage=prod
		unmapped cdk deploy -c stage=prd-eu`,
	},
	{
		Names:      "sam",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--profile --stack-name -t --region"},
		Target:     []engine.Source{{Find: AWSTarget}, {Find: samProfile}, {Flag: "--config-env", As: policy.NameStage}, {Find: workingFolder}},
		Verbs:      engine.Verbs{Read: engine.UsualReads + ", traces", Offline: "., build|validate|local|init|package"},
		Examples:   `destroy sam delete --config-env prod`,
	},
	{
		Names:      "serverless sls osls sst",
		Capability: policy.CapDeploy,
		Model:      serverless,
		Grammar:    flags.Grammar{Valued: "-s --stage --aws-profile --profile -f --function -r --region"},
		Target: []engine.Source{
			{Find: serverlessStage}, {Find: AWSTarget}, {Find: workingFolder},
			{Flag: "--aws-profile", File: "serverless.yml serverless.yaml", Key: "provider.profile", As: policy.NameCloud, Provider: "aws"},
		},
		Verbs: engine.Verbs{
			Offline: "., package|build|print|offline|create|plugin|login|config|install|types|version|telemetry, invoke local",
			Read:    engine.UsualReads + ", tunnel|console, deploy list",
			Unknown: "invoke|shell",
		},
		Examples: `
		write sls deploy -s production
		write sls deploy -s eu --aws-profile acme-live
		elsewhere AWS_PROFILE=acme-live sls deploy -s staging`,
	},
}

func workingFolder(c *engine.Call) []engine.Target {
	return c.Resolve(policy.NamePath, "", engine.Found{Text: "."})
}

// stageInStackNames finds a stage in names such as ShopProdStack.
func stageInStackNames(c *engine.Call) []engine.Target {
	var targets []engine.Target
	for _, stack := range c.From(1) {
		targets = append(targets, lookup.StagesAmong(c, lexicon.Words(stack), engine.Found{})...)
	}
	return targets
}

func samProfile(c *engine.Call) []engine.Target {
	configured := func(command string) engine.Found {
		return c.InFile("samconfig.toml samconfig.yaml", cmp.Or(c.Value("--config-env"), "default")+"."+command+".parameters.profile")
	}
	return c.Cloud("aws", engine.First(c.Flag("--profile"), configured(c.Operand(0)), configured("global")))
}

func serverless(c *engine.Call) {
	if c.Operand(0) != "shell" || len(c.Operands) == 1 {
		c.ByTable()
		return
	}
	c.Reach(policy.Unknown, lookup.RunWithVariables(c)) // its program is linked to resources that no variable names
}

// serverlessStage falls back on the service's own stage, or on the last default in ${opt:stage, 'prod'}.
func serverlessStage(c *engine.Call) []engine.Target {
	configured := c.InFile("serverless.yml serverless.yaml", "provider.stage")
	configured.Text = strings.Trim(configured.Text[strings.LastIndex(configured.Text, ",")+1:], ` '"}`)
	return c.Stage(engine.First(c.Flag("-s --stage"), c.Variable("SST_STAGE"), configured, engine.Found{Text: "dev", After: ", its default"}))
}
