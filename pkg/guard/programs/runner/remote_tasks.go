package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// These run the tasks of a file, here or on the machines that it names.
var remoteTaskRows = []engine.Program{
	{
		Names:    "envoy",
		Grammar:  flags.Grammar{Valued: "--path --conf", Switches: "--pretend --continue"},
		Model:    envoy,
		Examples: `elsewhere envoy tasks`,
	},
	{
		Names:   "fab invoke inv",
		Grammar: flags.Grammar{Letters: "elpwV", Valued: "-H --hosts -f --fabfile -c --collection -r --search-root -i --identity -u --user", StopAt: 1},
		Model:   fabric,
		Examples: `
		destroy fab -H shop-prod -- rm -rf /srv/shop
		read fab -H shop-prod -- uptime
		unknown printf '@task\ndef production(c):\n    c.config.env = 1\n' > tasks.py && inv production pod.shell
		elsewhere printf '@task\ndef production(c):\n    c.config.env = 1\n' > tasks.py && inv production pod.get-logs`,
	},
}

func envoy(c *engine.Call) {
	if c.Operand(0) == "ssh" {
		c.Reach(policy.Unknown, engine.NamedIn(c, c.InFile("Envoy.blade.php", "")))
		return
	}
	if c.Operand(0) != "run" || c.Has("--pretend") {
		c.Offline()
		return
	}
	options := map[string]string{}
	for _, flag := range c.Flags {
		options[strings.TrimPrefix(flag.Name, "--")] = flag.Value
	}
	c.Action = actionOf(c, c.Operands...)
	settings := *c
	settings.Load(".env") // most files load it in their @setup
	steps, isFound := recipe.Envoy(c, c.Dir, c.Value("--path --conf"), c.Operand(1), options, settings.Env.Get)
	runSteps(c, steps, isFound)
}

func fabric(c *engine.Call) {
	hosts := strings.FieldsFunc(c.Value("-H --hosts"), func(r rune) bool { return r == ',' })
	if c.Has("-l --list -V") || len(c.Operands) == 0 {
		c.Offline()
		return
	}
	if c.Dash == 0 {
		for _, host := range hosts {
			c.Start(append([]string{"ssh", host}, c.Operands...)...)
		}
		return
	}
	c.Action = actionOf(c, c.Operand(0))
	file, text, words := taskFile(c)
	program, isFound := code.Tasks(app.PythonRun(c, file, text, words), hosts)
	var steps []recipe.Step
	for _, command := range program.Commands {
		steps = append(steps, recipe.Step{Script: command, Dir: c.Dir})
	}
	if program.LoadsDotenv {
		c.Load(path.Join(path.Dir(file), ".env"))
	}
	runSteps(c, steps, isFound)
	if hasUnseenChange(c, isFound, len(steps) > 0) { // the words of a task that cannot be read still tell its stage
		c.Reach(policy.Unknown, lookup.StagesAmong(c, lexicon.Words(strings.Join(c.Operands, " ")), engine.Found{}))
	}
}

// hasUnseenChange reports whether a task was not found, or leaves its work to a library. After a task that selects a stage, one named as a read passes.
func hasUnseenChange(c *engine.Call, isFound, runsCommands bool) bool {
	at := slices.IndexFunc(c.Operands, func(task string) bool { return len(c.Map().Stage(task)) > 0 })
	task, _, _ := strings.Cut(c.Operand(at+1), ":")
	if at < 0 || task == "" || task[0] == '-' {
		return !isFound
	}
	return (!isFound || !runsCommands) && lexicon.NamedEffect(task[strings.LastIndex(task, ".")+1:]) != policy.Read
}

// taskFile finds the file of the call's tasks, and gives their words. A task such as db.reset lies in a module of its own.
func taskFile(c *engine.Call) (file, text string, words []string) {
	name := "tasks"
	if c.Name == "fab" {
		name = "fabfile"
	}
	name, words = strings.TrimSuffix(cmp.Or(c.Value("-f --fabfile -c --collection"), name), ".py"), c.Operands
	if module, task, isInModule := strings.Cut(words[0], "."); isInModule && !strings.Contains(module, ":") {
		name, words = name+"/"+module, append([]string{task}, words[1:]...)
	}
	file, text, _ = toolconfig.FindUpward(c, c.Path(c.Value("-r --search-root")), name+".py", name+"/__init__.py")
	return file, text, words
}
