package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/http"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

func languageOf(c *engine.Call, file string) (code.Language, imports.Language) {
	switch name := c.Program.ID(); {
	case name == "python", path.Ext(file) == ".py":
		return code.Python, imports.Python
	case name == "ruby", path.Ext(file) == ".rb":
		return code.Ruby, imports.Ruby
	case name == "php":
		return code.PHP, imports.PHP
	}
	return code.JavaScript, imports.JavaScript
}

// RunSource follows a program of the project's own, given as text, with the modules that it imports.
func RunSource(c *engine.Call, text, file string, args []string) {
	if bash.HasHole(text) && len(text) < 8 {
		c.Reach(policy.Unknown, append(engine.NamedInArgs(c, args), engine.NamedInVariables(c)...))
		return
	}
	if changesFiles(text) {
		engine.TamperIfOpened(c, text+bash.Join(args))
		c.Reach(policy.Unknown, nil)
	}
	given, inner := givenVariables(c), engine.WithoutArguments(c)
	program, graph := readProgram(inner, imports.Module{File: c.Path(file), Text: text}, args)
	if slices.Contains(args, "--help") && graph.Uses("argparse click typer commander yargs optparse") {
		c.Offline()
		return
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file)) + " " + subcommandOf(args)
	engine.WithPurpose(c, name, args, func() {
		for _, command := range program.Commands {
			inner.Step(c.Action).Shell(command)
		}
	})
	reachListedFiles(inner, &program, graph)
	if !program.Connects && !program.Opaque {
		c.Offline()
		return
	}
	for _, r := range program.Requests {
		http.Request{Method: r.Method, URL: engine.Found{Text: filledIn(inner, r.URL)}, Body: bash.Text(r.Body)}.Send(inner.Using(policy.Default))
	}
	reachResources(inner, &program, graph)
	reachByLiveKeys(inner, &program)
	effect, clients := effectOf(&program), graph.Clients()
	if !program.Opaque {
		clients &^= imports.Process // every command that it starts has been followed
	}
	isJudged := func(variable string) bool {
		return slices.Contains(program.Variables, variable) || isRequested(&program, "${"+variable)
	}
	program.Variables = slices.DeleteFunc(program.Variables, func(variable string) bool { return !mayConnectTo(inner, variable, &program, clients) })
	// A generator writes the site's address into its output, and the site's own server into its answers.
	if engine.IsForBuild(c, name) && effectOfStrayRequests(&program) == policy.NoEffect || isServer(graph) {
		program.Addresses = slices.DeleteFunc(program.Addresses, func(address string) bool { return kindOf("", address) == webAddress })
	}
	targets := append(sourceTargets(inner, &program, "its code"), programTargets(inner, graph, clients, isJudged)...)
	if clients != 0 || program.Opaque || slices.ContainsFunc(program.Commands, bash.HasHole) {
		targets = append(targets, engine.NamedInArgs(c, args)...)
	}
	if program.Opaque || len(program.Requests) == 0 && len(targets) == 0 {
		targets = append(targets, given...)
	}
	if len(targets) == 0 {
		targets, effect = toldTargets(inner, &program, graph, name, args), max(effect, effectOfStrayRequests(&program))
	}
	if len(targets) > 0 && program.DataEffect <= policy.Read && !program.Opaque && len(program.Commands) == 0 && onlyFetches(&program) {
		effect = policy.Read
	}
	if len(targets) > 0 || len(program.Requests) == 0 {
		c.Reach(effect, targets)
	}
}

func isServer(graph *imports.Graph) bool {
	entry := graph.Modules[0]
	return slices.ContainsFunc([]string{"express(", "fastify(", "Fastify(", "new Koa(", "new Hono", "OpenAPIHono", "Bun.serve(", "Flask(", "FastAPI("}, entry.Contains)
}

// effectOf gives what a program does with the ways in that it holds. One that shows nothing may have done it unseen, unless it was told to stop short.
func effectOf(program *code.Program) policy.Effect {
	switch {
	case program.Opaque, slices.ContainsFunc(program.Requests, func(r code.Request) bool { return !r.HasHost() && changes(r) }):
		return max(program.DataEffect, policy.Unknown)
	case program.DataEffect == policy.NoEffect && program.IsCutShort:
		return policy.Read
	}
	return cmp.Or(program.DataEffect, policy.Unknown)
}

