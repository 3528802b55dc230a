package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
	"relaybay/pkg/policy"
)

var cloudPrograms = []program{
	{Names: "aws", Capability: policy.CapDeploy, Model: aws, DryRun: "--dry-run --dryrun --generate-cli-skeleton",
		Grammar: grammar{Valued: `--profile --region --output --query --endpoint-url --color --cli-read-timeout --exclude --include --name
			--sql --query-string --statement --command --parameters --alias --acl --content-type --cache-control`},
		Verbs: verbs{
			Offline: "., configure|help|sso|history, * help, eks update-kubeconfig",
			Read: `s3 ls|presign, logs tail|start-query|filter-*|start-live-tail, * batch-get-*|query|scan|wait|generate-*|test-*,
				sts *, sqs receive-message, cloudformation validate-template`,
			Write:   "* run-instances|change-*|put-*|create-*|execute-change-set|restore-*-snapshot|restore-*-time|replace-*|reset-*, s3 mb|cp|sync",
			Unknown: "lambda invoke, ssm start-session, ecs run-task",
			Destroy: "* batch-delete-*|schedule-key-deletion|release-address, dynamodb update-item, s3 sync --delete, s3 mv",
		}, Examples: `
		read aws s3 sync s3://uploads ./uploads --delete --profile acme-live
		destroy aws --profile acme-live ec2 terminate-instances --instance-ids i-1
		destroy aws rds-data execute-statement --profile acme-live --sql 'TRUNCATE carts'
		elsewhere AWS_PROFILE=acme-live aws --endpoint-url http://localhost:4566 s3 rb s3://a
		destroy aws eks update-kubeconfig --name shop --alias acme-prod && kubectl delete ns shop`},
	{Names: "eksctl s5cmd s3cmd eb copilot", Capability: policy.CapDeploy, Grammar: grammar{Valued: "--profile --region --name --cluster"},
		DryRun: "--dry-run", Target: []source{{Find: awsTarget}, {Flag: "--env", As: policy.NameStage}},
		Examples: `destroy eksctl delete cluster --name shop --profile acme-live`},
	{Names: "gcloud", Capability: policy.CapDeploy, Model: gcloud, DryRun: "--dry-run --validate-only",
		Grammar: grammar{Valued: "--project --configuration --account --region --zone --format --filter --command --verbosity --image"},
		Examples: `
		destroy gcloud config set project acme-live-7731 && gcloud compute disks delete data
		read gcloud compute ssh web-1 --project acme-live-7731 --command uptime
		destroy gcloud projects delete acme-live-7731
		elsewhere gcloud config set project acme-live-7731`},
	{Names: "gsutil", Capability: policy.CapDeploy, Grammar: grammar{Valued: "-p -u -o -h -x"}, Model: gsutil, DryRun: "-n",
		Examples: `destroy CLOUDSDK_CORE_PROJECT=acme-live-7731 gsutil -m rm -r gs://uploads/tmp`},
	{Names: "cloud-sql-proxy cloud_sql_proxy", Capability: policy.CapDatabase, Grammar: grammar{Words: true, Valued: "-port -p -instances"},
		Model: cloudSQLProxy, Examples: `destroy cloud-sql-proxy acme-live-7731:eu:db --port 6000 & dropdb -h 127.0.0.1 -p 6000 shop`},
	{Names: "bq", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--project_id --location --format"}, DryRun: "--dry_run",
		Model: withQueryVerb, Target: []source{{Find: gcpTarget}}, Verbs: verbs{Read: "extract", Write: "mk|load", Destroy: "load --replace"},
		Examples: `destroy bq --project_id=acme-live-7731 query 'DELETE FROM shop.events WHERE true'`},
	{Names: "az", Capability: policy.CapDeploy, Model: azure, DryRun: "--what-if --dry-run --dryrun",
		Grammar:  grammar{Valued: "--subscription -s -g --resource-group -n --name -o --output --query"},
		Examples: `elsewhere az group delete -n scratch --yes`},
	{Names: "doctl hcloud linode-cli scw pscale neonctl neon turso render rclone", Capability: policy.CapDeploy, DryRun: "--dry-run",
		Target: []source{{Find: namedResources}}, Verbs: verbs{Offline: "auth|login|version|help|completion|context|config"},
		Examples: `elsewhere doctl compute droplet delete scratch`},
}

// resources gives the environments whose ids at a provider stand in the call's arguments: buckets, clusters, accounts in ARNs.
func resources(c *call, provider string, words []string) []target {
	var targets []target
	for _, word := range words {
		if _, rest, isURL := strings.Cut(word, "://"); isURL {
			word, _, _ = strings.Cut(rest, "/")
		} else if isLocalPath(word) || shell.HasHole(word) {
			continue
		}
		ids := []string{word}
		if strings.HasPrefix(word, "arn:") || strings.HasPrefix(word, "projects/") || strings.Contains(word, ":") && provider == "gcp" {
			ids = append(ids, strings.FieldsFunc(word, func(r rune) bool { return r == ':' || r == '/' })...)
		}
		for _, id := range ids {
			targets = append(targets, c.Given(word).Targets(c.Atlas().Cloud(provider, id))...)
		}
	}
	return targets
}

