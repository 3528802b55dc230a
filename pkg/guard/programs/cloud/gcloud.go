package cloud

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/programs/ssh"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var gcloudRows = []engine.Program{
	{
		Names:      "gcloud",
		Capability: policy.CapDeploy,
		Model:      gcloud,
		Console:    "sql connect",
		DryRun:     "--dry-run --validate-only",
		Grammar:    flags.Grammar{Valued: "--project --substitutions --location --configuration --account --region --zone --format --filter --command --verbosity --image --version --sql"},
		Verbs: engine.Verbs{
			Read: "** list|list-*|describe|describe-*|get|get-*|read|tail|log|access|search|search-*|ls|cat|du|wait|lookup|print-*|test-iam-permissions, " +
				"app browse|open-console, run services proxy, compute start-iap-tunnel|config-ssh, sql|firestore|datastore export",
			Write:   "** remove-*|replace|reset",
			Unknown: "** connect|ssh|call|execute|seek|simulate-maintenance-event",
		},
		Examples: `
		destroy gcloud config set project acme-live-7731 && gcloud compute disks delete data
		read gcloud compute ssh web-1 --project acme-live-7731 --command uptime
		destroy gcloud projects delete acme-live-7731
		read gcloud composer environments run etl --project acme-live-7731 dags list
		write gcloud composer environments run etl --project acme-live-7731 dags trigger -- nightly
		write gcloud builds submit --substitutions _ENV=prod,_TAG=7
		elsewhere gcloud builds submit --substitutions _ENV=staging,_TAG=prod
		write gcloud run deploy link-preview --project acme-live-7731
		elsewhere gcloud run deploy api-staging --project acme-live-7731
		elsewhere gcloud config set project acme-live-7731`,
	},
	{
		Names:      "gsutil",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-p -u -o -h -x"},
		Model:      gsutil,
		DryRun:     "-n",
		Examples: `
		destroy CLOUDSDK_CORE_PROJECT=acme-live-7731 gsutil -m rm -r gs://uploads/tmp
		elsewhere CLOUDSDK_CORE_PROJECT=acme-live-7731 gsutil -m rm -r gs://uploads-staging/tmp
		unmapped CLOUDSDK_CORE_PROJECT=acme-staging-4410 gsutil cp a.js gs://web-prod/`,
	},
	{
		Names:      "cloud-sql-proxy cloud_sql_proxy",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true, Valued: "-port -p -instances -address -credentials-file -credential_file", Switches: "-debug-logs -auto-iam-authn -private-ip"},
		Model:      cloudSQLProxy,
		Examples:   `destroy cloud-sql-proxy acme-live-7731:eu:db --port 6000 & dropdb -h 127.0.0.1 -p 6000 shop`,
	},
	{
		Names:      "bq",
		Capability: policy.CapDatabase,
		Grammar: flags.Grammar{Valued: "--project_id --location --format -n --max_rows --destination_table --parameter",
			Switches: "--use_legacy_sql --nouse_legacy_sql --batch --quiet --headless --append_table"},
		DryRun: "--dry_run",
		Model:  bigQuery,
		Target: []engine.Source{{Find: GCPTarget}},
		Verbs:  engine.Verbs{Read: "ls|show|head" + ", " + "extract", Write: "mk|load", Destroy: "load --replace"},
		Examples: `
		destroy bq --project_id=acme-live-7731 query 'DELETE FROM shop.events WHERE true'
		elsewhere bq --project_id=acme-live-7731 rm acme-staging-4410:shop.events`,
	},
}

const gcpSwitch, gcpConfigurationSwitch = "gcp project", "gcloud configuration"

// GCPProject gives the Google Cloud project that a call would use.
func GCPProject(c *engine.Call) engine.Found {
	project := engine.First(c.Flag("--project --project_id -p"), c.Variable("CLOUDSDK_CORE_PROJECT"), c.Selected(gcpSwitch))
	if project.Text != "" {
		return project
	}
	configuration := cmp.Or(c.Value("--configuration"), c.Selected(gcpConfigurationSwitch).Text)
	return engine.Found{Text: toolconfig.GcloudProject(c, c.Env.Get, configuration), After: ", the project of its active configuration"}
}

