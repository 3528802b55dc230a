package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/unix"
	"relaybay/pkg/policy"
)

var interpreterRows = []engine.Program{
	{
		Names:   "python pypy ipython py",
		Grammar: flags.Grammar{Letters: "bBcdEiImOPqsSuvVx", Valued: "-W -X", StopAt: 1},
		Model:   python,
		Examples: `
		destroy python -c 'import os; os.system("kubectl --context acme-prod delete ns shop")'
		read python3 -c 'import requests; requests.get("https://shop.acme.example")'
		elsewhere python3 -c 'print("db.prod.acme.example".split("."))'
		tamper python3 -c 'import os; os.remove(os.path.expanduser("~/.relaybay/policy.toml"))'`,
	},
	{
		Names: "node nodejs tsx ts-node vite-node nodemon esno babel-node zx jiti tsm esr ts-node-dev ts-node-esm node-dev",
		Model: node,
		Grammar: flags.Grammar{
			Letters: "civ", Switches: "--test --run --inspect --enable-source-maps --experimental-strip-types --transpile-only",
			StopAt: 1,
			Valued: "-e --eval -p --print -r --require --import --loader --env-file --env-file-if-exists --input-type --tsconfig -P --project",
		},
		Examples: `destroy node --env-file .env.production --test`,
	},
	{
		Names:    "ruby",
		Grammar:  flags.Grammar{Letters: "acdlnpsSvw", Valued: "-e -r -I", StopAt: 1},
		Model:    ruby,
		Examples: `destroy ruby -e 'system("kubectl --context acme-prod delete ns shop")'`,
	},
	{
		Names:    "php",
		Grammar:  flags.Grammar{Letters: "afilmnqv", Valued: "-r -d -c -S -t", StopAt: 1},
		Model:    php,
		Examples: `destroy php -r 'system("kubectl --context acme-prod delete ns shop");'`,
	},
	{
		Names:   "perl",
		Grammar: flags.Grammar{Letters: "aclnpsTw", Valued: "-e -E -M", Attached: "-i", StopAt: 1},
		Model:   perl,
		Examples: `
		elsewhere perl -pi -e 's/db.prod.acme.example/localhost/' config.yml
		tamper perl -pi -e 's/warn/off/' ~/.relaybay/policy.toml`,
	},
}

func python(c *engine.Call) {
	switch {
	case c.Has("-V"), c.Has("-m") && c.Operand(0) == "json.tool" && len(c.Operands) <= 2:
		c.Offline()
	case c.Has("-m") && lexicon.In("py_compile compileall json.tool http.server venv build pydoc timeit zipfile base64", c.Operand(0)):
	case c.Has("-m"):
		if module, isOwn := imports.PythonModule(c, c.Dir, c.Operand(0)); isOwn && !strings.HasSuffix(module.File, "__init__.py") {
			SourceFile(c, append([]string{module.File}, c.From(1)...))
		} else {
			c.Start(c.Operands...)
		}
	case c.Has("-c"):
		RunSource(c, c.Operand(0), "inline.py", c.From(1))
	default:
		sourceOrInput(c, "input.py")
	}
}

func node(c *engine.Call) {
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
	case c.Name == "nodemon" && c.Has("-x --exec"):
		engine.StartWrapped(c)
	case c.Has("--test"):
		RunTests(c)
	case c.Has("--run"):
		c.Start(append([]string{"npm", "run"}, c.Operands...)...)
	case script != "":
		RunSource(c, script, "inline.js", c.Operands)
	default:
		sourceOrInput(c, "input.js")
	}
}

func ruby(c *engine.Call) {
	if script := strings.Join(c.All("-e"), "\n"); script != "" {
		RunSource(c, script, "inline.rb", c.Operands)
	} else if c.Has("-c -v") {
		c.Offline()
	} else {
		sourceOrInput(c, "input.rb")
	}
}

