package app

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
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
	for _, module := range graph.Modules[1:] {
		if isEvaluated && path.Ext(module.File) != ".prisma" {
			run.Modules = append(run.Modules, code.File{Path: module.File, Text: module.Text})
		}
	}
	// The jobs of one push run the same scripts again and again.
	key := fmt.Sprint("program\x00", scanned, args, run.Settings, run.Entry, len(run.Modules))
	if len(run.Modules) > 0 { // the command may have rewritten one
		key += fmt.Sprint(run.Modules)
	}
	program := engine.Memo(c, key, func() code.Program { return scanRun(run, graph) }).Clone()
	applySettings(c, given, program.Settings, entry.File)
	isUnseen := graph.IsPartial || graph.Clients()&imports.Unlisted != 0
	switch {
	case len(graph.Modules) == 1 && !program.Opaque: // it imports nothing but known packages, whatever its strings say
		graph.IsPartial = false
	case !isUnseen && graph.Clients() == 0 && len(graph.Modules) > 1:
		program.Opaque = program.Evaluates
	case !isEvaluated || isUnseen && program.DataEffect == policy.NoEffect && !program.IsCutShort: // what was not seen may be all that it is for
		program.Opaque = true
	case len(graph.Modules) > 1 || isUnseen:
		program.Connects, program.Opaque = true, program.Evaluates || program.CallsUnknown()
	}
	return program, graph
}

func worthEvaluating(c *engine.Call, graph *imports.Graph, args []string) bool {
	size := 0
	for _, module := range graph.Modules[1:] {
		size += len(module.Text)
	}
	if size == 0 || graph.Clients() == 0 && !graph.IsPartial {
		return size == 0
	}
	return size <= maxIdleBytes && !graph.IsPartial || holdsWayIn(c) || isToldOfLive(c, args)
}

// decidingVariables gives the variables on which a program's branches may be decided: its switches, and the stage that the command sets.
func decidingVariables(c *engine.Call) map[string]string {
	settings := map[string]string{}
	for _, value := range engine.Variables(c, func(name, _ string) bool { return code.IsSwitch(name) }) {
		settings[value.Name] = value.Text
	}
	for _, value := range c.Env.Own() {
		if value.Origin.Kind == bash.Assigned && engine.IsStageVariable(value.Name) {
			settings[value.Name] = value.Text
		}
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
		program.Add(part)
	}
	return program
}
