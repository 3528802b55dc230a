package cloud

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// awsTextFlags take data or prose, in which an id is only text.
const awsTextFlags = "--value --message --message-body --subject --description --comment --secret-string"

// AWSTarget takes the profile in force, the account that it signs in to, and any resource that is named.
func AWSTarget(c *engine.Call) []engine.Target {
	endpoint := engine.First(c.Flag("--endpoint-url"), c.Variable("AWS_ENDPOINT_URL"))
	if endpoint.Text != "" && !strings.Contains(endpoint.Text, "amazonaws.com") {
		return append(c.Address(endpoint, 0), endpoint.Targets(c.Map().Cloud("cloudflare", c.Operand(2)))...)
	}
	profile := engine.First(c.Flag("--profile --aws-profile"), c.Variable("AWS_PROFILE AWS_DEFAULT_PROFILE"))
	if c.Env.Get("AWS_ACCESS_KEY_ID") == "" && !c.Away {
		profile = engine.First(profile, engine.Found{Text: engine.DefaultProfile, After: ", by its default profile"})
	}
	targets := c.Cloud("aws", profile)
	if len(targets) == 0 && profile.Text != "" {
		account := toolconfig.AWSAccount(c, c.Env.Get, profile.Text)
		targets = c.Cloud("aws", engine.Found{Text: account, After: ", the account of its profile"})
	}
	if holdsEveryStage(targets) && (c.Program.Capability != policy.CapDeploy && profile.Text == engine.DefaultProfile || engine.NamesOtherStage(c) || takesOwnStage(c)) {
		targets = nil
	}
	words := slices.Clone(c.Operands)
	for _, flag := range c.Flags {
		if flag.HasValue && !lexicon.In(awsTextFlags, flag.Name) && flag.Value != profile.Text {
			words = append(words, flag.Value)
		}
	}
	named := lookup.Resources(c, "aws", words)
	if len(targets) > 0 && actsOnOtherStage(c, words) {
		c.TakesText()
		return named
	}
	if len(named) == 0 && !policy.LooksNotLive(profile.Text) {
		named = namedForProduction(c, len(targets) > 0)
	}
	return append(targets, named...)
}

// deployedFlags name the things that a project has one of for each stage, often all in one account.
const deployedFlags = "--service --cluster --function-name --stack-name --environment-name"

// actsOnOtherStage reports whether the service, stack or bucket of a call is named for another stage, and nothing in the call for live.
func actsOnOtherStage(c *engine.Call, words []string) bool {
	var names []string
	switch c.Program.ID() {
	case "serverless":
		names = c.All("-s --stage")
	case "aws":
		for _, flag := range c.Flags {
			if lexicon.In(deployedFlags, flag.Name) {
				names = append(names, flag.Value+flag.Next)
			}
		}
		buckets := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, "s3://") })
		if len(buckets) == 1 {
			label := strings.TrimPrefix(buckets[0], "s3://")
			names = append(names, label[:strings.IndexAny(label+"/", "./")])
		}
	}
	isOther := func(name string) bool { return lookup.OtherStageOf(name) != "" }
	return slices.ContainsFunc(names, isOther) && !slices.ContainsFunc(words, policy.LooksLive)
}

// namedForProduction gives production where the path of a parameter or a secret lies under that stage.
// In an account that the map has for another stage, a resource that is named like live speaks against the map.
func namedForProduction(c *engine.Call, isAccountListed bool) []engine.Target {
	var names []string
	for _, flag := range c.Flags {
		if lexicon.In("--name --names --path --secret-id", flag.Name) && strings.Contains(flag.Value, "/") {
			names = append(names, strings.Split(path.Dir(flag.Value+flag.Next), "/")...)
		} else if isAccountListed && strings.HasSuffix(flag.Name, "-name") && !lexicon.Set("--source --alias --key").HasPrefixOf(flag.Name) {
			names = append(names, flag.Value+flag.Next)
		}
	}
	if slices.ContainsFunc(names, policy.LooksLive) && !slices.ContainsFunc(names, policy.LooksNotLive) && !engine.NamesOtherStage(c) {
		return lookup.Production(c, "", engine.Found{})
	}
	return nil
}

// holdsEveryStage reports whether an account is known not to be live's alone: it is the default one, or several environments list it.
func holdsEveryStage(account []engine.Target) bool {
	return slices.ContainsFunc(account, func(t engine.Target) bool {
		return t.Name.Name == engine.DefaultProfile || t.Project == account[0].Project && t.Environment != account[0].Environment
	})
}

// takesOwnStage reports whether a program works on the stage that its settings or a flag give, which is otherwise a developer's.
func takesOwnStage(c *engine.Call) bool {
	return c.Name == "chalice" || c.Program.ID() == "serverless" && c.InFile("serverless.yml serverless.yaml serverless.ts sst.config.ts sst.json", "").Text != ""
}
