package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

var applicationRows = []engine.Program{
	{Names: "coverage", Grammar: flags.Grammar{Valued: "--source --rcfile --omit --include --data-file --context", StopAt: 2}, Model: coverage},
	{
		Names:      "go cargo dotnet mvn mvnw gradle gradlew sbt swift",
		Capability: policy.CapDatabase,
		Model:      toolchain,
		Grammar:    flags.Grammar{Letters: "v", Switches: "--release --locked --workspace", Valued: "-C -x --exclude-task --manifest-path"},
		Examples: `
		destroy DATABASE_URL=postgres://db.prod.acme.example/shop go test ./...
		unknown go run ./cmd/backfill --dsn postgres://db.prod.acme.example/shop
		elsewhere go build -ldflags '-X main.api=api.acme.example' ./...`,
	},
	{
		Names:      "next nuxt nuxi remix nest uvicorn gunicorn fastapi celery puma sidekiq air",
		Capability: policy.CapDatabase,
		Target: []engine.Source{
			{Find: serverStores},
		},
		Verbs: engine.Verbs{Offline: "build|lint|info|generate|g|prepare|typecheck|telemetry", Otherwise: policy.Unknown},
		Examples: `
		unknown DATABASE_URL=postgres://db.prod.acme.example/shop next dev
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop next build`,
	},
}

func coverage(c *engine.Call) {
	if c.Operand(0) == "run" && c.Has("-m") {
		c.Start(append([]string{"python", "-m"}, c.From(1)...)...)
	} else if c.Operand(0) == "run" {
		c.Start(append([]string{"python"}, c.From(1)...)...)
	}
}

func toolchain(c *engine.Call) {
	if strings.HasPrefix(c.Operand(0), "+") { // cargo +nightly
		c.Skip(1)
	}
	goals := c.Operands
	if c.Name == "go" || c.Name == "cargo" || c.Name == "dotnet" {
		goals = []string{c.Operand(0)}
	}
	has := func(words string) bool {
		return slices.ContainsFunc(goals, func(goal string) bool {
			return lexicon.In(words, strings.ToLower(goal[strings.LastIndex(goal, ":")+1:]))
		})
	}
	c.SetAction(c.Operand(0))
	switch {
	case c.Name == "go" && c.Operand(0) == "run" && (strings.HasPrefix(c.Operand(1), "github.com/") || strings.HasSuffix(c.Operand(1), "/relaybay")):
		name, _, _ := strings.Cut(path.Base(c.Operand(1)), "@") // a published tool, run from its source
		c.Start(append([]string{name}, c.Argv[slices.Index(c.Argv, c.Operand(1))+1:]...)...)
	case c.Operand(0) == "version":
		c.Offline()
	case c.Name == "cargo" && c.Operand(0) == "sqlx":
		c.Start(c.Argv[1:]...)
	case has("test nextest verify integrationtest"), strings.HasPrefix(c.Name, "gradle") && has("check"):
		RunTests(c)
	case has("flywayclean clean") && strings.Contains(strings.Join(goals, " "), "flyway"),
		has("ef") && c.Operand(1) == "database" && c.Operand(2) == "drop":
		c.Reach(policy.Destroy, append(engine.NamedInArgs(c, c.Argv[1:]), appDatabase(c)...))
	case has("run bootrun migrate flywaymigrate update ef make xtask"):
		c.Reach(policy.Unknown, slices.Concat(engine.NamedInArgs(c, c.Argv[2:]), engine.NamedInVariables(c), springStages(c)))
	}
}

func serverStores(c *engine.Call) []engine.Target {
	stage := cmp.Or(c.Env.Get("RAILS_ENV"), "development")
	if c.Name == "next" && c.Operand(0) == "start" {
		stage = "production"
	}
	loadStage(c, stage)
	return Stores(c)
}
