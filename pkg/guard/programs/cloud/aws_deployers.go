package cloud

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var awsDeployerRows = []engine.Program{
	{
		Names:      "eb",
		Capability: policy.CapDeploy,
		Model:      beanstalk,
		Grammar:    flags.Grammar{Valued: "--profile -r --region -e --environment -l --label -m --message --version --timeout -c --command -n --destination_name -i --instance"},
		Target:     []engine.Source{{Find: beanstalkEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., init|use|local|codesource|list",
			Read:    "status|health|events|logs|printenv|open|console|appversion|clone, config get|list|save, platform show|list, tags --list",
			Write:   "deploy|setenv|config|swap|abort|scale|upgrade|restore|create",
		},
		Examples: `
		destroy eb terminate shop --profile acme-live
		unmapped mkdir -p .elasticbeanstalk && echo 'branch-defaults: {main: {environment: shop-prod}}' > .elasticbeanstalk/config.yml && eb deploy
		elsewhere eb use shop-staging && eb setenv TAX=20
		read eb ssh shop --profile acme-live -c uptime`,
	},
	{
		Names:      "zappa",
		Capability: policy.CapDeploy,
		Model:      zappa,
		Grammar:    flags.Grammar{Valued: "-s --settings_file --since --filter -n --num-rollback"},
		Target:     []engine.Source{{Find: zappaStage}},
		Verbs:      engine.Verbs{Offline: "., init|package|template|save-python-settings-file", Read: "status|tail", Write: "certify|schedule|unschedule"},
		Examples: `
		write zappa update production
		write zappa manage --all migrate
		read zappa manage production showmigrations
		elsewhere zappa undeploy dev`,
	},
}

const beanstalkSelection = "eb environment"

func beanstalk(c *engine.Call) {
	if c.Operand(0) == "use" {
		c.Select(beanstalkSelection, c.Given(c.Operand(1)))
	}
	if c.Operand(0) == "ssh" {
		c.SetAction("ssh")
		c.Remote(c.Targets()).Shell(cmp.Or(c.Value("-c --command"), "sh"))
		return
	}
	c.ByTable()
}

// beanstalkEnvironment is the one that is named, or else the current branch's. The account counts where that name tells nothing.
func beanstalkEnvironment(c *engine.Call) []engine.Target {
	named := c.Operand(1)
	switch {
	case c.Operand(0) == "scale":
		named = c.Operand(2)
	case lexicon.In("setenv appversion platform", c.Operand(0)), lexicon.In("get list save put delete", named):
		named = ""
	}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, ".elasticbeanstalk/config.yml")
	defaults := toolconfig.ParseDocument(file, text).Get("branch-defaults")
	configured := cmp.Or(defaults.Get(git.Repository(c).Branch, "environment").Text(), defaults.Get("default", "environment").Text())
	environment := engine.First(c.Flag("-e --environment"), c.Given(named), c.Selected(beanstalkSelection), engine.FromFile(file, configured))
	targets := c.Cloud("aws", environment)
	if c.Operand(0) == "swap" {
		return append(targets, append(c.Cloud("aws", c.Flag("-n --destination_name")), AWSTarget(c)...)...)
	}
	if len(targets) > 0 || policy.LooksNotLive(environment.Text) {
		return targets
	}
	return AWSTarget(c)
}

func zappa(c *engine.Call) {
	if c.Operand(0) == "manage" {
		c.SetAction("manage")
		command := c.From(2)
		if c.Has("--all") { // no stage comes first
			command = c.From(1)
		}
		c.Remote(append(c.Targets(), engine.NamedInVariables(c)...)).Shell("django-admin " + strings.Join(command, " "))
		return
	}
	c.ByTable()
}

// zappaStage may be left out where the settings have only one.
func zappaStage(c *engine.Call) []engine.Target {
	stage := c.Given(c.Operand(1))
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "zappa_settings.json", "zappa_settings.yml", "zappa_settings.yaml", "zappa_settings.toml")
	if stages := toolconfig.ParseDocument(file, text).Keys(); stage.Text == "" && len(stages) == 1 {
		stage = engine.FromFile(file, stages[0])
	}
	if c.Has("--all") {
		return lookup.Production(c, "", engine.Found{})
	}
	return append(lookup.Stage(c, stage), AWSTarget(c)...)
}