// GCPTarget gives the environments of that project.
func GCPTarget(c *engine.Call) []engine.Target {
	return append(c.Cloud("gcp", GCPProject(c)), lookup.Resources(c, "gcp", c.Operands)...)
}

func gcloud(c *engine.Call) {
	if lexicon.In("alpha beta", c.Operand(0)) {
		c.Skip(1)
	}
	group, second := c.Operand(0), c.Operand(1)
	c.Offline()
	switch {
	case group == "config" && second == "set" && strings.TrimPrefix(c.Operand(2), "core/") == "project":
		c.Select(gcpSwitch, engine.Found{Text: c.Operand(3), After: ", the project selected earlier in the command"})
	case group == "config" && c.Operand(2) == "activate":
		c.Select(gcpConfigurationSwitch, engine.Found{Text: c.Operand(3)})
	case c.Operand(2) == "get-credentials":
		kube.UseContext(c, "gke_"+GCPProject(c).Text+"_"+c.Value("--zone --region")+"_"+c.Operand(3))
	case group == "" || lexicon.In("config auth components help info version init topic emulators meta", group):
	case group == "storage" && lexicon.In("cp mv rsync", second):
		c.Skip(1)
		bucketCommand(c)
	case group == "container" && second == "clusters":
		c.Reach(c.Verb(), append(GCPTarget(c), lookup.Clusters(c, c.From(3))...))
	case lexicon.In("run functions", group) && lookup.OtherStageOf(gcloudService(c)) != "": // one project often holds every stage's
		service := c.Given(gcloudService(c))
		c.Reach(c.Verb(), append(c.Cloud("gcp", service), c.Stage(service.With(lookup.OtherStageOf(service.Text)))...))
		c.TakesText()
	case c.Has("--sql"):
		c.SetAction(c.Operands[:min(len(c.Operands), 3)]...)
		c.Reach(query.EffectOfSQL(c.Value("--sql")), GCPTarget(c))
	case group == "composer" && c.Operand(2) == "run": // the words after the environment's name are Airflow's
		c.SetAction(c.Operands[:3]...)
		c.Remote(GCPTarget(c)).Start(append([]string{"airflow"}, c.From(4)...)...)
	case group == "builds" && c.Has("--substitutions"):
		c.Reach(c.Verb(), append(GCPTarget(c), substitutedStage(c)...))
	case group == "compute" && second == "scp":
		c.SetAction(group, second)
		c.Skip(2)
		effect := policy.Read
		if operands := ssh.Copied(c, parse.IsRemotePath); len(operands) == 0 || parse.IsRemotePath(operands[len(operands)-1]) {
			effect = policy.Write
		}
		c.Reach(effect, GCPTarget(c))
	case group == "compute" && second == "ssh":
		c.SetAction(group, second)
		script := c.Value("--command")
		var toSSH flags.Args
		if c.Dash >= 0 {
			toSSH = c.Parse(flags.Grammar{Valued: ssh.Flags, StopAt: 1}, c.From(c.Dash))
		}
		if there := c.Remote(GCPTarget(c)); !toSSH.Has("-N") {
			there.Shell(cmp.Or(script, strings.Join(toSSH.Operands, " "), "sh"))
		}
	default:
		c.Reach(c.Verb(), GCPTarget(c))
	}
}

// substitutedStage gives the stage that a build is handed, as in _ENV=prod.
func substitutedStage(c *engine.Call) (targets []engine.Target) {
	for substitution := range strings.SplitSeq(c.Value("--substitutions"), ",") {
		if name, value, _ := strings.Cut(substitution, "="); engine.IsStageVariable(name) {
			targets = append(targets, c.Stage(c.Given(value))...)
		}
	}
	return targets
}

// gcloudService gives the service, job or function that a command of Cloud Run or Cloud Functions acts on.
func gcloudService(c *engine.Call) string {
	if lexicon.In("services jobs", c.Operand(1)) && c.Operand(2) != "replace" {
		return c.Operand(3)
	}
	if lexicon.In("deploy delete call", c.Operand(1)) {
		return c.Operand(2)
	}
	return ""
}

