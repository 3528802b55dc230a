package app

import (
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// maxIdleBytes bounds the modules that are evaluated for a process that holds no way into an environment.
// Evaluating is far slower than finding imports.
const maxIdleBytes = 16 << 10

// readProgram gives what a program and its modules show, and loads the files of variables that they would.
// The result is Opaque only if something is left that following the imports has not cleared up.
func readProgram(c *engine.Call, entry imports.Module, args []string) (code.Program, *imports.Graph) {
	scanned, followed := languageOf(c, entry.File)
	run := code.Run{Language: scanned, Entry: code.File{Path: entry.File, Text: entry.Text}, Args: args}
	entry.Text += "\n" // so that an empty one is not looked for on disk
	given := c.Env
	graph := followProgram(c, followed, []imports.Module{entry}, args)
	if startsFramework(graph) {
		program := code.ScanInApplication(entry.Text, scanned)
		program.Connects, program.Opaque = true, program.Evaluates
		return program, graph
	}
	run.Settings, run.IsPartial = decidingVariables(c), graph.IsPartial
	run.Packages = slices.DeleteFunc(slices.Clone(graph.Packages), imports.IsNamedLikeDatabase)
	isEvaluated := worthEvaluating(c, graph, args)
	if isEvaluated {
		run.Modules = importedFiles(graph)
	}
	program := scanOnce(c, run, graph)
	applySettings(c, given, program.Settings, entry.File)
	isUnseen := graph.IsPartial || graph.Clients()&imports.Unlisted != 0
	switch {
	case len(graph.Modules) == 1 && !program.Opaque: // it imports nothing but known packages, whatever its strings say
		graph.IsPartial = false
	case !isUnseen && graph.Clients() == 0 && len(graph.Modules) > 1:
		program.Opaque = program.Evaluates
	case !isEvaluated || isUnseen && showsNothing(&program, graph): // what was not seen may be all that it is for
		program.Opaque = true
	case len(graph.Modules) > 1 || isUnseen:
		program.Connects, program.Opaque = true, program.Evaluates || program.CallsUnknown()
	}
	// A program that has the switch --dry-run is trusted to hand it on to the code that was not seen.
	if program.IsDryRun && !program.Evaluates && (program.DataEffect <= policy.Read || program.DataEffect == policy.Unknown) {
		program.DataEffect, program.Connects, program.Opaque = policy.Read, program.Connects || program.Opaque, false
	}
	return program, graph
}

func showsNothing(program *code.Program, graph *imports.Graph) bool {
	return program.DataEffect == policy.NoEffect && !program.IsCutShort && (graph.IsPartial || len(program.Requests) == 0)
}

func worthEvaluating(c *engine.Call, graph *imports.Graph, args []string) bool {
	size := 0
	for _, module := range graph.Modules[1:] {
		size += len(module.Text)
	}
	if size == 0 || graph.Clients() == 0 && !graph.IsPartial {
		return size == 0
	}
	return size <= maxIdleBytes && !graph.IsPartial || holdsWayIn(c) || isToldOfLive(c, graph.Modules[0].File, args)
}

// decidingVariables gives the variables on which a program's branches may be decided: its switches and its stage. One that is unset is empty.
func decidingVariables(c *engine.Call) map[string]string {
	const switches = "DRY_RUN DRYRUN DRY APPLY EXECUTE CONFIRM PROD PRODUCTION VERCEL_ENV "
	settings := map[string]string{}
	for name := range strings.FieldsSeq(switches + stageVariables) {
		if value, isSet := c.Env.Lookup(name); isSet || !c.Away { // elsewhere, a variable that is not seen may still be set
			settings[name] = value.Text
		}
	}
	for _, value := range engine.Variables(c, func(name, _ string) bool { return lexicon.HasWord(name, "dry") || engine.IsStageVariable(name) }) {
		settings[value.Name] = value.Text
	}
	return settings
}

// scanRun gives what a program and the parts of its modules that it reaches do together.
func scanRun(run code.Run, graph *imports.Graph) code.Program {
	program, parts := code.ScanRun(run)
	for i, part := range parts {
		// A module of settings may list the database of every stage, and then shows none to be the one in use.
		databases := slices.DeleteFunc(part.Addresses, func(address string) bool { return strings.HasPrefix(address, "http") })
		picksStage := slices.ContainsFunc(strings.Fields(stageVariables), imports.Module{Text: run.Modules[i].Text}.Contains)
		if len(databases) == 1 && graph.Clients()&imports.Database != 0 && !picksStage && !graph.IsPartial {
			program.Addresses = append(program.Addresses, databases[0])
		}
		// The client of the project's own API keeps the address that it uses unless it is told another.
		if len(part.Sites) == 1 && !picksStage && effectOfStrayRequests(&part) > policy.Read && engine.SaysItChanges(subcommandOf(run.Args)) {
			program.Addresses, program.DataEffect = append(program.Addresses, part.Sites[0]), max(program.DataEffect, policy.Unknown)
		}
		if program.IsDryRun && graph.IsPartial { // there, calls are matched to functions by their names alone
			part.DataEffect = policy.NoEffect
		}
		program.Add(part)
	}
	return program
}

// scanOnce spares the jobs of one push, which run the same scripts again and again.
func scanOnce(c *engine.Call, run code.Run, graph *imports.Graph) code.Program {
	type scanned struct {
		files   []code.File
		program code.Program
	}
	key := fmt.Sprint("program\x00", run.Language, run.Args, run.Settings, run.Entry.Path, len(run.Entry.Text))
	last := engine.Memo(c, key, func() *scanned { return &scanned{} })
	if files := append([]code.File{run.Entry}, run.Modules...); !slices.Equal(files, last.files) { // the command may have rewritten one
		last.files, last.program = files, scanRun(run, graph)
	}
	return last.program.Clone()
}