func onlyFetches(program *code.Program) bool {
	return len(program.Requests) > 0 && effectOfStrayRequests(program) == policy.NoEffect
}

// mayConnectTo reports whether a program has a client for a variable that it reads. One that builds a sitemap reads the site's address too.
func mayConnectTo(c *engine.Call, variable string, program *code.Program, clients imports.Client) bool {
	value, _ := c.Env.Lookup(variable)
	isSite := kindOf(variable, value.Text) == webAddress && !lexicon.HasWord(variable, serviceWords)
	return !isSite || clients&(imports.Web|imports.Socket) != 0 || program.Opaque && !engine.IsEveryday(value)
}

// reachListedFiles reports the files of an environment on this machine that a program names, and opens with SQLite or may change.
func reachListedFiles(c *engine.Call, program *code.Program, graph *imports.Graph) {
	opensSQLite := graph.Uses("sqlite3 better-sqlite3 sqlite bun:sqlite aiosqlite @libsql PDO")
	if len(c.Map().Own(policy.NameFile)) == 0 || !opensSQLite && !changesFiles(graph.Modules[0].Text) {
		return
	}
	names, effect := graph.Modules[0].Paths(), policy.Unknown
	if opensSQLite {
		effect = cmp.Or(program.DataEffect, effect)
		for _, module := range graph.Modules[1:] {
			names = append(names, module.Paths()...)
		}
	}
	for _, name := range names {
		for _, file := range []string{name, c.Env.Get(name)} { // a string may also name the variable that holds the path
			if targets := engine.ListedFile(c, file); len(targets) > 0 {
				c.Reach(effect, targets)
			}
		}
	}
}

// filledIn gives a text of a program's with the variables in it expanded.
func filledIn(c *engine.Call, text string) string {
	return toolconfig.Interpolate(text, func(name string) string { return engine.VariableOrListed(c, name).Text })
}

// isRequested reports whether a program sends a request to an address that starts so, which is then judged by its own method.
func isRequested(program *code.Program, start string) bool {
	return slices.ContainsFunc(program.Requests[:min(len(program.Requests), maxRequestsCompared)], func(r code.Request) bool {
		return strings.HasPrefix(r.URL, start)
	})
}

// maxRequestsCompared keeps a program with thousands of requests and addresses from costing their product.
const maxRequestsCompared = 256

// sourceTargets gives the environments at a program's addresses and in the variables that it reads.
func sourceTargets(c *engine.Call, program *code.Program, name string) []engine.Target {
	var targets []engine.Target
	for _, address := range program.Addresses {
		if !isRequested(program, address) {
			targets = append(targets, database.DSN(engine.Found{Text: filledIn(c, address), After: ", named in " + name}).Reaches(c)...)
		}
	}
	for _, variable := range program.Variables {
		value := engine.VariableOrListed(c, variable)
		switch {
		case lexicon.In(hostVariables, variable):
			targets = append(targets, database.Connection{
				Address: value, Port: parse.Number(c.Variable(portVariables).Text), Database: c.Variable(nameVariables).Text,
			}.Reaches(c)...)
		case isRequested(program, "${"+variable) || parse.IsLocalPath(value.Text):
		case parse.IsURL(value.Text):
			targets = append(targets, database.DSN(value).Reaches(c)...)
		default:
			targets = append(targets, engine.NamedIn(c, value)...)
		}
	}
	return targets
}

// changesFiles reports whether a program holds a call that could write or remove a file.
func changesFiles(text string) bool {
	text = strings.NewReplacer("stdout.write", "", "stderr.write", "").Replace(strings.ToLower(text))
	const calls = `write|"w|'w|"a"|'a'|append|remove|unlink|rename|replace(|rmtree|rmsync|shutil|copy|dump(|chmod|` +
		`update |delete|insert |drop |put_contents`
	return slices.ContainsFunc(strings.Split(calls, "|"), func(call string) bool { return strings.Contains(text, call) })
}
