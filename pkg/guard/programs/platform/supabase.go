package platform

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var supabaseRows = []engine.Program{
	{
		Names:      "supabase",
		Capability: policy.CapDeploy,
		Model:      supabase,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "--project-ref --project-id --db-url --workdir -f --file -s --schema -p --password -o --output"},
		Target:     []engine.Source{{Find: supabaseProject}},
		Verbs: engine.Verbs{
			Offline: "., init|login|logout|link|unlink|start|stop|status|completion|services|bootstrap|help, * new|serve, projects|orgs list",
			Read:    engine.UsualReads + ", " + "gen|inspect, db lint|dump|diff|advisors, db remote changes, branches create, projects api-keys",
			// Unless its question gets a no, `db pull` records what it pulled in the remote's history of migrations.
			Write:   "migration up|repair|squash, test db, db test|pull, db remote commit",
			Destroy: "migration down",
		},
		Examples: `
		write supabase db push --db-url postgres://db.prod.acme.example/shop
		write supabase db remote commit --db-url postgres://db.prod.acme.example/shop
		write supabase db pull --db-url postgres://db.prod.acme.example/shop
		read supabase db diff --db-url postgres://db.prod.acme.example/shop
		elsewhere supabase db pull --db-url postgres://db.staging.acme.example/shop
		read supabase db dump --project-ref livzxcvbnmlkjhgfdsap
		elsewhere SUPABASE_PROJECT_ID=livzxcvbnmlkjhgfdsap supabase migrations up
		elsewhere psql "$(supabase status -o json | jq -r .DB_URL)" -c 'TRUNCATE carts'
		destroy supabase projects delete livzxcvbnmlkjhgfdsap`,
	},
}

// supabaseProject minds that some commands act on the local stack unless told otherwise, and the rest on the linked project.
func supabaseProject(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("--workdir"))
	action := c.Operand(0) + ":" + c.Operand(1)
	switch {
	case c.Has("--db-url"):
		return database.DSN(c.Flag("--db-url")).Reaches(c)
	case c.Has("--local"),
		lexicon.In("db:reset db:diff db:lint db:start db:query migration:up migration:down migration:squash seed:buckets test:db db:test db:advisors",
			action) && !c.Has("--linked"):
		c.StaysHere()
		return nil
	case c.Operand(0) == "projects":
		return lookup.Resources(c, "supabase", c.Operands)
	}
	return engine.Source{
		Flag: "--project-ref --project-id", Selection: "supabase", Env: "SUPABASE_PROJECT_ID", File: "supabase/.temp/project-ref",
		As: policy.NameCloud, Provider: "supabase",
	}.Targets(c)
}

// localSupabase is what `supabase status` tells of the stack on this machine.
const localSupabase = `{"API_URL": "http://127.0.0.1:54321", "DB_URL": "postgresql://postgres@127.0.0.1:54322/postgres",
	"ANON_KEY": "local", "SERVICE_ROLE_KEY": "local", "PUBLISHABLE_KEY": "local", "SECRET_KEY": "local"}`

func supabaseStatus(c *engine.Call) string {
	if c.Value("-o --output") == "json" {
		return localSupabase
	}
	text := ""
	for name, value := range toolconfig.ParseDocument("status.json", localSupabase).Entries() {
		text += name + `="` + value.Text() + "\"\n"
	}
	return text
}

func supabase(c *engine.Call) {
	if c.Operand(0) == "migrations" {
		c.Args = c.WithOperands(append([]string{"migration"}, c.From(1)...)...)
	}
	if c.Operand(0) == "status" && c.Has("-o --output") && !c.Has("--override-name") {
		c.Prints(supabaseStatus(c))
		return
	}
	if c.Operand(0) == "link" {
		c.Select("supabase", engine.Found{Text: c.Value("--project-ref"), After: ", the project linked earlier in the command"})
	}
	if c.Operand(0) == "storage" && c.Operand(1) == "cp" && !strings.HasPrefix(c.Operand(3), "ss:") {
		c.Reach(policy.Read, c.Targets())
		return
	}
	if c.Operand(0) == "db" && c.Operand(1) == "query" {
		c.Reach(query.EffectOfSQL(cmp.Or(c.Operand(2), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())), c.Targets())
		return
	}
	c.ByTable()
}
