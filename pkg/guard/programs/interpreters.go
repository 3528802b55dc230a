package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/recipe"
	"relaybay/pkg/guard/shell"
	code "relaybay/pkg/guard/source"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/policy"
)

var interpreterPrograms = []program{
	{Names: "python pypy ipython py", Grammar: grammar{Valued: "-W -X", StopAt: 1}, Model: python, Examples: `
		destroy python -c 'import os; os.system("kubectl --context acme-prod delete ns shop")'
		read python3 -c 'import requests; requests.get("https://shop.acme.example")'
		elsewhere python3 -c 'print("db.prod.acme.example".split("."))'
		tamper python3 -c 'import os; os.remove(os.path.expanduser("~/.relaybay/policy.toml"))'`},
	{Names: "node nodejs tsx ts-node vite-node nodemon esno babel-node zx", Model: node, Grammar: grammar{StopAt: 1,
		Valued: "-e --eval -p --print -r --require --import --loader --env-file --env-file-if-exists --input-type --tsconfig -P --project"},
		Examples: `destroy node --env-file .env.production --test`},
	{Names: "deno", Grammar: grammar{StopAt: 2}, Model: deno},
	{Names: "ruby", Grammar: grammar{Valued: "-e -r -I", StopAt: 1}, Model: ruby},
	{Names: "php", Grammar: grammar{Valued: "-r -d -c -S -t", StopAt: 1}, Model: php},
	{Names: "perl", Grammar: grammar{Valued: "-e -E -M", Attached: "-i", StopAt: 1}, Model: perl, Examples: `
		elsewhere perl -pi -e 's/db.prod.acme.example/localhost/' config.yml
		tamper perl -pi -e 's/warn/off/' ~/.relaybay/policy.toml`},
}

func python(c *call) {
	switch {
	case c.Has("-V"):
		c.Offline()
	case c.Has("-m") && lexicon.In("py_compile compileall json.tool http.server venv build pydoc timeit zipfile base64", c.Operand(0)):
	case c.Has("-m"):
		if file := c.Path(strings.ReplaceAll(c.Operand(0), ".", "/") + ".py"); c.Exists(file) {
			sourceFile(c, append([]string{file}, c.From(1)...))
		} else {
			c.Start(c.Operands...)
		}
	case c.Has("-c"):
		runSource(c, c.Operand(0), "inline.py", c.From(1))
	default:
		sourceOrInput(c, "input.py")
	}
}

func node(c *call) {
	files := c.All("--env-file --env-file-if-exists")
	slices.Reverse(files) // the last one wins
	c.Load(files...)
	if slices.Contains(c.All("-r --require --import"), "dotenv/config") {
		c.Load(cmp.Or(c.Env.Get("DOTENV_CONFIG_PATH"), ".env"))
	}
	if c.Operand(0) == "watch" {
		c.Operands = c.From(1)
	}
	switch script := c.Value("-e --eval -p --print"); {
	case c.Has("-c --check -v"):
		c.Offline()
	case c.Has("--test"):
		runTests(c)
	case c.Has("--run"):
		c.Start(append([]string{"npm", "run"}, c.Operands...)...)
	case script != "":
		runSource(c, script, "inline.js", c.Operands)
	default:
		sourceOrInput(c, "input.js")
	}
}

func deno(c *call) {
	if c.Has("--env-file --env") {
		c.Load(cmp.Or(c.Value("--env-file --env"), ".env"))
	}
	switch c.Operand(0) {
	case "test":
		runTests(c)
	case "eval":
		runSource(c, c.Operand(1), "inline.js", nil)
	case "run":
		sourceFile(c, append([]string{c.Operand(1)}, c.From(2)...))
	case "task":
		c.Action = actionOf(c, c.Operands...)
		steps, isFound := recipe.Deno(c.Place, c.Dir, c.Operand(1), c.From(2))
		runSteps(c, steps, isFound)
	}
}

func ruby(c *call) {
	if script := strings.Join(c.All("-e"), "\n"); script != "" {
		runSource(c, script, "inline.rb", c.Operands)
	} else if c.Has("-c -v") {
		c.Offline()
	} else {
		sourceOrInput(c, "input.rb")
	}
}

func php(c *call) {
	if script := c.Value("-r"); script != "" {
		runSource(c, script, "inline.php", c.Operands)
	} else if c.Has("-l -v -m -i") {
		c.Offline()
	} else {
		sourceOrInput(c, "input.php")
	}
}

// perl as a stream editor only edits. Any other use is a program that cannot be seen into.
func perl(c *call) {
	switch {
	case c.Has("-i"):
		editInPlace(c, c.Operands, unfollowed)
	case c.Has("-p -n"):
		filter(c, c.Operands, unfollowed)
	default:
		other(c)
	}
}

func sourceOrInput(c *call, name string) {
	switch program := path.Base(c.Operand(0)); {
	case lexicon.In("manage.py artisan console rails rake phpunit pest", program), strings.Contains(c.Operand(0), "node_modules/.bin/"):
		c.Start(append([]string{program}, c.From(1)...)...)
	case len(c.Operands) > 0 && program != "-":
		sourceFile(c, c.Operands)
	case c.Stdin != nil:
		runSource(c, c.Stdin.Read(), name, c.From(1))
	default:
		c.Reach(unknown, handedVariables(c))
	}
}

