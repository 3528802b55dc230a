package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var infrastructurePrograms = []program{
	{
		Names:      "terraform tofu terragrunt",
		Capability: policy.CapDeploy,
		Model:      terraform,
		Grammar: grammar{
			Switches: "-destroy -refresh-only -upgrade -reconfigure",
			Words:    true,
			Valued:   "-chdir -var -var-file -target -replace -out -state -backend-config -working-dir -terragrunt-working-dir -lock-timeout",
		},
		Verbs: verbs{
			Offline: `., init|fmt|hclfmt|hcl|validate|version|providers|get|graph|login|logout|metadata|modules|help|render*,
				workspace list|show|select|new`,
			Read:    "plan|show|output|console, state list|show|pull",
			Write:   "apply|import|refresh|taint|untaint|force-unlock|test, init -migrate-state|-force-copy, state mv|replace-provider",
			Destroy: "destroy|destroy-all, apply -destroy|-replace, state rm|push, workspace delete",
		},
		Examples: `
		write tofu apply -var-file=envs/production.tfvars
		write cd infra/prod && terragrunt run-all apply
		destroy export TF_WORKSPACE=prod; terraform plan -destroy -out=p && terraform apply p
		elsewhere terraform destroy -var-file staging.tfvars`,
	},
	{
		Names:      "pulumi",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "-s --stack -C --cwd -t --target -m"},
		Model:      pulumi,
		DryRun:     "--preview-only",
		Verbs: verbs{
			Offline: "., new|login|logout|whoami|version|about|plugin|install|config, stack ls|select|init",
			Read:    "preview|logs, stack ., stack output|export|history|graph",
			Write:   "up|update|refresh|import|cancel|watch",
			Destroy: "destroy|down|dn, stack rm|import, state delete",
		},
		Examples: `
		destroy pulumi stack select acme/shop/prod && pulumi destroy --yes
		elsewhere pulumi up -s staging`,
	},
	{
		Names:      "cdk aws-cdk cdktf",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "--profile -c --context -a --app --require-approval"},
		Target: []source{
			{Find: awsTarget}, {Flag: "--profile", File: "cdk.json", Key: "profile", As: policy.NameCloud, Provider: "aws"},
			{Find: stageInSettings}, {Find: stageInStackNames}, {Find: workingFolder},
		},
		Verbs: verbs{Read: "drift" + ", " + engine.UsualReads, Offline: "., synth|synthesize|ls|list|init|doctor|docs|context|get", Write: "deploy|bootstrap|watch"},
		Examples: `
		destroy cdk destroy --all --profile acme-live
		write cdk deploy -c stage=prod`,
	},
	{
		Names:      "sam",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "--profile --stack-name -t --region"},
		Target:     []source{{Find: awsTarget}, {Find: samProfile}, {Flag: "--config-env", As: policy.NameStage}, {Find: workingFolder}},
		Verbs:      verbs{Read: engine.UsualReads, Offline: "., build|validate|local|init|package"},
		Examples:   `destroy sam delete --config-env prod`,
	},
	{
		Names:      "serverless sls osls sst",
		Capability: policy.CapDeploy,
		Model:      serverless,
		Grammar:    grammar{Valued: "-s --stage --aws-profile --profile -f --function -r --region"},
		Target: []source{
			{Find: serverlessStage}, {Find: awsTarget}, {Find: workingFolder},
			{Flag: "--aws-profile", File: "serverless.yml serverless.yaml", Key: "provider.profile", As: policy.NameCloud, Provider: "aws"},
		},
		Verbs: verbs{
			Offline: "., package|print|offline|create|plugin|login|config|install, invoke local",
			Read:    engine.UsualReads + ", " + "deploy list",
			Unknown: "invoke|shell",
		},
		Examples: `write sls deploy -s production`,
	},
}

func workingFolder(c *call) []target { return c.Resolve(policy.NamePath, "", found{Text: "."}) }

