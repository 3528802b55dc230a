package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// These read one database, and write to another or to files.
var copierRows = []engine.Program{
	{
		Names:      "pgsync pgcopydb elasticdump multielasticdump",
		Capability: policy.CapDatabase,
		Model:      copyDatabase,
		Grammar:    flags.Grammar{Valued: sourceFlags + " " + destinationFlags},
		Examples: `
		read pgsync --from postgres://db.prod.acme.example/shop --to postgres://localhost/shop_dev
		destroy elasticdump --input=https://search.prod.acme.example/orders --output=orders.json --delete
		write pgcopydb clone --follow --source postgres://db.prod.acme.example/shop --target postgres://localhost/shop_dev
		write elasticdump --input=orders.json --output=https://search.prod.acme.example/orders`,
	},
	{
		Names:      "pgloader",
		Capability: policy.CapDatabase,
		DryRun:     "--dry-run",
		Model:      pgloader,
		Grammar: flags.Grammar{Letters: "qvd", Valued: `--with --set --field --cast --type --encoding --before --after -S --summary
			-D --root-dir -L --logfile -l --load-lisp-file -C --context --client-min-messages --log-min-messages`},
		Examples: `
		read pgloader mysql://mysql.acme.example/billing postgres://localhost/shop_dev
		destroy pgloader shop.db postgres://db.prod.acme.example/shop
		destroy pgloader -L load.log mysql://localhost/shop postgres://db.prod.acme.example/shop
		write pgloader --with 'include no drop' shop.db postgres://db.prod.acme.example/shop
		write pgloader --with 'data only' shop.db postgres://db.prod.acme.example/shop
		write pgloader --type csv --field id orders.csv postgres://db.prod.acme.example/shop?orders
		destroy pgloader --with truncate orders.csv postgres://db.prod.acme.example/shop?orders
		destroy echo 'LOAD DATABASE FROM sqlite://shop.db INTO postgres://db.prod.acme.example/shop;' > shop.load && pgloader shop.load
		read echo 'LOAD DATABASE FROM mysql://mysql.acme.example/billing INTO postgres://localhost/shop_dev;' > shop.load && pgloader shop.load
		destroy echo 'LOAD DATABASE FROM sqlite://shop.db INTO {{TO}};' > shop.load && TO=postgres://db.prod.acme.example/shop pgloader shop.load
		elsewhere echo 'LOAD DATABASE FROM sqlite://shop.db INTO {{TO}};' > shop.load && TO=postgres://localhost/shop_dev pgloader shop.load
		read pgloader --dry-run shop.db postgres://db.prod.acme.example/shop`,
	},
	{
		Names:      "migra tbls schemaspy kysely-codegen kanel zapatos pg-to-ts sqlacodegen sqlboiler eralchemy mermerd",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Find: engine.NamedInCall}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read npx kysely-codegen --url postgres://db.prod.acme.example/shop`,
	},
}

const sourceFlags, destinationFlags = "--from --source --input", "--to --target --output"

func copyDatabase(c *engine.Call) {
	from := engine.First(c.Flag(sourceFlags), c.Variable("PGCOPYDB_SOURCE_PGURI"))
	to := engine.First(c.Flag(destinationFlags), c.Variable("PGCOPYDB_TARGET_PGURI"))
	if c.Name == "pgsync" {
		from, to = engine.First(from, c.InFile(".pgsync.yml", "from")), engine.First(to, c.InFile(".pgsync.yml", "to"))
	}
	c.Reach(effectOnSource(c), engine.NamedInArgs(c, []string{from.Text}))
	c.Reach(policy.Write, engine.NamedInArgs(c, []string{to.Text}))
}

func effectOnSource(c *engine.Call) policy.Effect {
	switch {
	case c.Name == "elasticdump" && c.Has("--delete"):
		return policy.Destroy
	case c.Name == "pgcopydb" && (c.Has("--follow") || c.Operand(0) == "follow"): // it makes a replication slot there
		return policy.Write
	}
	return policy.Read
}

func pgloader(c *engine.Call) {
	if len(c.Operands) == 2 && !c.Exists(c.Operand(1)) {
		kind := cmp.Or(c.Value("--type"), c.Operand(0))
		isTableFile := parse.FirstGroup(`(?i)(^(?:csv|fixed|copy|dbf|ixf)(?::|$)|\.(?:csv|tsv|txt|text|copy|dat|db3|dbf|ixf)$)`, kind) != ""
		c.Reach(policy.Read, engine.NamedInArgs(c, c.Operands[:1]))
		c.Reach(c.UnlessDry(effectOfLoad(strings.Join(c.All("--with"), ","), !isTableFile)), engine.NamedInArgs(c, c.Operands[1:]))
		return
	}
	for _, file := range c.Operands {
		commands := parse.Regexp(`\{\{\w+\}\}`).ReplaceAllStringFunc(c.Input(file).Read(), func(variable string) string {
			return cmp.Or(c.Env.Get(strings.Trim(variable, "{}")), bash.Hole)
		})
		source := parse.FirstGroup(`(?i)\bfrom\s+(\w+://\S+)`, commands)
		copiesDatabase := parse.FirstGroup(`(?i)\b(load\s+database)\b`, commands) != ""
		c.Reach(policy.Read, engine.NamedInArgs(c, []string{source}))
		c.Reach(c.UnlessDry(effectOfLoad(commands, copiesDatabase)), engine.NamedInArgs(c, []string{strings.Replace(commands, source, "", 1)}))
	}
}

// effectOfLoad reads pgloader's options. A copy of a whole database drops the target's tables unless it is told not to.
func effectOfLoad(options string, copiesDatabase bool) policy.Effect {
	options = strings.ReplaceAll(strings.ToLower(strings.Join(strings.Fields(options), " ")), "no truncate", "")
	keepsTables := !copiesDatabase || parse.HoldsAny(options, "include no drop", "data only")
	if keepsTables && !parse.HoldsAny(options, "truncate", "include drop", "drop schema") {
		return policy.Write
	}
	return policy.Destroy
}