func namedResources(c *call) []target {
	return append(resources(c, c.Name, c.Words()), handedArguments(c, c.Argv[1:])...)
}

// awsTarget takes the profile in force, the account that it signs in to, and any resource that is named.
func awsTarget(c *call) []target {
	endpoint := trace.First(c.Flag("--endpoint-url"), c.Variable("AWS_ENDPOINT_URL"))
	if endpoint.Text != "" && !strings.Contains(endpoint.Text, "amazonaws.com") {
		return append(c.Address(endpoint, 0), endpoint.Targets(c.Atlas().Cloud("cloudflare", c.Operand(2)))...)
	}
	profile := trace.First(c.Flag("--profile --aws-profile"), c.Variable("AWS_PROFILE AWS_DEFAULT_PROFILE"))
	if c.Env.Get("AWS_ACCESS_KEY_ID") == "" {
		profile = trace.First(profile, found{Text: "default", After: ", by its default profile"})
	}
	targets := c.Cloud("aws", profile)
	if len(targets) == 0 && profile.Text != "" {
		settings := surroundings.AWSProfile(c.Place, c.Env.Get, profile.Text)
		account := cmp.Or(settings["sso_account_id"], append(strings.Split(settings["role_arn"], ":"), "", "", "", "")[4])
		targets = c.Cloud("aws", found{Text: account, After: ", the account of its profile"})
	}
	return append(targets, resources(c, "aws", c.Words())...)
}

func aws(c *call) {
	effect := c.Verb()
	service, operation := c.Operand(0), c.Operand(1)
	if effect != offline && service != "s3" && c.Action == c.Name+" "+service { // the service's name is no verb
		c.Did(service, operation)
		if effect = effectOfName(operation); effect > read && c.Has(c.Program.DryRun) {
			effect = read
		}
	}
	switch sql := c.Value("--sql --query-string --statement"); {
	case operation == "update-kubeconfig":
		useKubeContext(c, cmp.Or(c.Value("--alias"), "arn:aws:eks:"+c.Value("--name")+":"+cmp.Or(c.Value("--profile"), c.Env.Get("AWS_PROFILE"))))
	case operation == "export-credentials":
		prints(c, "export AWS_PROFILE="+shell.Join([]string{c.Value("--profile")})+"\n")
	case effect == offline:
		c.Offline()
	case service == "s3" && lexicon.In("cp sync", operation):
		transferBetween(c, effect, c.From(2), func(words []string) []target {
			c.Operands = words
			return awsTarget(c)
		})
	case sql != "" && service != "logs":
		c.Reach(genericSQLEffect(sql), awsTarget(c))
	case operation == "start-session" && strings.Contains(c.Value("--parameters"), "localPortNumber"):
		_, port, _ := strings.Cut(c.Value("--parameters"), "localPortNumber")
		targets := append(awsTarget(c), c.Handed(c.Flag("--parameters"))...)
		c.Tunnel(number(append(trace.Words(port), "")[0]), targets)
		c.Reach(read, targets)
	case operation == "execute-command":
		c.Remote(awsTarget(c)).Shell(c.Value("--command"))
	case operation == "send-command":
		_, script, _ := strings.Cut(c.Value("--parameters"), "commands")
		c.Remote(awsTarget(c)).Shell(cmp.Or(strings.ReplaceAll(strings.Trim(script, `=:[]{}" `), `","`, "\n"), shell.Hole))
	default:
		c.Reach(effect, awsTarget(c))
	}
}

// transferBetween follows a copy between buckets and local files: the last operand is changed, the rest are read.
func transferBetween(c *call, effect policy.Effect, operands []string, targetsOf func([]string) []target) {
	last := len(operands) - 1
	c.Reach(read, targetsOf(operands))
	if last > 0 && (strings.Contains(operands[last], "://") || shell.HasHole(operands[last][:min(len(operands[last]), 3)])) {
		c.Reach(effect, targetsOf(operands[last:]))
	}
}

const gcpSwitch, gcpConfigurationSwitch, azureSwitch = "gcp project", "gcloud configuration", "azure subscription"

func gcpProject(c *call) found {
	project := trace.First(c.Flag("--project --project_id -p"), c.Variable("CLOUDSDK_CORE_PROJECT"), c.Switches[gcpSwitch])
	if project.Text != "" {
		return project
	}
	configuration := cmp.Or(c.Value("--configuration"), c.Switches[gcpConfigurationSwitch].Text)
	return found{Text: surroundings.GcloudProject(c.Place, c.Env.Get, configuration), After: ", the project of its active configuration"}
}

