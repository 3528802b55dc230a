package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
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

const miseFlags = "-C --cd -E --env -j --jobs"

// mise follows its tasks, for which `run` may be left out, and the commands that it starts.
func mise(c *engine.Call) {
	verb, rest := c.Operand(0), c.From(1)
	if lexicon.In("tasks t", verb) && lexicon.In("run r", c.Operand(1)) {
		verb, rest = "run", c.From(2)
	}
	isExec, isRun := lexicon.In("exec x", verb), lexicon.In("run r watch w", verb)
	if isExec || isRun {
		grammar := flags.Grammar{Valued: miseFlags + " -o --output -s --shell -t --tool -w --watch --timeout", Letters: "cfnqrS", StopAt: 1}
		if isExec {
			grammar = flags.Grammar{Valued: miseFlags + " -c --command"}
		}
		before := c.Flags
		c.Args = c.Parse(grammar, rest)
		c.Flags = slices.Concat(before, c.Flags)
	}
	c.Dir = c.Path(c.Value("-C --cd"))
	loadMiseVariables(c)
	switch {
	case isExec && c.Has("-c --command"):
		c.Shell(c.Value("-c --command"))
	case isExec:
		c.Start(c.From(c.Dash)...)
	case c.Has("-n --dry-run"), lexicon.In("list ls version current", verb):
		c.Offline()
	case isRun, !lexicon.In("install use", verb):
		miseTasks(c, isRun)
	}
}

// miseTasks follows each of the tasks that ::: parts.
func miseTasks(c *engine.Call, isRun bool) {
	words := c.Operands
	if isRun && len(words) == 0 {
		words = []string{"default"}
	}
	for len(words) > 0 {
		end := slices.Index(append(slices.Clip(words), ":::"), ":::")
		c.Operands, words = words[:end], words[min(end+1, len(words)):]
		if !tomlTask(c) && isRun {
			runSteps(c, nil, false)
		}
	}
}

// loadMiseVariables reads [env] from the shared settings, then the person's own, then those of the chosen environments.
func loadMiseVariables(c *engine.Call) {
	layers := []string{"", ".local"}
	for name := range strings.FieldsFuncSeq(cmp.Or(c.Value("-E --env"), c.Env.Get("MISE_ENV")), func(r rune) bool { return r == ',' }) {
		layers = append(layers, "."+name, "."+name+".local")
	}
	for _, layer := range layers {
		file, text, _ := toolconfig.FindUpward(c, c.Dir, "mise"+layer+".toml", ".mise"+layer+".toml")
		settings := toolconfig.ParseDocumentOnce(c, file, text).Get("env")
		for _, name := range settings.Get("_", "file").Texts() {
			c.Env = c.Env.With(c.Dotenv(toolconfig.Absolute(path.Dir(file), name))...)
		}
		for name, value := range settings.Entries() {
			if value.Text() != "" && !app.IsTemplate(value.Text()) {
				c.Env = c.Env.With(bash.Value{Name: name, Text: value.Text(), Origin: bash.Origin{Name: path.Base(file)}})
			}
		}
	}
}
