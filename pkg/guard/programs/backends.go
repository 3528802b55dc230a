package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

func firebaseProject(c *call) []target {
	active := toolconfig.ReadDocument(c, c.Path("~/.config/configstore/firebase-tools.json")).Get("activeProjects", c.Dir).Text()
	project := engine.First(c.Flag("-P --project"), c.Selected("firebase"), found{Text: active, After: ", the active project"})
	if aliased := c.InFile(".firebaserc", "projects."+cmp.Or(project.Text, "default")); aliased.Text != "" {
		if targets := c.Cloud("firebase", aliased); len(targets) > 0 {
			return targets
		}
	}
	return append(c.Cloud("firebase", project), c.Stage(project)...)
}

func firebase(c *call) {
	if c.Operand(0) == "use" && c.Operand(1) != "" {
		c.Select("firebase", c.Given(c.Operand(1)))
	}
	c.ByTable()
}

// supabaseProject minds that some commands act on the local stack unless told otherwise, and the rest on the linked project.
func supabaseProject(c *call) []target {
	c.Dir = c.Path(c.Value("--workdir"))
	action := c.Operand(0) + ":" + c.Operand(1)
	switch {
	case c.Has("--db-url"):
		return dsn(c.Flag("--db-url")).reaches(c)
	case c.Has("--local"),
		lexicon.In("db:reset db:diff db:lint db:start db:query migration:up migration:down migration:squash seed:buckets test:db",
			action) && !c.Has("--linked"):
		c.StaysHere()
		return nil
	case c.Operand(0) == "projects":
		return resources(c, "supabase", c.Operands)
	}
	return source{
		Flag: "--project-ref --project-id", Selection: "supabase", Env: "SUPABASE_PROJECT_ID", File: "supabase/.temp/project-ref",
		As: policy.NameCloud, Provider: "supabase",
	}.Targets(c)
}

func supabase(c *call) {
	if c.Operand(0) == "link" {
		c.Select("supabase", found{Text: c.Value("--project-ref"), After: ", the project linked earlier in the command"})
	}
	if c.Operand(0) == "db" && c.Operand(1) == "query" {
		c.Reach(query.EffectOfSQL(cmp.Or(c.Operand(2), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())), c.Targets())
		return
	}
	c.ByTable()
}

func cloudflareResources(c *call) []target {
	words := c.Words()
	for i := range words {
		words[i], _, _ = strings.Cut(words[i], "/") // an object is bucket/key
	}
	if named := resources(c, "cloudflare", words); len(named) > 0 {
		return named // a bucket or database that is named is the target, whichever worker binds it
	}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "wrangler.toml", "wrangler.jsonc", "wrangler.json")
	worker := toolconfig.ParseDocument(file, text)
	if stage := cmp.Or(c.Value("-e --env"), c.Env.Get("CLOUDFLARE_ENV")); stage != "" {
		worker = worker.Get("env", stage)
	}
	targets := c.Cloud("cloudflare", engine.First(c.Flag("--name --project-name"), engine.FromFile(file, worker.Get("name").Text())))
	for _, route := range append(worker.Get("routes").Items(), worker.Get("route")) {
		pattern := strings.TrimLeft(cmp.Or(route.Text(), route.Get("pattern").Text()), "*.")
		targets = append(targets, c.Address(engine.FromFile(file, pattern), 0)...)
	}
	return targets
}

func wrangler(c *call) {
	local := c.Operand(0) == "d1" && lexicon.In("execute migrations export", c.Operand(1)) && !c.Has("--remote")
	switch {
	case local:
		c.Offline()
	case c.Operand(0) == "d1" && c.Operand(1) == "execute":
		c.SetAction("d1", "execute")
		c.Reach(query.EffectOfSQL(cmp.Or(c.Value("--command"), c.Input(c.Value("--file")).Read())), c.Targets())
	default:
		c.ByTable()
	}
}
