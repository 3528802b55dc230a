package cloud

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/policy"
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
		elsewhere aws s3 sync dist s3://beta.shop.example --profile acme-live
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
