package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

const gcpSwitch, gcpConfigurationSwitch = "gcp project", "gcloud configuration"

func gcpProject(c *call) found {
	project := engine.First(c.Flag("--project --project_id -p"), c.Variable("CLOUDSDK_CORE_PROJECT"), c.Selected(gcpSwitch))
	if project.Text != "" {
		return project
	}
	configuration := cmp.Or(c.Value("--configuration"), c.Selected(gcpConfigurationSwitch).Text)
	return found{Text: toolconfig.GcloudProject(c, c.Env.Get, configuration), After: ", the project of its active configuration"}
}

func gcpTarget(c *call) []target {
	return append(c.Cloud("gcp", gcpProject(c)), resources(c, "gcp", c.Operands)...)
}

func gcloud(c *call) {
	if lexicon.In("alpha beta", c.Operand(0)) {
		c.Skip(1)
	}
	group, second := c.Operand(0), c.Operand(1)
	c.Offline()
	switch {
	case group == "config" && second == "set" && strings.TrimPrefix(c.Operand(2), "core/") == "project":
		c.Select(gcpSwitch, found{Text: c.Operand(3), After: ", the project selected earlier in the command"})
	case group == "config" && c.Operand(2) == "activate":
		c.Select(gcpConfigurationSwitch, found{Text: c.Operand(3)})
	case c.Operand(2) == "get-credentials":
		useKubeContext(c, "gke_"+gcpProject(c).Text+"_"+c.Value("--zone --region")+"_"+c.Operand(3))
	case group == "" || lexicon.In("config auth components help info version init topic emulators", group):
	case group == "storage" && lexicon.In("cp mv rsync", second):
		c.Skip(1)
		bucketCommand(c)
	case group == "compute" && second == "scp":
		c.SetAction(group, second)
		c.Skip(2)
		effect := read
		if operands := copied(c, parse.IsRemotePath); len(operands) == 0 || parse.IsRemotePath(operands[len(operands)-1]) {
			effect = write
		}
		c.Reach(effect, gcpTarget(c))
	case group == "compute" && second == "ssh":
		c.SetAction(group, second)
		script := c.Value("--command")
		var toSSH flags.Args
		if c.Dash >= 0 {
			toSSH = c.Parse(grammar{Valued: sshFlags, StopAt: 1}, c.From(c.Dash))
		}
		if there := c.Remote(gcpTarget(c)); !toSSH.Has("-N") {
			there.Shell(cmp.Or(script, strings.Join(toSSH.Operands, " "), "sh"))
		}
	default:
		c.Reach(c.Verb(), gcpTarget(c))
	}
}

func cloudSQLProxy(c *call) {
	instance, port, _ := strings.Cut(cmp.Or(c.Value("-instances"), c.Operand(0)), "=tcp:")
	targets := resources(c, "gcp", []string{instance})
	c.Tunnel(parse.Number(cmp.Or(port, c.Value("-port -p"), "5432")), targets)
	c.Reach(read, targets)
}

// gsutil's copies give the letters of its other flags meanings of their own: there -p keeps permissions, and names no project.
func gsutil(c *call) {
	if at := slices.IndexFunc(c.Argv, func(arg string) bool { return lexicon.In("cp mv rsync", arg) }); at > 0 {
		c.Args = c.Parse(grammar{Valued: "-a -j -L -s -x -y -z"}, c.Argv[at:])
		c.Flags = slices.DeleteFunc(c.Flags, func(flag flags.Flag) bool { return flag.Name == "-p" })
	}
	bucketCommand(c)
}

// bigQuery also takes a project from the tables that a query names.
func bigQuery(c *call) {
	if c.Operand(0) != "query" {
		c.ByTable()
		return
	}
	c.SetAction("query")
	c.Skip(1)
	sql := cmp.Or(c.Only(), c.Input("-").Read())
	effect := query.EffectOfSQL(sql)
	if c.Has("--destination_table") {
		c.Reach(c.UnlessDry(write), gcpTarget(c))
		if c.Has("--replace") {
			c.Reach(c.UnlessDry(destroy), gcpTarget(c))
		}
	}
	c.Reach(c.UnlessDry(effect), gcpTarget(c))
	// The first table that a statement names is the one that it changes.
	if _, table, quoted := strings.Cut(sql, "`"); quoted {
		project, _, _ := strings.Cut(table, ".")
		c.Reach(c.UnlessDry(effect), resources(c, "gcp", []string{project}))
	}
}

func bucketCommand(c *call) {
	effect := c.VerbIn(verbs{
		Offline: "., help|version|config", Read: "ls|cat|du|stat|hash|signurl|sign-url, * get|list|describe|get-*", Write: "cp|rsync|mb|setmeta|compose, * set|ch",
		Destroy: "mv, rsync -d|--delete-unmatched-destination-objects",
	})
	if c.Has("--dry-run") || c.Operand(0) == "rsync" && c.Has("-n") {
		effect = read
	}
	if lexicon.In("cp rsync", c.Operand(0)) {
		transferBetween(c, effect, 1, gcpTarget)
		return
	}
	c.Reach(effect, gcpTarget(c))
}
