package cloud

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var awsRows = []engine.Program{
	{
		Names:      "aws awscli",
		Capability: policy.CapDeploy,
		Model:      aws,
		DryRun:     "--dry-run --dryrun --generate-cli-skeleton",
		Grammar: flags.Grammar{
			Switches: "--delete",
			Valued: `--profile --region --output --query --endpoint-url --color --cli-read-timeout --exclude --include --name
			--invocation-type --sql --query-string --statement --command --parameters --alias --acl --content-type --cache-control --change-batch ` + awsTextFlags,
		},
		Verbs: engine.Verbs{
			Offline: "., configure|help|sso|history|login|logout, codeartifact login, * help, eks update-kubeconfig",
			Read: `s3 ls|presign, logs tail|start-query|stop-query|filter-*|start-live-tail,
				* describe-*|list-*|get-*|head-*|search-*|lookup-*|simulate-*|estimate-*|validate-*|select-*|check-*|preview-*|download-*,
				* batch-get-*|transact-get-*|discover-*|batch-describe-*|batch-check-*|admin-get-*|admin-list-*|query|scan|wait|generate-*-report|generate-*-token|test-dns-answer|test-event-pattern,
				sts *, sqs receive-message, cloudformation validate-template|detect-stack-*, kms decrypt|encrypt`,
			Write: "* batch-write-item|run-instances|change-*|put-*|create-*|execute-change-set|restore-*-snapshot|restore-*-time|replace-*|reset-*, " +
				"* remove-permission|remove-tags*, s3 mb|cp|sync",
			Unknown: "lambda invoke, ssm start-session, ecs run-task",
			Destroy: "* batch-delete-*|schedule-key-deletion|release-address, dynamodb update-item, s3 sync --delete, s3 mv",
		},
		Examples: `
		read aws s3 sync s3://uploads ./uploads --delete --profile acme-live
		destroy aws --profile acme-live ec2 terminate-instances --instance-ids i-1
		destroy aws rds-data execute-statement --profile acme-live --sql 'TRUNCATE carts'
		elsewhere AWS_PROFILE=acme-live aws --endpoint-url http://localhost:4566 s3 rb s3://a
		elsewhere aws ecs update-service --cluster shop --service api-staging --profile acme-live
		write aws ecs update-service --cluster shop --service api --profile acme-live
		write aws ssm put-parameter --name /shop/production/tax --value 20
		elsewhere aws ssm put-parameter --name /shop/staging/prod_url --value a
		destroy aws eks update-kubeconfig --name shop --alias acme-prod && kubectl delete ns shop`,
	},
	{
		Names:      "eksctl s5cmd s4cmd s3cmd copilot",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--profile --region --name --cluster"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: AWSTarget}, {Flag: "-e --env", As: policy.NameStage}},
		Verbs:      engine.Verbs{Read: engine.UsualReads + ", * package", Offline: "version|help|completion"},
		Examples:   `destroy eksctl delete cluster --name shop --profile acme-live`,
	},
	{
		Names:      "chalice amplify ampx ecspresso rain kops",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--profile --region --stage --branch"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: AWSTarget}, {Find: engine.NamedInCall}},
		Verbs: engine.Verbs{
			Offline: "., init|new-project|local|package|build|fmt|render|mock|codegen|generate*|configure|add|version|help|completion",
			Read:    engine.UsualReads + ", " + "pull|url",
		},
		Examples: `destroy chalice delete --stage api --profile acme-live`,
	},
	{
		Names:      "aws-nuke cloud-nuke",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--profile --region -c --config"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: AWSTarget}},
		Verbs:      engine.Verbs{Destroy: "aws|defaults-aws, --no-dry-run, * --no-dry-run", Otherwise: policy.Read},
		Examples:   `destroy aws-nuke run -c nuke.yml --profile acme-live --no-dry-run`,
	},
}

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
	if holdsEveryStage(targets) && (c.Program.Capability != policy.CapDeploy || engine.NamesOtherStage(c) || takesOwnStage(c)) {
		targets = nil
	}
	words := slices.Clone(c.Operands)
	for _, flag := range c.Flags {
		if flag.HasValue && !lexicon.In(awsTextFlags, flag.Name) && flag.Value != profile.Text {
			words = append(words, flag.Value)
		}
	}
	named := lookup.Resources(c, "aws", words)
	if len(targets) > 0 && c.Program.ID() == "aws" && actsOnOtherStage(c, words) {
		c.TakesText()
		return slices.DeleteFunc(named, func(t engine.Target) bool { return t.Name.Name == profile.Text })
	}
	if len(named) == 0 && !policy.LooksNotLive(profile.Text) {
		named = namedForProduction(c, len(targets) > 0)
	}
	return append(targets, named...)
}