func sourceFile(c *call, argv []string) {
	c.UnderRules(argv[0], argv[1:], func() {
		c.Action += " " + path.Base(argv[0])
		text, readable := c.ScriptText(c.Path(argv[0]))
		if !readable {
			text = shell.Hole
		}
		runSource(c, text, c.Path(argv[0]), argv[1:])
	})
}

func languageOf(c *call, file string) code.Language {
	switch name := c.Program.ID(); {
	case name == "python":
		return code.Python
	case name == "ruby", path.Ext(file) == ".rb":
		return code.Ruby
	case name == "php":
		return code.PHP
	}
	return code.JavaScript
}

// maxImports bounds how many of a program's own modules are read with it.
const maxImports = 8

// readSource scans a program with the modules of its own that it imports, and loads the .env files that it would.
// A module is taken for its settings only: which of its functions are called cannot be told.
func readSource(c *call, text, file string) code.Program {
	program := code.Scan(text, languageOf(c, file))
	for _, name := range program.Imports[:min(len(program.Imports), maxImports)] {
		for _, module := range moduleFiles(c, file, name) {
			if text, readable := c.ScriptText(module); readable {
				imported := code.Scan(text, languageOf(c, file))
				program.Variables = append(program.Variables, imported.Variables...)
				program.DotenvFiles = append(program.DotenvFiles, imported.DotenvFiles...)
				program.LoadsDotenv = program.LoadsDotenv || imported.LoadsDotenv
				break
			}
		}
	}
	if c.Load(program.DotenvFiles...); program.LoadsDotenv && len(program.DotenvFiles) == 0 {
		c.LoadNearest(".env")
	}
	if strings.Contains(text, "PrismaClient") {
		c.LoadNearest(".env")
		program.Variables = append(program.Variables, "DATABASE_URL")
	}
	return program
}

func moduleFiles(c *call, importer, name string) []string {
	dir := path.Dir(c.Path(importer))
	if languageOf(c, importer) == code.Python {
		name = strings.ReplaceAll(strings.TrimLeft(name, "."), ".", "/") + ".py"
		return []string{path.Join(dir, name), c.Path(name)}
	}
	base := path.Join(dir, strings.TrimSuffix(name, ".js"))
	return []string{base, base + path.Ext(importer), base + ".ts", base + ".js", base + "/index.ts", base + "/index.js"}
}

// filledIn gives a text of a program's with the variables in it expanded.
func filledIn(c *call, text string) string {
	return surroundings.Interpolate(text, func(name string) string { return variableOrListed(c, name).Text })
}

// sourceTargets gives the environments at a program's addresses and in the variables that it reads.
func sourceTargets(c *call, program *code.Program, name string) []target {
	var targets []target
	for _, address := range program.Addresses {
		if !slices.ContainsFunc(program.Requests, func(r code.Request) bool { return strings.HasPrefix(r.URL, address) }) {
			targets = append(targets, dsn(found{Text: filledIn(c, address), After: ", named in " + name}).reaches(c)...)
		}
	}
	for _, variable := range program.Variables {
		value := variableOrListed(c, variable)
		requested := func(r code.Request) bool { return strings.HasPrefix(r.URL, "${"+variable) }
		switch {
		case lexicon.In(hostVariables, variable):
			targets = append(targets, connection{
				address: value, port: number(c.Variable(portVariables).Text), database: c.Variable(nameVariables).Text,
			}.reaches(c)...)
		case slices.ContainsFunc(program.Requests, requested) || isLocalPath(value.Text):
		case isURL(value.Text):
			targets = append(targets, dsn(value).reaches(c)...)
		default:
			targets = append(targets, c.Handed(value)...)
		}
	}
	return targets
}

func runSource(c *call, text, file string, args []string) {
	if shell.HasHole(text) && len(text) < 8 {
		c.Reach(unknown, append(handedArguments(c, args), handedVariables(c)...))
		return
	}
	program := readSource(c, text, file)
	if changesFiles(text) {
		c.TamperIfOpened(text + shell.Join(args))
		c.Reach(unknown, nil)
	}
	for _, command := range program.Commands {
		c.Step(c.Action).Script(command)
	}
	if !program.Connects {
		c.Offline()
		return
	}
	for _, r := range program.Requests {
		request{method: r.Method, url: found{Text: filledIn(c, r.URL)}, body: shell.Text(r.Body)}.send(c.Using(policy.Default))
	}
	effect := cmp.Or(program.DataEffect, unknown)
	if program.Opaque {
		effect = max(effect, unknown)
	}
	targets := append(sourceTargets(c, &program, "its code"), handedArguments(c, args)...)
	if program.Opaque || len(program.Requests) == 0 && len(targets) == 0 {
		targets = append(targets, handedVariables(c)...)
	}
	if strings.Contains(text, "boto3") || strings.Contains(text, "@aws-sdk/") {
		targets = append(targets, awsTarget(c)...)
	}
	if len(targets) > 0 || len(program.Requests) == 0 {
		c.Reach(effect, targets)
	}
}

// changesFiles reports whether a program holds a call that could write or remove a file.
func changesFiles(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"write", `"w`, `'w`, `"a"`, `'a'`, "append", "remove", "unlink", "rename", "replace(", "rmtree", "rmsync", "shutil", "copy", "dump(",
		"chmod", "update ", "delete", "insert ", "drop ", "put_contents",
	}, func(call string) bool { return strings.Contains(text, call) })
}
