package database

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/policy"
)

var sqliteRows = []engine.Program{
	{
		Names:   "sqlite3 duckdb litecli",
		Grammar: flags.Grammar{Words: true, Valued: "-cmd -c -init -separator", Switches: "-readonly -header -csv -json -column -table -batch -bail"},
		Model:   sqlite,
		Examples: `
		elsewhere sqlite3 ~/.relaybay/relaybay.db 'SELECT count(*) FROM journal'
		tamper echo 'DELETE FROM journal' | sqlite3 ~/.relaybay/relaybay.db
		destroy ssh shop-prod "sqlite3 /srv/shop/db 'DROP TABLE carts'"`,
	},
}

func sqlite(c *engine.Call) {
	script := strings.Join(append(c.All("-cmd -c"), c.From(1)...), ";\n")
	if script == "" {
		script = c.Input("-").Read()
	}
	effect := query.EffectOfSQL(script)
	if c.Has("-readonly") {
		effect = policy.Read
	}
	file, _, _ := strings.Cut(strings.TrimPrefix(c.Operand(0), "file:"), "?")
	if effect > policy.Read {
		c.Alter(c.Path(file), false)
	}
	targets := engine.ListedFile(c, file)
	if strings.Contains(strings.ToUpper(script), "ATTACH") { // DuckDB can attach a server's database
		targets = append(targets, engine.NamedIn(c, c.Given(script))...)
	}
	c.Reach(effect, targets)
}