// deployedFlags name the things that a project has one of for each stage, often all in one account.
const deployedFlags = "--service --cluster --function-name --stack-name --environment-name"

// actsOnOtherStage reports whether the service or stack of a call is named for another stage, and nothing in the call for live.
func actsOnOtherStage(c *engine.Call, words []string) bool {
	isOther := func(flag flags.Flag) bool {
		return lexicon.In(deployedFlags, flag.Name) && lookup.OtherStageOf(flag.Value+flag.Next) != ""
	}
	isLive := func(word string) bool { return word != c.Value("--profile") && policy.LooksLive(word) }
	return slices.ContainsFunc(c.Flags, isOther) && !slices.ContainsFunc(words, isLive)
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

func aws(c *engine.Call) {
	effect := c.Verb()
	service, operation := c.Operand(0), c.Operand(1)
	if effect > policy.Read && service != "s3" && c.Action == c.Name+" "+service { // the service's name is no verb
		c.SetAction(service, operation)
		effect = c.UnlessDry(lexicon.GuessChange(operation))
	}
	profile := cmp.Or(c.Value("--profile"), c.Env.Get("AWS_PROFILE"))
	switch sql := c.Value("--sql --query-string --statement"); {
	case operation == "update-kubeconfig":
		kube.UseContext(c, cmp.Or(c.Value("--alias"), "arn:aws:eks:"+c.Value("--name")+":"+profile))
	case operation == "export-credentials":
		c.Prints("export AWS_PROFILE=" + profile + "\n")
	case effect == policy.NoEffect, c.Operand(2) == "help" && !c.Doubtful[2]:
		c.Offline()
	case service == "s3" && lexicon.In("cp sync", operation):
		transferBetween(c, effect, 2, AWSTarget)
	case sql != "" && service != "logs":
		c.Reach(query.EffectOfSQL(sql), AWSTarget(c))
	case operation == "invoke" && c.Value("--invocation-type") == "DryRun":
		c.Reach(policy.Read, AWSTarget(c))
	case operation == "start-session" && strings.Contains(strings.Join(c.Argv, " "), "StartPortForwarding") || strings.Contains(c.Value("--parameters"), "localPortNumber"):
		_, port, _ := strings.Cut(c.Value("--parameters"), "localPortNumber")
		targets := append(AWSTarget(c), engine.NamedIn(c, c.Flag("--parameters"))...)
		c.Tunnel(parse.Number(append(lexicon.Words(port), "")[0]), targets)
		c.Reach(policy.Read, targets)
	case operation == "batch-write-item" && strings.Contains(strings.Join(c.Words(), " "), "DeleteRequest"),
		operation == "change-resource-record-sets" && strings.Contains(c.Value("--change-batch"), "DELETE"):
		c.Reach(policy.Destroy, AWSTarget(c))
	case operation == "execute-command":
		c.Remote(AWSTarget(c)).Shell(cmp.Or(c.Value("--command"), "sh"))
	case operation == "send-command":
		_, script, _ := strings.Cut(c.Value("--parameters"), "commands")
		c.Remote(AWSTarget(c)).Shell(cmp.Or(strings.ReplaceAll(strings.Trim(script, `=:[]{}" `), `","`, "\n"), bash.Hole))
	default:
		c.Reach(effect, AWSTarget(c))
	}
}
