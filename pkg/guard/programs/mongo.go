package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

func mongoConnection(c *call) (conn connection, files []string) {
	conn = connection{address: engine.First(c.Flag("--uri"), c.Flag("--host -h")), database: c.Value("-d --db")}
	conn.port = cmp.Or(parse.Number(c.Value("--port")), 27017)
	if _, members, isSet := strings.Cut(conn.address.Text, "/"); isSet && !parse.IsURL(conn.address.Text) {
		conn.address.Text = members // --host takes replicaSet/host,host
	}
	shell := strings.HasPrefix(c.Name, "mongos") || c.Name == "mongo"
	for i, operand := range c.Operands {
		switch {
		case parse.IsURL(operand):
			conn.address = c.Given(operand)
		case !shell:
		case i > 0 || strings.HasSuffix(operand, ".js"):
			files = append(files, operand)
		case strings.ContainsAny(operand, "/:.\uE000"):
			conn.address = c.Given("mongodb://" + operand)
		default:
			conn.database = operand
		}
	}
	conn.address = engine.First(conn.address, found{Text: policy.Loopback})
	return conn, append(files, c.All("-f --file")...)
}

func mongoTarget(c *call) []target {
	conn, _ := mongoConnection(c)
	return conn.reaches(c)
}

func mongosh(c *call) {
	conn, files := mongoConnection(c)
	s := conn.open(c, query.Generic)
	scripts := c.All("--eval")
	if len(scripts)+len(files) == 0 || c.Has("--shell") {
		files = append(files, "-")
	}
	for _, script := range scripts { // connect() and Mongo() open another server
		if _, rest, connects := strings.Cut(strings.ReplaceAll(script, "'", `"`), `("mongodb`); connects {
			url, _, _ := strings.Cut(rest, `"`)
			s.server = append(s.server, dsn(c.Given("mongodb"+url)).reaches(c)...)
		}
	}
	s.does(read)
	if s.idle() {
		return
	}
	for _, file := range files {
		scripts = append(scripts, c.Input(file).Read())
	}
	for _, script := range scripts {
		s.run(query.Mongo(script))
	}
}
