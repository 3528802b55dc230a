package platform

import (
	"cmp"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var firebaseRows = []engine.Program{
	{
		Names:      "firebase firebase-tools",
		Capability: policy.CapDeploy,
		Model:      firebase,
		Grammar:    flags.Grammar{Valued: "-P --project --only --token -m"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: firebaseProject}},
		Verbs: engine.Verbs{
			Offline: "., login*|logout|init|use|serve|emulators:*|projects:list|hosting:channel:*|setup:*",
			Read:    "*:list|*:get|*:log|*:describe|*:export|*:sdkconfig|firestore:indexes|firestore:locations|open" + ", " + "functions:secrets:access",
			Destroy: "database:set|database:update",
		},
		Examples: `destroy firebase firestore:delete --all-collections -P acme-live-7731`,
	},
}

func firebaseProject(c *engine.Call) []engine.Target {
	active := toolconfig.ReadDocument(c, c.Path("~/.config/configstore/firebase-tools.json")).Get("activeProjects", c.Dir).Text()
	project := engine.First(c.Flag("-P --project"), c.Selected("firebase"), engine.Found{Text: active, After: ", the active project"})
	if aliased := c.InFile(".firebaserc", "projects."+cmp.Or(project.Text, "default")); aliased.Text != "" {
		if targets := c.Cloud("firebase", aliased); len(targets) > 0 {
			return targets
		}
	}
	return append(c.Cloud("firebase", project), c.Stage(project)...)
}

func firebase(c *engine.Call) {
	if c.Operand(0) == "use" && c.Operand(1) != "" {
		c.Select("firebase", c.Given(c.Operand(1)))
	}
	c.ByTable()
}
