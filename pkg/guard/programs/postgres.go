package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// libpq settles a connection in libpq's order: the connection string, the flags, the service file, the variables.
func libpq(c *call, database found) connection {
	conn, service := connection{database: database.Text}, c.Variable("PGSERVICE")
	switch text := database.Text; {
	case parse.IsURL(text) && !strings.Contains(text, ":///") && !strings.Contains(text, "@/") || parse.URLQuery(text, "host") != "",
		text == bash.Hole && !c.Has("-h --host"):
		return connection{address: database, port: parse.Number(cmp.Or(c.Value("-p --port"), c.Env.Get("PGPORT")))}
	case parse.IsURL(text):
		conn.database, service = parse.URLPath(text), engine.First(found{Text: parse.URLQuery(text, "service")}, service)
	case strings.Contains(text, "="):
		conn, service = dsn(database), engine.First(found{Text: keywords(text)["service"]}, service)
	}
	var listed map[string]string
	if service.Text != "" {
		listed = toolconfig.PGService(c, c.Env.Get, service.Text)
	}
	conn.address = engine.First(conn.address, c.Flag("-h --host"),
		found{Text: cmp.Or(listed["hostaddr"], listed["host"]), Before: "reads its service file, which names "},
		c.Variable("PGHOSTADDR PGHOST"), found{Text: policy.Loopback})
	conn.port = cmp.Or(conn.port, parse.Number(cmp.Or(c.Value("-p --port"), listed["port"], c.Env.Get("PGPORT"), "5432")))
	conn.database = cmp.Or(conn.database, listed["dbname"], c.Env.Get("PGDATABASE"))
	conn.user = cmp.Or(conn.user, c.Value("-U --username"), listed["user"], c.Env.Get("PGUSER"))
	return conn
}

func postgresConnection(c *call) connection {
	database := engine.First(c.Flag("-d --dbname"), c.Given(c.Operand(0)))
	// A connection string counts wherever it stands, since the value of a flag that the row does not list may come first.
	for _, word := range append(c.All("--maintenance-db"), c.Operands...) {
		if parse.IsURL(word) && !c.Has("-d --dbname") {
			database = c.Given(word)
		}
	}
	return libpq(c, database)
}

func postgresTarget(c *call) []target { return postgresConnection(c).reaches(c) }

func psql(c *call) {
	s := postgresConnection(c).open(c, query.Postgres)
	s.reconnect = func(args string) { // \connect database user host port
		words := append(parse.Words(args), "-", "-", "-", "-")
		switch {
		case parse.IsURL(words[0]) || strings.Contains(words[0], "host="):
			next := dsn(found{Text: words[0]}).open(c, query.Postgres)
			s.server, s.database = next.server, next.database
		case words[2] != "-":
			s.server = c.Address(found{Text: words[2]}, cmp.Or(parse.Number(words[3]), 5432))
			fallthrough
		case words[0] != "-":
			s.database = words[0]
		}
	}
	s.does(read)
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

func printsDump(c *call, replaces bool) {
	c.Out = bash.Text(dumpThatLoads)
	if replaces {
		c.Out = bash.Text(dumpThatReplaces)
	}
}

func pgDump(c *call) {
	c.Reach(read, postgresTarget(c))
	printsDump(c, c.Has("-c --clean"))
	if file := c.Value("-f --file"); file != "" {
		c.Replace(c.Path(file), c.Out, false)
	}
}

func pgRestore(c *call) {
	switch database := c.Flag("-d --dbname"); {
	case database.Text == "" || c.Has("-l --list"): // it only prints the archive
		c.Offline()
		printsDump(c, c.Has("-c --clean"))
	case c.Has("-c --clean"):
		c.Reach(destroy, libpq(c, database).reaches(c))
	default:
		c.Reach(write, libpq(c, database).reaches(c))
	}
}
