package runner

import (
	"cmp"
	"path"
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/toolconfig"
)

var miseRows = []engine.Program{
	{
		Names:   "mise",
		Grammar: flags.Grammar{Valued: miseFlags, StopAt: 1},
		Model:   mise,
		Examples: `
		write mkdir -p mise-tasks/ops && echo 'cap production deploy' > mise-tasks/ops/ship && mise ops:ship
		write mise x node@20 -- cap production deploy
		elsewhere mise use node@20`,
	},
}

const (
	miseFlags = "-C --cd -E --env -j --jobs"
	// miseCommands start nothing of the project's. Any other word names a task.
	miseCommands = `activate tool-alias alias backends b bin-paths cache completion config cfg current deactivate direnv doctor dr en env e fmt
		generate gen github implode edit install i install-into latest link ln lock ls list ls-remote mcp outdated plugins p prepare prep
		prune registry reshim search self-update set settings shell sh shell-alias sync tasks t test-tool tool tool-stub trust
		uninstall unset unuse rm remove upgrade up use u version v where which help`
)

// mise follows its tasks, for which `run` may be left out, and the commands that it starts.
func mise(c *engine.Call) {
	verb, rest := c.Operand(0), c.From(1)
	if lexicon.In("tasks t", verb) && lexicon.In("run r", c.Operand(1)) {
		verb, rest = "run", c.From(2)
	}
	isExec, before := lexicon.In("exec x", verb), c.Flags
	switch {
	case lexicon.In("list ls version current", verb):
		c.Offline()
		return
	case verb == "", lexicon.In(miseCommands, verb):
		return
	case isExec:
		c.Args = c.Parse(flags.Grammar{Valued: miseFlags + " -c --command"}, rest)
		c.Flags = slices.Concat(before, c.Flags)
	case lexicon.In("run r watch w", verb):
		c.Args = c.Parse(flags.Grammar{Valued: miseFlags + " -o --output -s --shell -t --tool -w --watch --timeout", Letters: "cfnqrS", StopAt: 1}, rest)
		c.Flags = slices.Concat(before, c.Flags)
	}
	c.Dir = c.Path(c.Value("-C --cd"))
	settings := recipe.MiseSettings(c, c.Dir, cmp.Or(c.Value("-E --env"), c.Env.Get("MISE_ENV")))
	loadMiseVariables(c, settings)
	switch {
	case isExec && c.Has("-c --command"):
		c.Shell(c.Value("-c --command"))
	case isExec:
		c.Start(c.From(c.Dash)...)
	case c.Has("-n --dry-run"):
		c.Offline()
	default:
		miseTasks(c, settings)
	}
}

// miseTasks follows each of the tasks that ::: parts.
func miseTasks(c *engine.Call, settings []recipe.MiseFile) {
	words := c.Operands
	if len(words) == 0 {
		words = []string{"default"}
	}
	for len(words) > 0 {
		end := slices.Index(append(slices.Clip(words), ":::"), ":::")
		c.Operands, words = words[:end], words[min(end+1, len(words)):]
		c.Action = actionOf(c, c.Operand(0))
		steps, isFound := recipe.MiseTask(c, c.Dir, settings, c.Operand(0), c.From(1))
		runSteps(c, steps, isFound)
	}
}

func loadMiseVariables(c *engine.Call, settings []recipe.MiseFile) {
	for _, file := range settings {
		variables := file.Settings.Get("env")
		for _, name := range variables.Get("_", "file").Texts() {
			c.Env = c.Env.With(c.Dotenv(toolconfig.Absolute(file.Root, name))...)
		}
		for name, value := range variables.Entries() {
			if value.Text() != "" && !app.IsTemplate(value.Text()) {
				c.Env = c.Env.With(bash.Value{Name: name, Text: value.Text(), Origin: bash.Origin{Name: path.Base(file.Path)}})
			}
		}
	}
}
