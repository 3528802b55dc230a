package app

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/unix"
	"relaybay/pkg/policy"
)

var serverRows = []engine.Program{
	{
		Names:      "next nuxt nuxi remix react-router nest puma sidekiq air",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Find: serverStores}},
		Verbs:      engine.Verbs{Offline: "build|lint|info|generate|g|prepare|typecheck|typegen|routes|telemetry", Otherwise: policy.Unknown},
		Examples: `
		unknown DATABASE_URL=postgres://db.prod.acme.example/shop next dev
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop next build`,
	},
	{
		Names:      "uvicorn gunicorn hypercorn daphne granian fastapi celery streamlit",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Switches: "--reload", Valued: "-A --app --app-dir --chdir --env-file --host --port -b --bind -w --workers -k -l"},
		Model:      pythonServer,
		Examples:   `unknown DATABASE_URL=postgres://db.prod.acme.example/shop uvicorn app.main:app`,
	},
	{
		Names: "vite astro",
		Local: true,
		Model: devServer,
		Examples: `
		elsewhere vite build --mode production --base https://shop.acme.example
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop vite`,
	},
}

// serverStores loads the files of the stage into a copy, so that the rest of what they hold is not taken for the command's own.
func serverStores(c *engine.Call) []engine.Target {
	inner, stage := *c, cmp.Or(c.Value("--mode"), c.Env.Get("RAILS_ENV"), "development")
	if c.Name == "next" && c.Operand(0) == "start" {
		stage = "production"
	}
	LoadStage(&inner, stage)
	return Stores(&inner)
}

// pythonServer follows the application that a server or a worker is told to import.
func pythonServer(c *engine.Call) {
	c.Dir = c.Path(c.Value("--app-dir --chdir"))
	c.Load(c.All("--env-file")...)
	if c.Name == "celery" && lexicon.In("inspect status report", c.Operand(0)) {
		c.Reach(policy.Read, append(serverStores(c), engine.NamedInCall(c)...))
		return
	}
	for _, name := range append(c.All("-A --app"), c.Operands...) {
		if module, isFound := imports.PythonModule(c, c.Dir, name); isFound {
			runCompiled(c, imports.Python, c.Argv[1:], nil, func() []string { return []string{module.File} })
			return
		}
	}
	c.Reach(policy.Unknown, append(serverStores(c), engine.NamedInCall(c)...))
}

// serverFrameworks are the packages with which a bundler's development server also runs the application's own server code.
const serverFrameworks = `"@sveltejs/kit" "@react-router/dev" "@remix-run/dev" "@tanstack/react-start" "@solidjs/start"
	"@astrojs/node" "@astrojs/vercel"`

func devServer(c *engine.Call) {
	unix.LocalTool(c)
	if verb := c.Operand(0); verb != "" && !lexicon.In("dev serve preview", verb) {
		return
	}
	manifest := c.InFile("package.json", "").Text
	if slices.ContainsFunc(strings.Fields(serverFrameworks), func(name string) bool { return strings.Contains(manifest, name) }) {
		c = c.Using(policy.CapDatabase)
		c.Reach(policy.Unknown, serverStores(c))
	}
}
