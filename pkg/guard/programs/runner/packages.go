package runner

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/policy"
)

const pnpmFlags = "-C --dir --cwd -F --filter --env-file --reporter --loglevel --workspace-concurrency"

var packageRows = []engine.Program{
	{
		Names:   "npm",
		Model:   packageManager,
		Grammar: flags.Grammar{Letters: "DEgOPSdfs", Switches: "--workspaces --if-present --ignore-scripts --save-dev", Valued: "--prefix -C -w --workspace -c --call -p --package --loglevel"},
		Examples: `
		write npm --silent run-script release
		destroy npm exec -- prisma db push --accept-data-loss --url postgres://db.prod.acme.example/shop
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop npm ci`,
	},
	{
		Names:   "pnpm yarn bun",
		Model:   packageManager,
		Grammar: flags.Grammar{Letters: "rsw", Switches: "--parallel --stream --if-present --bun --hot", Valued: pnpmFlags, StopAt: 1},
		Examples: `
		write cd /tmp && yarn --cwd ~/shop release
		write bun run db:migrate:live`,
	},
	{
		Names:    "npx pnpx bunx nlx uvx",
		Grammar:  flags.Grammar{Letters: "qs", Switches: "--bun", Valued: "-p --package -c --call --from --with --python -w --workspace --prefix --registry", StopAt: 1},
		Model:    runPackage,
		Examples: `write npx -y vercel@latest --prod`,
	},
	{Names: "nr", Model: runPackageScript, Examples: `write nr release`},
	{
		Names:    "composer",
		Grammar:  flags.Grammar{Valued: "-d --working-dir", StopAt: 1},
		Model:    composer,
		Examples: `destroy DB_HOST=db.prod.acme.example composer exec phpunit`,
	},
}

// managerVerbs are the package managers' own commands, which run no script that reaches anything.
const managerVerbs = `install i ci add remove rm uninstall update up upgrade outdated audit list ls why info view show search init
	link unlink pack publish config cache version dedupe prune store login logout whoami pm set get fund doctor rebuild require
	dump-autoload validate help pkg explain query diff owner dist-tag patch constraints npm`

func packageManager(c *engine.Call) {
	c.Dir = c.Path(c.Value("--prefix -C --dir --cwd"))
	filters, everywhere := c.All("-F --filter --workspace"), c.Has("-r --recursive --workspaces")
	words := c.Operands
	if c.Name == "pnpm" && c.Operand(0) == "run" { // its flags may follow `run` too
		after := c.Parse(c.Program.Grammar, c.From(1))
		c.Dir = c.Path(after.Value("-C --dir"))
		filters, everywhere = append(filters, after.All("-F --filter")...), everywhere || after.Has("-r --recursive")
		words = append([]string{"run"}, after.Operands...)
	}
	if c.Name == "npm" {
		filters = append(filters, c.All("-w")...)
	}
	switch verb := c.Operand(0); {
	case verb == "" || lexicon.In(managerVerbs, verb):
		c.Reach(verbEffect(verb), nil)
		lifecycleScripts(c, verb)
		return
	case verb == "workspace" && len(words) > 2:
		filters, words = words[1:2], words[2:]
	case verb == "workspaces" && len(words) > 2:
		each := c.Parse(flags.Grammar{Valued: "--from --include --exclude -j --jobs", StopAt: 1}, words[2:])
		everywhere, words = true, each.Operands
		if !lexicon.In("run exec", each.Operand(0)) {
			words = append([]string{"run"}, words...)
		}
	case c.Name == "bun" && verb == "test":
		app.RunTests(c)
		return
	}
	dirs := []string{c.Dir}
	if len(filters) > 0 || everywhere {
		dirs = recipe.WorkspaceFolders(c, c.Dir, filters)
	}
	for _, dir := range dirs {
		inside := *c
		inside.Dir = dir
		packageScript(&inside, words, everywhere || len(dirs) > 1)
	}
}