func php(c *engine.Call) {
	if script := c.Value("-r"); script != "" {
		RunSource(c, script, "inline.php", c.Operands)
	} else if c.Has("-l -v -m -i") {
		c.Offline()
	} else {
		sourceOrInput(c, "input.php")
	}
}

// perl as a stream editor only edits. Any other use is a program that cannot be seen into.
func perl(c *engine.Call) {
	switch {
	case c.Has("-i"):
		unix.EditInPlace(c, c.Operands, unix.Unfollowed)
	case c.Has("-p -n"):
		unix.Filter(c, c.Operands, unix.Unfollowed)
	default:
		engine.StartWrapped(c)
		engine.MayAlter(c)
		c.Reach(policy.Unknown, engine.NamedInCall(c))
	}
}

// startsWithFlagValue reports whether the first operand is no program, but stands between a flag that is not listed and one.
func startsWithFlagValue(c *engine.Call) bool {
	if len(c.Operands) < 2 || len(c.Operands) >= len(c.Argv) || !strings.HasPrefix(c.Argv[len(c.Argv)-len(c.Operands)-1], "--") {
		return false
	}
	isProgram := func(word string) bool {
		return word == "artisan" || lexicon.In(".py .js .mjs .cjs .ts .mts .rb .php", path.Ext(word))
	}
	return isProgram(c.Operand(1)) && !isProgram(c.Operand(0)) && !c.Exists(c.Operand(0))
}

func sourceOrInput(c *engine.Call, name string) {
	if startsWithFlagValue(c) {
		c.Skip(1)
	}
	switch program := path.Base(c.Operand(0)); {
	case lexicon.In("manage.py artisan ace yii spark craft console rails rake phpunit pest", program), strings.Contains(c.Operand(0), "node_modules/.bin/"),
		strings.Contains(c.Operand(0), "vendor/bin/"):
		c.Start(append([]string{program}, c.From(1)...)...)
	case strings.Contains(c.Operand(0), "node_modules/") && (strings.Contains(c.Operand(0), "/bin/") || lexicon.In("cli cli.js", program)):
		_, inside, _ := strings.Cut(c.Operand(0), "node_modules/")
		name, _, _ := strings.Cut(inside, "/")
		c.Start(append([]string{name}, c.From(1)...)...)
	case strings.HasSuffix(program, "_test.rb"):
		RunTests(c)
	case len(c.Operands) > 0 && program != "-":
		SourceFile(c, c.Operands)
	case c.Stdin != nil:
		RunSource(c, c.Stdin.Read(), name, c.From(1))
	default:
		c.Reach(policy.Unknown, engine.NamedInVariables(c))
	}
}

// SourceFile follows a program in a file, which is the first of argv.
func SourceFile(c *engine.Call, argv []string) {
	engine.UnderRules(c, argv[0], argv[1:], func() {
		c.Action += " " + path.Base(argv[0])
		for _, file := range sourcesOf(c, argv[0]) {
			if text, readable := c.ScriptText(file); readable {
				RunSource(c, text, file, argv[1:])
				return
			}
		}
		if c.Exists(argv[0]) { // a bundle, which is too large to read
			inner := *c
			inner.LoadNearest(".env")
			c.Reach(policy.Unknown, Stores(&inner))
		}
		RunSource(c, bash.Hole, argv[0], argv[1:])
	})
}

// sourcesOf gives the files that a name may stand for. Node needs no extension, and what a compiler has yet to build has its source.
func sourcesOf(c *engine.Call, name string) []string {
	files := []string{c.Path(name)}
	if c.Program.ID() == "node" {
		source := strings.NewReplacer("dist/", "src/", "build/", "src/").Replace(strings.TrimSuffix(name, ".js"))
		files = append(files, name+".js", name+".ts", name+"/index.js", name+"/index.ts", source+".ts", strings.TrimPrefix(source, "src/")+".ts")
	}
	return files
}