func gcpTarget(c *call) []target {
	return append(c.Cloud("gcp", gcpProject(c)), resources(c, "gcp", c.Operands)...)
}

// groupedVerb finds the verb of a CLI that puts any number of nouns before it.
func groupedVerb(c *call, unknownVerbs string) policy.Effect {
	for i, word := range c.Operands[:min(len(c.Operands), 6)] {
		effect, isVerb := trace.EffectOfName(word)
		if opaque := lexicon.In(unknownVerbs, word); i > 0 && (opaque || isVerb && !lexicon.In("scan search sync restore-point", word)) {
			if c.Did(c.Operands[:i+1]...); opaque {
				return unknown
			}
			if strings.HasPrefix(word, "remove-") || word == "replace" || word == "reset" { // a binding, a manifest, a reboot
				effect = write
			}
			if c.Has(c.Program.DryRun) {
				return read
			}
			return effect
		}
	}
	c.Did(c.Operands[:min(len(c.Operands), 2)]...)
	return effectOfName(c.Operand(len(c.Operands) - 1))
}

func gcloud(c *call) {
	if lexicon.In("alpha beta", c.Operand(0)) {
		c.Operands = c.From(1)
	}
	group, second := c.Operand(0), c.Operand(1)
	switch c.Offline(); {
	case group == "config" && second == "set" && strings.TrimPrefix(c.Operand(2), "core/") == "project":
		c.Switch(gcpSwitch, found{Text: c.Operand(3), After: ", the project selected earlier in the command"})
	case group == "config" && c.Operand(2) == "activate":
		c.Switch(gcpConfigurationSwitch, found{Text: c.Operand(3)})
	case c.Operand(2) == "get-credentials":
		useKubeContext(c, "gke_"+gcpProject(c).Text+"_"+c.Value("--zone --region")+"_"+c.Operand(3))
	case group == "" || lexicon.In("config auth components help info version init topic emulators", group):
	case group == "storage" && lexicon.In("cp rsync", second):
		c.Operands, c.Doubtful = c.From(1), make([]bool, len(c.Operands)-1)
		gsutil(c)
	case group == "compute" && second == "ssh":
		c.Did(group, second)
		script := c.Value("--command")
		if c.Dash >= 0 {
			script = cmp.Or(script, strings.Join(c.From(c.Dash), " "))
		}
		c.Remote(gcpTarget(c)).Shell(cmp.Or(script, "sh"))
	default:
		c.Reach(groupedVerb(c, "connect ssh call execute"), gcpTarget(c))
	}
}

func cloudSQLProxy(c *call) {
	instance, port, _ := strings.Cut(cmp.Or(c.Value("-instances"), c.Operand(0)), "=tcp:")
	targets := resources(c, "gcp", []string{instance})
	c.Tunnel(number(cmp.Or(port, c.Value("-port -p"), "5432")), targets)
	c.Reach(read, targets)
}

func gsutil(c *call) {
	effect := c.VerbIn(verbs{
		Offline: "., help|version|config", Read: "hash|signurl, * get", Write: "cp|rsync|mb|setmeta|compose, * set|ch",
		Destroy: "mv, rsync -d|--delete-unmatched-destination-objects",
	})
	if c.Has("--dry-run") || c.Operand(0) == "rsync" && c.Has("-n") {
		effect = read
	}
	if lexicon.In("cp rsync", c.Operand(0)) {
		transferBetween(c, effect, c.From(1), func(words []string) []target {
			c.Operands = words
			return gcpTarget(c)
		})
		return
	}
	c.Reach(effect, gcpTarget(c))
}

func azure(c *call) {
	if c.Offline(); c.Operand(0) == "account" && c.Operand(1) == "set" {
		c.Switch(azureSwitch, c.Flag("--subscription -s -n"))
	}
	if c.Operand(1) == "get-credentials" {
		useKubeContext(c, c.Value("-n --name"))
		return
	}
	if len(c.Operands) == 0 || lexicon.In("account login logout config configure extension version bicep upgrade", c.Operand(0)) {
		return
	}
	chosen := trace.First(c.Flag("--subscription"), c.Switches[azureSwitch])
	targets := append(c.Cloud("azure", chosen), resources(c, "azure", c.All("-g --resource-group -n --name --account-name --server"))...)
	for _, s := range surroundings.AzureSubscriptions(c.Place, c.Env.Get) {
		if chosen.Text == "" && s.Default || slices.Contains([]string{s.ID, s.Name}, chosen.Text) {
			subscription := found{After: ", its subscription"}
			targets = slices.Concat(targets, c.Cloud("azure", subscription.With(s.ID)), c.Cloud("azure", subscription.With(s.Name)))
		}
	}
	c.Reach(groupedVerb(c, "ssh connect invoke exec execute"), targets)
}