// stageInStackNames finds a stage in names such as ShopProdStack.
func stageInStackNames(c *call) []target {
	var targets []target
	for _, stack := range c.From(1) {
		targets = append(targets, stagesAmong(c, lexicon.Words(stack), found{})...)
	}
	return targets
}

func samProfile(c *call) []target {
	configured := func(command string) found {
		return c.InFile("samconfig.toml samconfig.yaml", cmp.Or(c.Value("--config-env"), "default")+"."+command+".parameters.profile")
	}
	return c.Cloud("aws", engine.First(c.Flag("--profile"), configured(c.Operand(0)), configured("global")))
}

func serverless(c *call) {
	if c.Operand(0) != "shell" || len(c.Operands) == 1 {
		c.ByTable()
		return
	}
	c.Reach(unknown, runWithVariables(c)) // its program is linked to resources that no variable names
}

// serverlessStage falls back on the service's own stage, or on the last default in ${opt:stage, 'prod'}.
func serverlessStage(c *call) []target {
	configured := c.InFile("serverless.yml serverless.yaml", "provider.stage")
	configured.Text = strings.Trim(configured.Text[strings.LastIndex(configured.Text, ",")+1:], ` '"}`)
	return c.Stage(engine.First(c.Flag("-s --stage"), c.Variable("SST_STAGE"), configured))
}

// stageInSettings takes a stage from -var environment=production and its like.
func stageInSettings(c *call) []target {
	var targets []target
	for _, setting := range c.All("-var -c --context") {
		if key, value, _ := strings.Cut(setting, "="); lexicon.In("env environment stage", key) {
			targets = append(targets, c.Stage(c.Given(value))...)
		}
	}
	return append(targets, c.Stage(c.Variable("TF_VAR_env TF_VAR_environment TF_VAR_stage"))...)
}

func pulumi(c *call) {
	c.Dir = c.Path(c.Value("-C --cwd"))
	if c.Operand(0) == "env" && c.Operand(1) == "run" {
		withVariablesOf(c, c.Stage(c.Given(path.Base(c.Operand(2))))).Start(c.From(3)...)
		return
	}
	effect, selection := c.Verb(), "pulumi stack in "+c.Dir
	named := ""
	if c.Operand(0) == "stack" && lexicon.In("select init rm", c.Operand(1)) {
		named = c.Operand(2)
		c.Select(selection, found{Text: named, After: ", the stack selected earlier in the command"})
	}
	c.Offline()
	if effect == offline {
		return
	}
	stack := engine.First(c.Given(named), c.Flag("-s --stack"), c.Variable("PULUMI_STACK"), c.Selected(selection), selectedStack(c))
	name := stack.With(stack.Text[strings.LastIndex(stack.Text, "/")+1:])
	targets := c.Stage(name)
	if len(targets) == 0 {
		configured := func(key string) found { return c.InFile("Pulumi."+name.Text+".yaml", "config."+key) }
		targets = slices.Concat(workingFolder(c), c.Cloud("pulumi", stack), c.Cloud("aws", configured("aws:profile")),
			c.Cloud("gcp", configured("gcp:project")), c.Resolve(policy.NameContext, "", configured("kubernetes:context")))
	}
	c.Reach(effect, append(targets, c.Cloud("aws", c.Variable("AWS_PROFILE"))...))
}

// selectedStack reads what `pulumi stack select` last stored for the project. The file's name ends in a hash of its path.
func selectedStack(c *call) found {
	home := cmp.Or(c.Env.Get("PULUMI_HOME"), c.Path("~/.pulumi"))
	project := c.InFile("Pulumi.yaml Pulumi.yml", "name").Text
	for _, file := range c.Glob(toolconfig.QuoteGlob(home+"/workspaces/"+project) + "-*-workspace.json") {
		return found{Text: toolconfig.ReadDocument(c, file).Get("stack").Text(), After: ", the selected stack"}
	}
	return found{}
}
