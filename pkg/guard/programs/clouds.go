package programs

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var cloudPrograms = []program{
	{
		Names:      "aws awscli",
		Capability: policy.CapDeploy,
		Model:      aws,
		DryRun:     "--dry-run --dryrun --generate-cli-skeleton",
		Grammar: grammar{
			Switches: "--delete",
			Valued: `--profile --region --output --query --endpoint-url --color --cli-read-timeout --exclude --include --name
			--sql --query-string --statement --command --parameters --alias --acl --content-type --cache-control --change-batch ` + awsTextFlags,
		},
		Verbs: verbs{
			Offline: "., configure|help|sso|history, * help, eks update-kubeconfig",
			Read: `s3 ls|presign, logs tail|start-query|filter-*|start-live-tail,
				* describe-*|list-*|get-*|head-*|search-*|lookup-*|simulate-*|estimate-*|validate-*|select-*|check-*|preview-*|download-*,
				* batch-get-*|batch-describe-*|query|scan|wait|generate-*-report|generate-*-token|test-dns-answer|test-event-pattern,
				sts *, sqs receive-message, cloudformation validate-template|detect-stack-*, kms decrypt|encrypt`,
			Write: "* run-instances|change-*|put-*|create-*|execute-change-set|restore-*-snapshot|restore-*-time|replace-*|reset-*, " +
				"* remove-permission|remove-tags*, s3 mb|cp|sync",
			Unknown: "lambda invoke, ssm start-session, ecs run-task",
			Destroy: "* batch-delete-*|schedule-key-deletion|release-address, dynamodb update-item, s3 sync --delete, s3 mv",
		},
		Examples: `
		read aws s3 sync s3://uploads ./uploads --delete --profile acme-live
		destroy aws --profile acme-live ec2 terminate-instances --instance-ids i-1
		destroy aws rds-data execute-statement --profile acme-live --sql 'TRUNCATE carts'
		elsewhere AWS_PROFILE=acme-live aws --endpoint-url http://localhost:4566 s3 rb s3://a
		destroy aws eks update-kubeconfig --name shop --alias acme-prod && kubectl delete ns shop`,
	},
	{
		Names:      "eksctl s5cmd s4cmd s3cmd eb copilot",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "--profile --region --name --cluster"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: awsTarget}, {Flag: "--env", As: policy.NameStage}},
		Verbs:      verbs{Read: engine.UsualReads, Offline: "version|help|completion"},
		Examples:   `destroy eksctl delete cluster --name shop --profile acme-live`,
	},
	{
		Names:      "chalice zappa amplify ampx ecspresso rain kops",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "--profile --region --stage --branch"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: awsTarget}, {Find: engine.NamedInCall}},
		Verbs: verbs{
			Offline: "., init|new-project|local|package|build|fmt|render|mock|codegen|generate*|configure|add|version|help|completion",
			Read:    engine.UsualReads + ", " + "pull|url",
		},
		Examples: `destroy zappa undeploy api --profile acme-live`,
	},
	{
		Names:      "aws-nuke cloud-nuke",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "--profile --region -c --config"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: awsTarget}},
		Verbs:      verbs{Destroy: "aws|defaults-aws, --no-dry-run, * --no-dry-run", Otherwise: read},
		Examples:   `destroy aws-nuke run -c nuke.yml --profile acme-live --no-dry-run`,
	},
	{
		Names:      "gcloud",
		Capability: policy.CapDeploy,
		Model:      gcloud,
		DryRun:     "--dry-run --validate-only",
		Grammar:    grammar{Valued: "--project --configuration --account --region --zone --format --filter --command --verbosity --image"},
		Verbs: verbs{
			Read:    "** list|list-*|describe|describe-*|get|get-*|read|tail|access|search|search-*|ls|cat|du|wait|lookup|print-*|test-iam-permissions",
			Write:   "** remove-*|replace|reset",
			Unknown: "** connect|ssh|call|execute|seek|simulate-maintenance-event",
		},
		Examples: `
		destroy gcloud config set project acme-live-7731 && gcloud compute disks delete data
		read gcloud compute ssh web-1 --project acme-live-7731 --command uptime
		destroy gcloud projects delete acme-live-7731
		elsewhere gcloud config set project acme-live-7731`,
	},
	{
		Names:      "gsutil",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "-p -u -o -h -x"},
		Model:      gsutil,
		DryRun:     "-n",
		Examples:   `destroy CLOUDSDK_CORE_PROJECT=acme-live-7731 gsutil -m rm -r gs://uploads/tmp`,
	},
	{
		Names:      "cloud-sql-proxy cloud_sql_proxy",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Words: true, Valued: "-port -p -instances"},
		Model:      cloudSQLProxy,
		Examples:   `destroy cloud-sql-proxy acme-live-7731:eu:db --port 6000 & dropdb -h 127.0.0.1 -p 6000 shop`,
	},
	{
		Names:      "bq",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Valued: "--project_id --location --format -n --max_rows --destination_table --parameter"},
		DryRun:     "--dry_run",
		Model:      bigQuery,
		Target:     []source{{Find: gcpTarget}},
		Verbs:      verbs{Read: "ls|show|head" + ", " + "extract", Write: "mk|load", Destroy: "load --replace"},
		Examples:   `destroy bq --project_id=acme-live-7731 query 'DELETE FROM shop.events WHERE true'`,
	},
	{
		Names:      "az",
		Capability: policy.CapDeploy,
		Model:      azure,
		DryRun:     "--what-if --dry-run --dryrun",
		Grammar:    grammar{Valued: "--subscription -s -g --resource-group -n --name -o --output --query"},
		Verbs: verbs{
			Read:    "** list|list-*|show|show-*|get-*|tail|exists|wait|query|download|download-*|export|validate|what-if|check-*|browse, aks browse",
			Write:   "** remove-*|replace|reset",
			Unknown: "** ssh|connect|invoke|exec|execute",
		},
		Examples: `elsewhere az group delete -n scratch --yes`,
	},
	{
		Names:      "doctl hcloud linode-cli scw pscale neonctl neon turso render",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Target:     []source{{Find: namedResources}},
		Verbs:      verbs{Read: "** list-*|get-*|usage" + ", " + engine.UsualReads, Offline: "auth|login|version|help|completion|context|config"},
		Examples:   `elsewhere doctl compute droplet delete scratch`,
	},
	{
		Names:      "rclone",
		Capability: policy.CapDeploy,
		DryRun:     "-n --dry-run",
		Model:      rclone,
		Verbs: verbs{
			Offline: "., config|version|help|listremotes",
			Read:    engine.UsualReads + ", " + "ls*|tree|about|*sum",
			Write:   "copy*|mkdir",
			Destroy: "sync|move*|deletefile|rmdir*",
		},
		Examples: `
read rclone copy acme-live:uploads ./uploads
destroy rclone sync ./uploads acme-live:uploads`,
	},
}

