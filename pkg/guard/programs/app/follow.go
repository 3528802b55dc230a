package app

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

func filesAsEntries(files []string) []imports.Module {
	entries := make([]imports.Module, len(files))
	for i, file := range files {
		entries[i].File = file
	}
	return entries
}

// runCompiled follows a program whose code is only looked at for its imports, and so does something unknown with what it holds.
// Configured are the environments in its settings.
func runCompiled(c *engine.Call, language imports.Language, args []string, configured []engine.Target, files func() []string) {
	targets := slices.Concat(configured, engine.NamedInArgs(c, args), givenVariables(c))
	if (language == imports.Go || language == imports.Rust) && !c.Away {
		targets = append(targets, followSpelled(engine.WithoutArguments(c), files(), args)...)
	}
	stored := usualSettingsTargets(engine.Aside(c), language)
	if len(targets)+len(stored)+len(liveStageVariables(c)) == 0 && !holdsWayIn(c) && !hasWayInFile(c, func(string) bool { return true }, c.Dir) {
		c.Reach(policy.Unknown, nil)
		return
	}
	inner := engine.WithoutArguments(c)
	graph := followProgram(inner, language, filesAsEntries(files()), args)
	if graph.Clients() == 0 && !graph.IsPartial && len(configured) == 0 {
		c.LocalEffect()
		c.TakesText()
		return
	}
	if len(stored) > 0 && graph.MayOpen(imports.Database) {
		targets = append(targets, usualSettingsTargets(inner, language)...)
	}
	c.Reach(policy.Unknown, append(targets, programTargets(inner, graph, graph.Clients(), noneJudged)...))
}

// How far imports are followed. A process that holds no way into an environment can still spell one out,
// so its nearest modules get a glance.
var (
	wholeProgram = imports.Bound{Files: 48, Bytes: 160 << 10, Lookups: 400}
	nearestOnly  = imports.Bound{Files: 6, Bytes: 24 << 10, Lookups: 48}
)

func follow(c *engine.Call, language imports.Language, entries []imports.Module, bound imports.Bound) *imports.Graph {
	start := imports.Start{Language: language, Dir: c.Dir, Entries: entries, Bound: bound}
	for dir := range strings.SplitSeq(c.Variable("PYTHONPATH RUBYLIB").Text, ":") {
		start.Search = append(start.Search, c.Path(dir))
	}
	return imports.Follow(c, start)
}

// followProgram follows a program as far as its process calls for, and loads the files of variables that it would.
func followProgram(c *engine.Call, language imports.Language, entries []imports.Module, args []string) *imports.Graph {
	dirs, file := []string{c.Dir}, ""
	if len(entries) > 0 {
		file = entries[0].File
		dirs = append(dirs, path.Dir(file))
	}
	isLoadedUnasked := func(stage string) bool { return stage == "" || stage == stageOf(c) }
	if !holdsWayIn(c) && !hasWayInFile(c, isLoadedUnasked, dirs...) && !isToldOfLive(c, file, args) {
		graph, given := follow(c, language, entries, nearestOnly), c.Env
		if loadAsCodeDoes(c, graph, args); !graph.IsPartial || !holdsWayIn(c) && len(liveStageVariables(c)) == 0 {
			return graph
		}
		c.Env = given // a file that its nearest modules name has opened a way
	}
	graph := follow(c, language, entries, wholeProgram)
	loadAsCodeDoes(c, graph, args)
	return graph
}

// readConfiguration reads a tool's settings that are a program, and loads the files of variables that they would.
func readConfiguration(c *engine.Call, text, file string) (code.Program, *imports.Graph) {
	scanned, followed := languageOf(c, file)
	graph := follow(c, followed, []imports.Module{{File: c.Path(file), Text: text}}, nearestOnly)
	graph.IsPartial = false // the tool says by itself whether it loads .env
	loadAsCodeDoes(c, graph, nil)
	return code.ScanWithPackages(text, scanned, graph.Packages), graph
}

func startsFramework(graph *imports.Graph) bool {
	return slices.ContainsFunc(graph.Packages, lexicon.Set("rails laravel django.setup").Has)
}

// programTargets gives the environments that a program's clients find by themselves: in variables, settings, profiles or a framework.
func programTargets(c *engine.Call, graph *imports.Graph, clients imports.Client, isJudged func(variable string) bool) []engine.Target {
	switch {
	case slices.Contains(graph.Packages, "rails"):
		return railsDatabase(c)
	case slices.Contains(graph.Packages, "laravel"):
		return laravelDatabase(c)
	}
	targets := append(heldTargets(c, graph, clients, isJudged), cloudTargets(c, graph)...)
	if graph.MayOpen(imports.Cloud | imports.Database) {
		targets = append(targets, stageTargets(c, graph)...)
	}
	if graph.Uses("django.setup") {
		targets = append(targets, djangoDatabase(c)...)
	}
	if clients&imports.Database != 0 {
		targets = append(targets, namedSettingsTargets(c, graph)...)
	}
	return targets
}

// PythonRun gives the run of a Python file, with the nearest of the project's own files that it imports.
func PythonRun(c *engine.Call, file, text string, args []string) code.Run {
	run := code.Run{Language: code.Python, Entry: code.File{Path: file, Text: text}, Args: args}
	if text != "" {
		graph := follow(c, imports.Python, []imports.Module{{File: file, Text: text}}, nearestOnly)
		run.Modules, run.Packages = importedFiles(graph), graph.Packages
	}
	return run
}

// importedFiles gives the code that a program's first file imports.
func importedFiles(graph *imports.Graph) []code.File {
	var files []code.File
	for _, module := range graph.Modules[1:] {
		if path.Ext(module.File) != ".prisma" {
			files = append(files, code.File{Path: module.File, Text: module.Text})
		}
	}
	return files
}
