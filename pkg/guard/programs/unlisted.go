package programs

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// unlisted is the model of a program that is not known. It only adds guesses from the name and the verb to the engine's scan.
func unlisted(c *call) {
	if plugin, isPlugin := strings.CutPrefix(c.Name, "kubectl-"); isPlugin {
		c.Start(append([]string{"kubectl", plugin}, c.Argv[1:]...)...)
	}
	actsOnApplication(c)
}

// actsOnApplication follows the verbs by which any framework tests or migrates, and so takes its database from the usual variables.
func actsOnApplication(c *call) {
	group, _, _ := strings.Cut(c.Operand(0), ":")
	if !lexicon.In("test db migrate migration migrations seed", group) || c.Has("--help") {
		return
	}
	words := lexicon.Words(c.Operand(0) + " " + c.Operand(1))
	has := func(list string) bool { return slices.ContainsFunc(words, lexicon.Set(list).Has) }
	tool, effect := c.Using(policy.CapDatabase), unknown
	var targets []target
	switch {
	case group == "test" && lexicon.In("nx ace rw redwood", c.Name): // these are known to load .env
		runTests(c)
	case group == "test":
		effect, targets = destroy, appStores(tool)
	case !has("generate make create new init"):
		targets = appDatabase(tool)
		if has("reset fresh refresh drop down rollback revert undo wipe truncate") {
			effect = destroy
		}
	}
	if len(targets) > 0 {
		tool.Reach(effect, targets)
	}
}
