package runner

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/policy"
)

var monorepoRows = []engine.Program{
	{
		Names: "turbo lerna",
		Grammar: flags.Grammar{
			Switches: "--parallel --continue --only --affected --stream --no-cache --no-daemon",
			Valued:   "-F --filter --scope --ignore --cwd --concurrency --env-mode --log-order --output-logs --ui --cache --cache-dir",
		},
		Model: turbo,
		Examples: `
		write turbo run lint release
		elsewhere turbo run release --dry-run`,
	},
	{
		Names: "nx",
		Grammar: flags.Grammar{
			Switches: "--all --skip-nx-cache --skipNxCache --prod --exclude-task-dependencies",
			Valued:   "-t --target --targets -p --project --projects --exclude -c --configuration --base --head --output-style",
		},
		Model:    nx,
		Examples: `elsewhere nx generate library acme-prod`,
	},
	{
		Names:    "start-server-and-test start-test server-test",
		Model:    serverAndTest,
		Examples: `write start-server-and-test release http://localhost:3000 lint`,
	},
	{
		Names:    "run-s run-p npm-run-all",
		Grammar:  flags.Grammar{Letters: "clnps", Switches: "--parallel --continue"},
		Model:    runAll,
		Examples: `write run-s lint release`,
	},
}

// beforeDashes parts the operands into the runner's own and those that it passes on.
func beforeDashes(c *engine.Call) (own, passed []string) {
	if c.Dash < 0 {
		return c.Operands, nil
	}
	return c.Operands[:c.Dash], c.Operands[c.Dash:]
}

func turbo(c *engine.Call) {
	c.Dir = c.Path(c.Value("--cwd"))
	tasks, args := beforeDashes(c)
	switch verb := c.Operand(0); {
	case c.Has("--dry --dry-run --graph"), lexicon.In("ls list query gen generate prune login link daemon info boundaries", verb):
		c.Offline()
		return
	case c.Name == "lerna" && verb == "exec":
		c.Start(c.From(1)...)
		return
	case len(tasks) > 0 && (verb == "run" || verb == "watch"):
		tasks = tasks[1:]
	}
	filters := c.All("-F --filter --scope")
	for _, ignored := range c.All("--ignore") {
		filters = append(filters, "!"+ignored)
	}
	c.Action = actionOf(c, c.Operands...)
	runScripts(c, recipe.Turbo(c, c.Dir, recipe.TurboCall{Tasks: tasks, Filters: filters, Args: args, Only: c.Has("--only")}))
}

// runScripts leaves out the script that this very call stands in.
func runScripts(c *engine.Call, steps []recipe.Step) {
	runSteps(c, slices.DeleteFunc(steps, func(s recipe.Step) bool { return s.Script == c.Process().Source }), len(steps) > 0)
}

const nxCommands = `generate g graph show list report migrate add init reset repair daemon format format:check format:write sync sync:check
	connect login release import view-logs`

func nx(c *engine.Call) {
	words, args := beforeDashes(c)
	call := recipe.NxCall{Configuration: c.Value("-c --configuration"), Args: args, Only: c.Has("--exclude-task-dependencies")}
	call.Excluded, call.Projects = listAfter(c, "--exclude"), listAfter(c, "-p --project --projects")
	switch verb := c.Operand(0); {
	case verb == "" || lexicon.In(nxCommands, verb) || c.Has("--graph"):
		c.LocalEffect()
		c.TakesText()
		return
	case verb == "exec":
		c.Start(c.From(1)...)
		return
	case verb == "run-many" || verb == "affected":
		call.Targets = listAfter(c, "-t --target --targets")
		if len(call.Projects) == 0 {
			call.Projects = []string{"*"}
		}
	case verb == "run" && strings.Contains(c.Operand(1), ":"):
		project, target, _ := strings.Cut(c.Operand(1), ":")
		call.Projects, call.Targets = []string{project}, []string{target}
	case verb == "run":
		call.Targets = c.From(1)
	default:
		call.Targets, call.Projects = []string{verb}, append(call.Projects, words[min(len(words), 1):min(len(words), 2)]...)
	}
	if c.Has("--prod") {
		call.Configuration = "production"
	}
	c.Action = actionOf(c, words...)
	steps, isFound := recipe.Nx(c, c.Dir, call)
	if !isFound && slices.ContainsFunc(call.Targets, lexicon.Set("test e2e").Has) { // a plugin infers these from the tool's own files
		app.RunTests(c)
		return
	}
	runSteps(c, steps, isFound)
}

// listAfter gives the values of a flag that takes several, parted by commas or spaces.
func listAfter(c *engine.Call, names string) []string {
	var values []string
	inList := false
	for _, arg := range c.Argv[1:] {
		if strings.HasPrefix(arg, "-") {
			var flag string
			flag, arg, _ = strings.Cut(arg, "=")
			inList = lexicon.In(names, flag)
		}
		if inList && arg != "" {
			values = append(values, strings.Split(arg, ",")...)
		}
	}
	return values
}

// serverAndTest runs the scripts or commands on both sides of the address that it waits for.
func serverAndTest(c *engine.Call) {
	scripts := recipe.PackageScripts(c, c.Dir)
	for _, operand := range c.Operands {
		if slices.Contains(scripts, operand) {
			c.Start("npm", "run", operand)
		} else if strings.Contains(operand, " ") {
			c.Shell(operand)
		}
	}
}

func runAll(c *engine.Call) {
	c.Action = actionOf(c, c.Operands...)
	for _, script := range recipe.PackageScripts(c, c.Dir) {
		if slices.ContainsFunc(c.Operands, func(pattern string) bool { return policy.Wildcard(pattern, script) }) {
			steps, _ := recipe.Package(c, c.Dir, script, nil)
			runScripts(c, steps)
		}
	}
}