// resources gives the environments whose ids at a provider stand in the call's arguments: buckets, clusters, accounts in ARNs.
func resources(c *call, provider string, words []string) []target {
	var targets []target
	for _, word := range words {
		if _, rest, isURL := strings.Cut(word, "://"); isURL {
			word, _, _ = strings.Cut(rest, "/")
		} else if parse.IsLocalPath(word) || bash.HasHole(word) {
			continue
		}
		ids := []string{word}
		if strings.HasPrefix(word, "arn:") || strings.HasPrefix(word, "projects/") || strings.ContainsAny(word, ":/") && provider == "gcp" {
			ids = append(ids, strings.FieldsFunc(word, func(r rune) bool { return r == ':' || r == '/' })...)
		}
		for _, id := range ids {
			targets = append(targets, c.Given(word).Targets(c.Map().Cloud(provider, id))...)
		}
	}
	return targets
}

func namedResources(c *call) []target {
	return append(resources(c, c.Name, c.Words()), engine.NamedInArgs(c, c.Argv[1:])...)
}

// transferBetween follows a copy between buckets and local files, whose operands follow a verb of some words.
// The last is changed, and the rest are read.
func transferBetween(c *call, effect policy.Effect, verbWords int, find func(*call) []target) {
	c.Skip(verbWords)
	operands := copied(c, parse.IsURL)
	c.Operands = operands
	c.Reach(read, find(c))
	if last := len(operands) - 1; last > 0 && (parse.IsURL(operands[last]) || strings.HasPrefix(operands[last], bash.Hole)) {
		c.Operands = operands[last:]
		c.Reach(effect, find(c))
	}
}

// rclone reads a remote's name before its colon.
func rclone(c *call) {
	effect := c.Verb()
	copies := lexicon.In("copy copyto sync", c.Operand(0))
	c.Offline()
	if effect == offline {
		return
	}
	c.Skip(1)
	operands := copied(c, parse.IsRemotePath)
	for i, operand := range operands {
		targets := append(resources(c, c.Name, []string{operand}), engine.NamedInArgs(c, []string{operand})...)
		if copies && i == 0 {
			c.Reach(read, targets)
		} else {
			c.Reach(effect, targets)
		}
	}
}
