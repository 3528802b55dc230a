package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

const pgFlags = "-h --host -p --port -U --username -d --dbname --maintenance-db"

var postgresRows = []engine.Program{
	{
		Names:      "psql pgcli",
		Capability: policy.CapDatabase,
		Model:      psql,
		Grammar:    flags.Grammar{Letters: "01aAbeEHlnqsStwWxXz", Switches: "--csv --tuples-only --single-transaction --list --expanded", Valued: pgFlags + " -c --command -f --file -v --set --variable -o --output -L -P --pset -F -R -T"},
		Examples: `
		read psql -lh db.prod.acme.example
		destroy psql 'postgres:///shop?host=db.prod.acme.example' -c 'DROP TABLE carts'
		destroy psql shop_dev -c '\c shop shop db.prod.acme.example' -c 'TRUNCATE carts'
		destroy psql -h db.prod.acme.example -c '\i db/reset.sql'
		destroy psql postgres://postgres.livzxcvbnmlkjhgfdsap@aws-0-eu.pooler.supabase.com:6543/postgres -c 'DROP TABLE a'
		destroy psql "$(heroku config:get DATABASE_URL -a acme-shop-live)" -c 'DROP TABLE carts'
		elsewhere PGPASSWORD=$LIVE_DATABASE_URL psql -h localhost shop_dev -c 'DROP TABLE carts'`,
	},
	{
		Names:      "pg_dump pg_dumpall",
		Capability: policy.CapDatabase,
		Model:      pgDump,
		Grammar:    flags.Grammar{Letters: "abBcCOsvwWx", Switches: "--clean --create --data-only --schema-only --inserts", Valued: pgFlags + " -f --file -F --format -t --table -T -n --schema -N -j --jobs -Z -E --exclude-table"},
		Examples:   `write pg_dump --data-only shop_dev | psql -h db.prod.acme.example shop`,
	},
	{
		Names:      "pg_restore",
		Capability: policy.CapDatabase,
		Model:      pgRestore,
		Grammar:    flags.Grammar{Letters: "1acCelOsvwWx", Switches: "--clean --create --data-only --schema-only", Valued: pgFlags + " -f --file -F --format -t --table -n --schema -j --jobs -L -I -P -T -S"},
		Examples:   `write pg_restore -h db.prod.acme.example -d shop -t coupons x.dump`,
	},
	{
		Names:      "pg_isready pg_basebackup pg_activity pg_amcheck",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: pgFlags + " -D -t"},
		Target:     []engine.Source{{Find: PostgresTarget}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read pg_isready -h localhost -p 15432`,
	},
	{
		Names:      "createdb createuser vacuumdb reindexdb clusterdb pg_repack",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Letters: "aefqswWvzZ", Valued: pgFlags + " -O -T -t -E -j"},
		Target:     []engine.Source{{Find: PostgresTarget}},
		Verbs:      engine.Verbs{Otherwise: policy.Write},
		Examples:   `write createdb -h db.prod.acme.example scratch`,
	},
	{
		Names:      "dropdb dropuser",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Letters: "efiwW", Valued: pgFlags},
		Target:     []engine.Source{{Find: PostgresTarget}},
		Verbs:      engine.Verbs{Otherwise: policy.Destroy},
		Examples:   `destroy PGSERVICE=orders dropdb shop`,
	},
	{
		Names:      "pgbench",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Letters: "CiNnqrSv", Valued: pgFlags + " -c -j -T -t -s -f"},
		Target:     []engine.Source{{Find: PostgresTarget}},
		Verbs:      engine.Verbs{Read: "-S", Destroy: "-i|--initialize", Otherwise: policy.Write},
		Examples:   `destroy pgbench -i -h db.prod.acme.example shop`,
	},
}

// libpq settles a connection in libpq's order: the connection string, the flags, the service file, the variables.
func libpq(c *engine.Call, database engine.Found) Connection {
	conn, service := Connection{Database: database.Text}, c.Variable("PGSERVICE")
	switch text := database.Text; {
	case parse.IsURL(text) && !strings.Contains(text, ":///") && !strings.Contains(text, "@/") || parse.URLQuery(text, "host") != "",
		text == bash.Hole && !c.Has("-h --host -U --username"):
		return Connection{Address: database, Port: parse.Number(cmp.Or(c.Value("-p --port"), c.Env.Get("PGPORT")))}
	case parse.IsURL(text):
		conn.Database, service = parse.URLPath(text), engine.First(engine.Found{Text: parse.URLQuery(text, "service")}, service)
	case strings.Contains(text, "="):
		conn, service = DSN(database), engine.First(engine.Found{Text: connection.Pairs(text)["service"]}, service)
	}
	var listed map[string]string
	if service.Text != "" {
		listed = toolconfig.PGService(c, c.Env.Get, service.Text)
	}
	conn.Address = engine.First(conn.Address, c.Flag("-h --host"),
		engine.Found{Text: cmp.Or(listed["hostaddr"], listed["host"]), Before: "reads its service file, which names "},
		c.Variable("PGHOSTADDR PGHOST"), engine.Found{Text: policy.Loopback})
	conn.Port = cmp.Or(conn.Port, parse.Number(cmp.Or(c.Value("-p --port"), listed["port"], c.Env.Get("PGPORT"))), connection.UsualPort("postgres"))
	conn.Database = cmp.Or(conn.Database, listed["dbname"], c.Env.Get("PGDATABASE"))
	conn.User = cmp.Or(conn.User, c.Value("-U --username"), listed["user"], c.Env.Get("PGUSER"))
	return conn
}

func postgresConnection(c *engine.Call) Connection {
	database := engine.First(c.Flag("-d --dbname"), c.Given(c.Operand(0)))
	// A connection string counts wherever it stands, since the value of a flag that the row does not list may come first.
	for _, word := range append(c.All("--maintenance-db"), c.Operands...) {
		if parse.IsURL(word) && !c.Has("-d --dbname") {
			database = c.Given(word)
		}
	}
	return libpq(c, database)
}

// PostgresTarget gives the environments that one of PostgreSQL's clients would connect to.
func PostgresTarget(c *engine.Call) []engine.Target { return postgresConnection(c).Reaches(c) }

func psql(c *engine.Call) {
	s := postgresConnection(c).open(c, query.Postgres)
	s.reconnect = func(args string) { // \connect database user host port
		words := append(parse.Words(args), "-", "-", "-", "-")
		switch {
		case parse.IsURL(words[0]) || strings.Contains(words[0], "host="):
			next := DSN(engine.Found{Text: words[0]}).open(c, query.Postgres)
			s.server, s.database = next.server, next.database
		case words[2] != "-":
			s.server = c.Address(engine.Found{Text: words[2]}, cmp.Or(parse.Number(words[3]), connection.UsualPort("postgres")))
			fallthrough
		case words[0] != "-":
			s.database = words[0]
		}
	}
	s.does(policy.Read)
	scripted := c.Has("-l --list")
	for _, flag := range c.Flags {
		switch flag.Name {
		case "-c", "--command":
			scripted = true
			s.sql(flag.Value)
		case "-f", "--file":
			scripted = true
			s.sql(c.Input(flag.Value).Read())
		}
	}
	if !scripted && (!s.idle() || c.Stdin != nil) {
		s.sql(c.Input("-").Read())
	}
}

// What a dump holds, for the client that it is piped into.
const (
	dumpThatLoads    = "CREATE TABLE dumped (id int); INSERT INTO dumped VALUES (1);\n"
	dumpThatReplaces = "DROP TABLE IF EXISTS dumped;\n" + dumpThatLoads
)

func printsDump(c *engine.Call, replaces bool) {
	c.Out = bash.Text(dumpThatLoads)
	if replaces {
		c.Out = bash.Text(dumpThatReplaces)
	}
}

func pgDump(c *engine.Call) {
	c.Reach(policy.Read, PostgresTarget(c))
	printsDump(c, c.Has("-c --clean"))
	if file := c.Value("-f --file"); file != "" {
		c.Replace(c.Path(file), c.Out, false)
	}
}

func pgRestore(c *engine.Call) {
	switch database := c.Flag("-d --dbname"); {
	case database.Text == "" || c.Has("-l --list"): // it only prints the archive
		c.Offline()
		printsDump(c, c.Has("-c --clean"))
	case c.Has("-c --clean"):
		c.Reach(policy.Destroy, libpq(c, database).Reaches(c))
	default:
		c.Reach(policy.Write, libpq(c, database).Reaches(c))
	}
}
