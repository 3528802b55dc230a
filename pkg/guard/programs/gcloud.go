package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
)

const gcpSwitch, gcpConfigurationSwitch = "gcp project", "gcloud configuration"

func gcpProject(c *call) found {
	project := trace.First(c.Flag("--project --project_id -p"), c.Variable("CLOUDSDK_CORE_PROJECT"), c.Switches[gcpSwitch])
	if project.Text != "" {
		return project
	}
	configuration := cmp.Or(c.Value("--configuration"), c.Switches[gcpConfigurationSwitch].Text)
	return found{Text: surroundings.GcloudProject(c, c.Env.Get, configuration), After: ", the project of its active configuration"}
}

func gcpTarget(c *call) []target {
	return append(c.Cloud("gcp", gcpProject(c)), resources(c, "gcp", c.Operands)...)
}

func gcloud(c *call) {
	if lexicon.In("alpha beta", c.Operand(0)) {
		c.Operands = c.From(1)
	}
	group, second := c.Operand(0), c.Operand(1)
	c.Offline()
	switch {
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
