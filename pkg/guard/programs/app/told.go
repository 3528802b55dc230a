package app

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// A program may hold no address at all and still be told where to work: tables, buckets and apps are often named after the stage.

// subcommandOf gives the words that a program's arguments start with.
func subcommandOf(args []string) string {
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, "/.=@ ") })
	if end < 0 {
		end = len(args)
	}
	return strings.Join(args[:min(end, 2)], ":")
}

// liveStageVariables gives the variables that the command, or a file that the program loads, has set to a name like live.
func liveStageVariables(c *engine.Call) []bash.Value {
	for name := range strings.FieldsSeq("PROD PRODUCTION") { // the stage as a switch
		if value, _ := c.Env.Lookup(name); lexicon.In("true 1", value.Text) && value.Origin.Kind == bash.Assigned {
			value.Text = "production"
			return []bash.Value{value}
		}
	}
	return slices.DeleteFunc(c.Env.Own(), func(value bash.Value) bool {
		return !engine.IsStageVariable(value.Name) || !policy.LooksLive(value.Text) && len(c.Map().Stage(value.Text)) == 0 ||
			policy.LooksNotLive(value.Text)
	})
}

// isToldOfLive reports whether a program is worth reading whole, although its process holds no address.
func isToldOfLive(c *engine.Call, file string, args []string) bool {
	return len(liveStageVariables(c)) > 0 || slices.ContainsFunc(args, policy.LooksLive) || engine.SaysItChanges(subcommandOf(args)) ||
		engine.SaysItChanges(path.Base(file))
}

func changes(r code.Request) bool { return !lexicon.In("GET HEAD OPTIONS", r.Method) }

// effectOfStrayRequests gives what a program does by the requests that are not judged by their address, since that cannot be told or is on no map.
func effectOfStrayRequests(program *code.Program) policy.Effect {
	if slices.ContainsFunc(program.Requests, changes) {
		return policy.Unknown
	}
	return policy.NoEffect
}

func hasOwnDatabase(c *engine.Call, graph *imports.Graph) bool {
	return graph.MayOpen(imports.Database|imports.Unlisted) && appConnection(c).Address.Text != ""
}

// stageTargets gives the environments of the stage that a program reads from a variable, where no database of its own says otherwise.
func stageTargets(c *engine.Call, graph *imports.Graph) []engine.Target {
	if hasOwnDatabase(c, graph) {
		return nil
	}
	var targets []engine.Target
	for _, value := range liveStageVariables(c) {
		// Applications are often run here in production mode, from their everyday settings.
		isMode := engine.IsEveryday(value) && strings.HasPrefix(value.Name, "APP_")
		if graph.Names(value.Name) && !isMode {
			targets = append(targets, c.Stage(engine.FromVariable(value))...)
		}
	}
	return targets
}

// toldTargets gives the environments that a program which has met none is told to work on.
func toldTargets(c *engine.Call, program *code.Program, graph *imports.Graph, name string, args []string) []engine.Target {
	usesService := graph.Clients()&(imports.Cloud|imports.Database) != 0 && program.DataEffect > policy.Read ||
		effectOfStrayRequests(program) > policy.Read && !slices.ContainsFunc(program.Requests, func(r code.Request) bool { return isLocalRequest(c, r) })
	saysSo := engine.SaysItShips(name) || engine.SaysItChanges(name) && graph.Clients()&(imports.Cloud|imports.Database|imports.Web) != 0
	startsUnseen := slices.ContainsFunc(program.Commands, func(command string) bool { return strings.HasPrefix(strings.TrimLeft(command, `'"`), bash.Hole) })
	if engine.OnlyMakes(name) || !usesService && (!program.Opaque && !startsUnseen || !saysSo) {
		return nil
	}
	if targets := stageTargets(c, graph); len(targets) > 0 || hasOwnDatabase(c, graph) {
		return targets
	}
	return engine.IntendedStage(c, name, args)
}

func isLocalRequest(c *engine.Call, r code.Request) bool {
	host, _ := policy.SplitAddress(filledIn(c, r.URL))
	return host == policy.Loopback || policy.LooksNotLive(host)
}
