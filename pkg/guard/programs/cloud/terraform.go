package cloud

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var terraformRows = []engine.Program{
	{
		Names:      "terraform tofu terragrunt",
		Capability: policy.CapDeploy,
		Model:      terraform,
		Grammar: flags.Grammar{
			Switches: "-destroy -refresh-only -upgrade -reconfigure",
			Words:    true,
			Valued: "-chdir -var -var-file -target -replace -out -state -backend-config -working-dir -terragrunt-working-dir -lock-timeout " +
				"-parallelism -filter " + excludeFlags,
		},
		Verbs: engine.Verbs{
			Offline: `., init|fmt|hclfmt|hcl|validate|version|providers|get|graph|login|logout|metadata|modules|help|render*|find|fd|list|ls|dag|info|catalog|scaffold,
				stack generate|clean,
				workspace list|show|select|new`,
			Read:    "plan|plan-all|show|output|console, state list|show|pull",
			Write:   "apply|apply-all|import|refresh|taint|untaint|force-unlock|test, init -migrate-state|-force-copy, state mv|replace-provider",
			Destroy: "destroy|destroy-all, backend delete, apply -destroy|-replace, state rm|push, workspace delete",
		},
		Examples: `
		write tofu apply -var-file=envs/production.tfvars
		write cd infra/prod && terragrunt run-all apply
		destroy export TF_WORKSPACE=prod; terraform plan -destroy -out=p && terraform apply p
		elsewhere terraform destroy -var-file staging.tfvars`,
	},
}

func terraform(c *engine.Call) {
	c.Dir = c.Path(c.Value("-chdir -working-dir -terragrunt-working-dir"))
	everyUnit := c.Name == "terragrunt" && unwrapTerragrunt(c)
	c.Flags = append(c.Parse(c.Program.Grammar, parse.Words(c.Env.Get("TF_CLI_ARGS")+" "+c.Env.Get("TF_CLI_ARGS_"+c.Operand(0)))).Flags, c.Flags...)
	effect, selection := c.Verb(), "terraform workspace in "+c.Dir
	switch verb := c.Operand(0); {
	case verb == "workspace" && lexicon.In("select new", c.Operand(1)):
		c.Select(selection, engine.Found{Text: c.Operand(2), After: ", the workspace selected earlier in the command"})
	case verb == "workspace" && effect == policy.Destroy:
		c.Reach(effect, c.Stage(c.Given(c.Operand(2))))
		return
	case verb == "init" && c.Has("-backend-config"):
		c.Select("terraform backend in "+c.Dir, engine.Found{Text: strings.Join(c.All("-backend-config"), "\n")})
	case verb == "plan" && c.Has("-out"):
		c.Select("terraform plan "+c.Path(c.Value("-out")), engine.Found{Text: strings.Join(c.Argv[1:], "\n")})
	case verb == "apply" && c.Operand(1) != "": // a saved plan carries the flags that it was made with
		planned := c.Parse(c.Program.Grammar, strings.Split(c.Selected("terraform plan "+c.Path(c.Operand(1))).Text, "\n"))
		c.Flags = append(c.Flags, planned.Flags...)
		effect = c.Verb()
	}
	switch {
	case effect == policy.NoEffect:
		c.LocalEffect()
	case everyUnit:
		for _, dir := range terragruntUnits(c) {
			unit := *c
			unit.Dir = dir
			unit.Reach(effect, terraformTargets(&unit, selection))
		}
	default:
		c.Reach(effect, terraformTargets(c, selection))
	}
}

func terraformTargets(c *engine.Call, selection string) []engine.Target {
	file := c.Path(cmp.Or(c.Env.Get("TF_DATA_DIR"), ".terraform") + "/environment")
	text, _ := c.ReadFile(file)
	workspace := engine.First(c.Variable("TF_WORKSPACE"), c.Selected(selection),
		engine.Found{Text: strings.TrimSpace(text), After: ", the selected workspace"})
	targets := slices.Concat(c.Stage(workspace), c.Cloud("terraform", workspace), stageInSettings(c))
	files := c.All("-var-file -state")
	if c.Operand(0) == "apply" && len(files) == 0 && path.Ext(c.Operand(1)) != "" { // a plan from an earlier call shows only its name
		targets = append(targets, lookup.StagesAmong(c, lexicon.Words(path.Base(c.Operand(1))), engine.Found{Before: "applies a plan for "})...)
	}
	for _, name := range append(files, strings.Split(c.Selected("terraform backend in "+c.Dir).Text, "\n")...) {
		targets = append(targets, lookup.EnvironmentOfFile(c, name[strings.LastIndex(name, "=")+1:])...)
	}
	if len(targets) == 0 { // what is selected by name says more than the folder that all stages share
		targets = append(lookup.EnvironmentOfFile(c, "."), providerSettings(c)...)
	}
	if len(targets) == 0 {
		targets = stateTargets(c, workspace.Text)
	}
	profile := c.Variable("AWS_PROFILE")
	if profile.Text != "" && len(targets) > 0 && pinsProfile(c) {
		profile = engine.Found{}
	}
	return slices.Concat(
		targets,
		c.Cloud("aws", profile),
		c.Cloud("gcp", c.Variable("GOOGLE_PROJECT GOOGLE_CLOUD_PROJECT")),
		c.Cloud("azure", c.Variable("ARM_SUBSCRIPTION_ID")),
	)
}

// stageInSettings takes a stage from -var environment=production and its like.
func stageInSettings(c *engine.Call) []engine.Target {
	var targets []engine.Target
	for _, setting := range c.All("-var -c --context") {
		if key, value, _ := strings.Cut(setting, "="); lexicon.In("env environment stage envname environmentname stagename", lexicon.Fold(key)) {
			targets = append(targets, c.Stage(c.Given(value))...)
		}
	}
	return append(targets, c.Stage(c.Variable("TF_VAR_env TF_VAR_environment TF_VAR_stage"))...)
}
