package programs

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// other is the model of a program that is not known: it may do anything to whatever it is handed.
func other(c *call) {
	if plugin, isPlugin := strings.CutPrefix(c.Name, "kubectl-"); isPlugin {
		c.Exec(append([]string{"kubectl", plugin}, c.Argv[1:]...)...)
	}
	if bash.HasHole(c.Argv[0]) && len(c.Argv) > 1 && !strings.HasPrefix(c.Argv[1], "-") {
		c.Start(c.Argv[1:]...) // a word that cannot be told is as likely $SUDO as the program
	} else {
		followPassedCommand(c)
	}
	c.MayAlter()
	actsOnApplication(c)
	targets := handed(c)
	if len(targets) > 0 && !strings.Contains(c.Argv[0], "/") && slices.ContainsFunc(c.Argv[1:], saysItDestroys) {
		c.Reach(destroy, targets)
		return
	}
	c.Reach(unknown, targets)
}

// actsOnApplication follows the verbs by which any framework tests or migrates, and so takes its database from the usual variables.
func actsOnApplication(c *call) {
	group, _, _ := strings.Cut(c.Operand(0), ":")
	if !lexicon.In("test db migrate migration migrations seed", group) || c.Has("--help") {
		return
	}
	words := engine.Words(c.Operand(0) + " " + c.Operand(1))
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

// saysItDestroys takes an installed tool at its word, though never that it only reads.
func saysItDestroys(arg string) bool {
	if _, value, joined := strings.Cut(arg, "="); joined && query.LooksLikeSQL(value) {
		arg = value
	}
	return lexicon.In("delete del destroy drop purge prune truncate flush flushall wipe rm", strings.TrimLeft(arg, "-")) && arg != "--rm" ||
		query.LooksLikeSQL(arg) && genericSQLEffect(arg) == destroy
}
