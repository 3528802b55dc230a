package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// These manage databases at a provider. A branch or a copy is a new database, and making one only reads its parent.
var hostedRows = []engine.Program{
	{
		Names:      "turso",
		Capability: policy.CapDatabase,
		Model:      turso,
		Grammar:    flags.Grammar{Valued: "--from-db --from-file --from-dump --group --location --instance"},
		Target:     []engine.Source{{Find: lookup.NamedResources}},
		Verbs:      engine.Verbs{Offline: "., auth|dev|config|help|update|completion", Read: engine.UsualReads + ", db create --from-db"},
		Examples: `
		unmapped turso db shell orders-prod 'DROP TABLE carts'
		elsewhere turso db shell orders-prod .dump
		elsewhere turso db create copy --from-db orders-prod`,
	},
	{
		Names:      "pscale",
		Capability: policy.CapDatabase,
		Console:    "shell",
		Grammar:    flags.Grammar{Valued: "--org --from --port -f --format --execute"},
		Target:     []engine.Source{{Find: planetScaleBranch}},
		Verbs: engine.Verbs{
			Offline: "., auth|org|help|version|completion",
			Read:    engine.UsualReads + ", connect|ping, branch create|schema|lint, deploy-request|dr create",
			Unknown: "connect --execute",
		},
		Examples: `
		unmapped pscale shell orders-prod main
		unmapped pscale connect orders-prod main --execute 'npm run migrate'
		elsewhere echo 'SELECT 1' | pscale shell orders-prod main
		elsewhere pscale branch delete orders-prod cart`,
	},
	{
		Names:      "neonctl neon",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--project-id --branch --parent --name --database-name --role-name -o --output"},
		Target:     []engine.Source{{Find: lookup.NamedResources}},
		Verbs: engine.Verbs{
			Offline: "., auth|me|init|set-context|help|completion",
			Read:    engine.UsualReads + ", connection-string|cs, branches|branch create|schema-diff",
			Unknown: "connection-string|cs --psql",
		},
		Examples: `
		unmapped neonctl branches delete production
		elsewhere neonctl branches create --parent production --name cart`,
	},
	{
		Names:      "hasura hasura-cli",
		Capability: policy.CapDatabase,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "--endpoint --envfile --project --admin-secret --database-name --version --type --up --down --goto"},
		Target:     []engine.Source{{Find: hasuraEndpoint}},
		Verbs: engine.Verbs{
			Offline: "., init|version|help|plugins|update-cli|completion, migrate squash",
			Read:    engine.UsualReads + ", migrate|seed create",
			Unknown: "console",
			Destroy: "migrate apply --down",
		},
		Examples: `
		write hasura metadata apply --endpoint https://api.acme.example
		read hasura migrate status --endpoint https://api.acme.example
		write echo 'endpoint: https://api.acme.example' > config.yaml && hasura migrate apply
		elsewhere echo 'endpoint: https://api.acme.example' > config.yaml && hasura migrate apply --endpoint http://localhost:8080`,
	},
}

func turso(c *engine.Call) {
	if c.Operand(0) != "db" || c.Operand(1) != "shell" {
		c.ByTable()
		return
	}
	c.SetAction("db", "shell")
	script := cmp.Or(strings.Join(c.From(3), " "), c.Input("-").Read())
	c.Operands = c.Operands[:min(len(c.Operands), 3)]
	c.Reach(query.EffectOfSQL(script), c.Targets())
}

// planetScaleBranch minds that only a database's main branch is in use.
func planetScaleBranch(c *engine.Call) []engine.Target {
	branch := ""
	if lexicon.In("shell connect", c.Operand(0)) {
		branch = c.Operand(2)
	} else if c.Operand(0) == "branch" && c.Operand(1) == "delete" {
		branch = c.Operand(3)
	}
	if branch != "" && !lexicon.In("main master", branch) && !policy.LooksLive(branch) {
		return c.Stage(c.Given(branch))
	}
	return lookup.NamedResources(c)
}

func hasuraEndpoint(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("--project"))
	c.Load(cmp.Or(c.Value("--envfile"), ".env"))
	return engine.Source{Flag: "--endpoint", Env: "HASURA_GRAPHQL_ENDPOINT", File: "config.yaml", Key: "endpoint", As: policy.NameHost}.Targets(c)
}
