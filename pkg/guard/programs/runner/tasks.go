package runner

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var taskRows = []engine.Program{
	{
		Names:    "make gmake",
		Model:    runMake,
		Grammar:  flags.Grammar{Letters: "BbdeikLmnpqRrSstw", Switches: "--always-make --keep-going", Valued: "-C -f -I -o -W --directory --file --makefile", Attached: "-j -l"},
		Examples: `write make -j 4 lint ship`,
	},
	{
		Names:    "just",
		Grammar:  flags.Grammar{Letters: "nqv", Valued: "-f --justfile -d --working-directory -E --dotenv-path", StopAt: 1},
		Model:    runJust,
		Examples: `destroy printf 'wipe:\n\tkubectl --context acme-prod delete ns shop\n' > justfile && just wipe`,
	},
	{
		Names:    "task go-task",
		Grammar:  flags.Grammar{Letters: "fnpsvw", Valued: "-t --taskfile -d --dir"},
		Model:    runTask,
		Examples: `destroy echo 'tasks: {wipe: {cmds: [kubectl --context acme-prod delete ns shop]}}' > Taskfile.yml && task wipe`,
	},
	{
		Names:    "poe",
		Grammar:  flags.Grammar{StopAt: 1},
		Model:    poe,
		Examples: `destroy echo 'tool.poe.tasks.wipe = "kubectl --context acme-prod delete ns shop"' > pyproject.toml && poe wipe`,
	},
}

// runSteps follows what a task runner would run, or takes the call for an unknown program's where no such task is found.
func runSteps(c *engine.Call, steps []recipe.Step, isFound bool) {
	if !isFound {
		c.Reach(policy.Unknown, engine.NamedInCall(c))
		return
	}
	c.Offline()
	c.TakesText() // the steps get the arguments
	engine.WithPurpose(c, strings.TrimPrefix(c.Action, c.Name), c.Argv[1:], func() { followSteps(c, steps) })
}

func followSteps(c *engine.Call, steps []recipe.Step) {
	runner := c.Step(c.Action)
	for _, step := range steps {
		if step.Incomplete {
			engine.Lost(runner, c.Process().Source, "its tasks are too many to follow")
			continue
		}
		if step.Missing {
			runSteps(runner, nil, false)
			continue
		}
		next := *runner
		next.Dir = cmp.Or(step.Dir, c.Dir)
		values := make([]bash.Value, 0, len(step.Env)+len(step.Automatic))
		for _, v := range step.Env {
			values = append(values, bash.Value{Name: v.Name, Text: v.Value, Origin: bash.Origin{Name: c.Name}})
		}
		for _, v := range step.Automatic {
			values = append(values, bash.Value{Name: v.Name, Text: v.Value, Origin: bash.Origin{Kind: bash.Automatic, Name: c.Name}})
		}
		next.Env = next.Env.With(values...)
		next.Load(step.EnvFiles...)
		engine.NoteScript(c, step.Script)
		run := func() { next.Shell(step.Script, append([]string{"sh"}, step.Args...)...) }
		if engine.OnlyMakes(step.Name) { // a build that a deployment depends on
			engine.WithPurpose(c, step.Name, nil, run)
		} else {
			run()
		}
	}
}

func actionOf(c *engine.Call, words ...string) string {
	shown := []string{c.Name}
	for _, word := range words[:min(len(words), 3)] {
		if !strings.Contains(word, "=") && word != "" {
			shown = append(shown, word)
		}
	}
	return strings.Join(shown, " ")
}

func runMake(c *engine.Call) {
	if c.Has("-n --dry-run --just-print --recon -q --question -t --touch -v -h") {
		c.Offline()
		return
	}
	for _, dir := range c.All("-C --directory") {
		c.Dir = c.Path(dir)
	}
	var goals []string
	var overrides []toolconfig.Variable
	if c.Has("-e --environment-overrides") {
		for _, value := range c.Env.Own() {
			overrides = append(overrides, toolconfig.Variable{Name: value.Name, Value: value.Text})
		}
	}
	for _, operand := range c.Operands {
		if name, value, assigns := strings.Cut(operand, "="); assigns {
			overrides = append(overrides, toolconfig.Variable{Name: strings.TrimRight(name, ":"), Value: value})
		} else if parse.Number(operand) == 0 { // a number belongs to -j
			goals = append(goals, operand)
		}
	}
	c.Action = actionOf(c, goals...)
	steps, isFound := recipe.Make(c, c.Dir, c.Value("-f --file --makefile"), goals, overrides, c.Env.Get)
	runSteps(c, steps, isFound)
}

func runJust(c *engine.Call) {
	if c.Has("-n --dry-run -l --list -s --show --summary --evaluate --dump --fmt --variables") {
		c.Offline()
		return
	}
	if file := c.Value("-E --dotenv-path"); file != "" {
		c.Load(file)
	}
	c.Action = actionOf(c, c.Operand(0))
	steps, isFound := recipe.Just(c, c.Path(c.Value("-d --working-directory")), c.Value("-f --justfile"), c.Operands, c.Env.Get)
	runSteps(c, steps, isFound)
}

func runTask(c *engine.Call) {
	if c.Has("-n --dry -l --list -a --list-all --summary --status") {
		c.Offline()
		return
	}
	words, rest := c.Operands, []string(nil)
	if c.Dash >= 0 {
		words, rest = words[:c.Dash], words[c.Dash:]
	}
	c.Action = actionOf(c, words...)
	steps, isFound := recipe.Task(c, c.Path(c.Value("-d --dir")), c.Value("-t --taskfile"), words, rest, c.Env.Get)
	runSteps(c, steps, isFound)
}

// tomlTask follows the task that the first operand names, and reports whether there is one.
func tomlTask(c *engine.Call) bool {
	steps, isFound := recipe.TOMLTask(c, c.Dir, c.Name, c.Operand(0), c.From(1))
	if isFound {
		c.Action = actionOf(c, c.Operand(0))
		runSteps(c, steps, true)
	}
	return isFound
}

func poe(c *engine.Call) {
	if !tomlTask(c) {
		runSteps(c, nil, false)
	}
}
