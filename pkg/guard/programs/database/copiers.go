package database

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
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
		Model:      copyDatabase,
		Grammar:    flags.Grammar{Valued: "--with --set --cast --before --after --type"},
		Examples: `
		read pgloader mysql://mysql.acme.example/billing postgres://localhost/shop_dev
		write pgloader shop.db postgres://db.prod.acme.example/shop`,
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
	switch {
	case c.Name == "pgsync":
		from, to = engine.First(from, c.InFile(".pgsync.yml", "from")), engine.First(to, c.InFile(".pgsync.yml", "to"))
	case c.Name == "pgloader" && len(c.Operands) == 1: // a file of commands, which may name both
		to = engine.FromFile(c.Operand(0), c.Input(c.Operand(0)).Read())
	case c.Name == "pgloader":
		from, to = c.Given(c.Operand(0)), c.Given(c.Operand(1))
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