func cloudSQLProxy(c *engine.Call) {
	instances := c.Operands
	if listed := c.Value("-instances"); listed != "" {
		instances = strings.Split(listed, ",")
	}
	for i, word := range instances {
		instance, port, _ := strings.Cut(strings.Replace(word, "?port=", "=tcp:", 1), "=tcp:")
		targets := lookup.Resources(c, "gcp", []string{instance})
		next := cmp.Or(parse.Number(c.Value("-port -p")), connection.UsualPort("postgres")) + i
		c.Tunnel(cmp.Or(parse.Number(port[strings.LastIndex(port, ":")+1:]), next), targets)
		c.Reach(policy.Read, targets)
	}
}

// gsutil's copies give the letters of its other flags meanings of their own: there -p keeps permissions, and names no project.
func gsutil(c *engine.Call) {
	if at := slices.IndexFunc(c.Argv, func(arg string) bool { return lexicon.In("cp mv rsync", arg) }); at > 0 {
		c.Args = c.Parse(flags.Grammar{Valued: "-a -j -L -s -x -y -z"}, c.Argv[at:])
		c.Flags = slices.DeleteFunc(c.Flags, func(flag flags.Flag) bool { return flag.Name == "-p" })
	}
	bucketCommand(c)
}

// namesProject tells PROJECT:DATASET from a URL, and from a schema's FIELD:TYPE.
func namesProject(operand string) bool {
	project, _, has := strings.Cut(operand, ":")
	return has && strings.Contains(project, "-") && !strings.Contains(operand, "/")
}

// bigQuery also takes a project from the tables that a query names.
func bigQuery(c *engine.Call) {
	if table := c.Operand(slices.IndexFunc(c.Operands, namesProject)); table != "" && lexicon.In("mk rm load update", c.Operand(0)) {
		project, _, _ := strings.Cut(table, ":")
		c.Reach(c.Verb(), c.Cloud("gcp", c.Given(project)))
		return
	}
	if c.Operand(0) != "query" {
		c.ByTable()
		return
	}
	c.SetAction("query")
	c.Skip(1)
	sql := cmp.Or(c.Only(), c.Input("-").Read())
	effect := query.EffectOfSQL(sql)
	if c.Has("--destination_table") {
		c.Reach(c.UnlessDry(policy.Write), GCPTarget(c))
		if c.Has("--replace") {
			c.Reach(c.UnlessDry(policy.Destroy), GCPTarget(c))
		}
	}
	c.Reach(c.UnlessDry(effect), GCPTarget(c))
	// The first table that a statement names is the one that it changes.
	if _, table, quoted := strings.Cut(sql, "`"); quoted {
		project, _, _ := strings.Cut(table, ".")
		c.Reach(c.UnlessDry(effect), lookup.Resources(c, "gcp", []string{project}))
	}
}

func bucketCommand(c *engine.Call) {
	effect := c.VerbIn(engine.Verbs{
		Offline: "., help|version|config", Read: "ls|cat|du|stat|hash|signurl|sign-url, * get|list|describe|get-*", Write: "cp|rsync|mb|setmeta|compose, * set|ch",
		Destroy: "mv, rsync -d|--delete-unmatched-destination-objects",
	})
	if c.Has("--dry-run") || c.Operand(0) == "rsync" && c.Has("-n") {
		effect = policy.Read
	}
	if lexicon.In("cp rsync", c.Operand(0)) {
		transferBetween(c, effect, 1, bucketTarget)
		return
	}
	c.Reach(effect, bucketTarget(c))
}

// bucketTarget minds that a bucket's name is global, so that the project in force is only a guess at whose it is.
func bucketTarget(c *engine.Call) []engine.Target {
	tells := func(operand string) bool {
		bucket, _, _ := strings.Cut(strings.TrimPrefix(operand, "gs://"), "/")
		return policy.LooksLive(bucket) && len(c.Map().Live(c.Map().Cloud("gcp", GCPProject(c).Text))) == 0 || lookup.OtherStageOf(bucket) != ""
	}
	buckets := slices.DeleteFunc(c.Words(), func(operand string) bool { return !strings.HasPrefix(operand, "gs://") })
	if len(buckets) == 1 && tells(buckets[0]) {
		return lookup.Resources(c, "gcp", buckets)
	}
	return GCPTarget(c)
}