// lifecycleScripts follows the project's own scripts that installing, versioning or publishing it runs.
func lifecycleScripts(c *engine.Call, verb string) {
	var names string
	// Installing a named package runs none of them.
	bare := c.Operand(1) == "" || strings.HasPrefix(c.Operand(1), "-")
	switch {
	case verb == "publish":
		names = "prepublishOnly prepack prepare publish"
	case verb == "version" && !bare:
		names = "preversion version postversion"
	case lexicon.In("install i ci", verb) && bare, c.Name == "yarn" && len(c.Argv) == 1:
		names = "preinstall install postinstall prepare"
	}
	c.Action = actionOf(c, verb)
	if slices.Contains(c.Argv, "--ignore-scripts") || slices.Contains(c.Process().Via, c.Action) {
		return
	}
	for name := range strings.FieldsSeq(names) {
		if steps, isFound := recipe.Package(c, c.Dir, name, nil); isFound {
			runSteps(c, steps, true)
		}
	}
}

func verbEffect(verb string) policy.Effect {
	if lexicon.In("list ls why info view show search outdated whoami get fund validate help explain query diff", verb) {
		return policy.Read
	}
	return policy.Write
}

func packageScript(c *engine.Call, words []string, ifPresent bool) {
	c.Action = actionOf(c, words[0])
	if c.Name == "bun" {
		c.Load(c.All("--env-file")...)
	}
	switch words[0] {
	case "exec", "x", "dlx":
		if c.Name != "npm" {
			c.Args = c.Parse(flags.Grammar{Valued: "-p --package", StopAt: 1}, words[1:])
		} else {
			c.Operands = words[1:]
		}
		runPackage(c)
		return
	case "run", "run-script", "rs":
		rest := c.Parse(flags.Grammar{Valued: "--env-file", StopAt: 1}, words[1:])
		words = rest.Operands
		if len(words) == 0 {
			return
		}
		c.Action += " " + words[0]
	case "t", "tst", "it", "cit":
		words = append([]string{"test"}, words[1:]...)
	}
	args := words[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	steps, isFound := recipe.Package(c, c.Dir, words[0], args)
	if c.Has("--ignore-scripts") { // the script itself still runs, without its pre and post
		steps = slices.DeleteFunc(steps, func(step recipe.Step) bool { return step.Name != words[0] })
	}
	switch {
	case isFound:
		runSteps(c, steps, true)
	case ifPresent:
	case words[0] == "test":
		app.RunTests(c)
	case c.Name == "bun" && strings.Contains(words[0], "."):
		app.LoadStage(c, cmp.Or(c.Env.Get("NODE_ENV"), "development"))
		c.Start(append([]string{"node"}, words...)...)
	case c.Name != "npm":
		c.Start(words...)
	default:
		runSteps(c, nil, false)
	}
}

func runPackageScript(c *engine.Call) { c.Start(append([]string{"pnpm", "run"}, c.Argv[1:]...)...) }

// runPackage follows a program that is named by its package, with or without a version.
func runPackage(c *engine.Call) {
	if script := c.Value("-c --call"); script != "" {
		c.Shell(script)
		return
	}
	if name := c.Operand(0); name != "" {
		name = name[:1] + strings.SplitN(name[1:], "@", 2)[0]
		if scope, bare, scoped := strings.Cut(name, "/"); scoped && scope[:min(len(scope), 1)] == "@" && (bare == "cli" || bare == "test") {
			name = scope[1:]
		}
		c.Start(append([]string{name}, c.From(1)...)...)
	}
}

func composer(c *engine.Call) {
	words := c.Operands
	if lexicon.In("run run-script", c.Operand(0)) {
		words = words[1:]
	}
	switch {
	case len(words) == 0:
	case lexicon.In(managerVerbs, words[0]):
		c.Reach(verbEffect(words[0]), nil)
		if steps, isFound := recipe.Composer(c, c.Dir, "post-"+words[0]+"-cmd", nil); isFound && !slices.Contains(words, "--no-scripts") {
			c.Action = actionOf(c, words[0])
			runSteps(c, steps, true)
		}
	case words[0] == "exec":
		c.Start(c.Parse(flags.Grammar{StopAt: 1}, words[1:]).Operands...)
	default:
		c.Action = actionOf(c, words[0])
		steps, isFound := recipe.Composer(c, c.Path(c.Value("-d --working-dir")), words[0], words[1:])
		runSteps(c, steps, isFound)
	}
}
