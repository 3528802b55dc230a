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

// mysqlConnection settles a connection in the clients' order: the flags, the option files, the variables.
func mysqlConnection(c *call, database string) connection {
	if url := cmp.Or(c.Value("--uri"), database); parse.IsURL(url) {
		return connection{address: c.Given(url)}
	} else if strings.Contains(url, "@") || c.Has("--uri") { // mysqlsh leaves the scheme out
		return connection{address: c.Given("mysql://" + url)}
	}
	files := toolconfig.MySQLOptionFiles(c.Env.Get)
	switch {
	case c.Has("--no-defaults"):
		files = nil
	case c.Has("--defaults-file"):
		files = []string{c.Path(c.Value("--defaults-file"))}
	case c.Has("--defaults-extra-file"):
		files = append(files, c.Path(c.Value("--defaults-extra-file")))
	}
	suffix := cmp.Or(c.Value("--defaults-group-suffix"), c.Env.Get("MYSQL_GROUP_SUFFIX"))
	options := toolconfig.MySQLOptions(c, files, "client", c.Name, "client"+suffix, c.Name+suffix, c.Value("--login-path"))
	return connection{
		address: engine.First(c.Flag("-h --host"), found{Text: options["host"], Before: "reads its option file, which names "},
			c.Variable("MYSQL_HOST"), found{Text: policy.Loopback}),
		port:     parse.Number(cmp.Or(c.Value("-P --port"), options["port"], c.Env.Get("MYSQL_TCP_PORT"), "3306")),
		database: cmp.Or(database, c.Value("-D --database"), options["database"]),
	}
}

func mysqlTarget(c *call) []target { return mysqlConnection(c, c.Operand(0)).reaches(c) }

func mysqlAdminTarget(c *call) []target { return mysqlConnection(c, c.Operand(1)).reaches(c) }

func mysql(c *call) {
	s := mysqlConnection(c, c.Only()).open(c, query.MySQL)
	if s.database != "" || s.idle() {
		s.does(read)
	}
	switch scripts := c.All("-e --execute"); {
	case s.idle():
	case len(scripts) > 0:
		s.sql(strings.Join(append(c.All("--init-command"), scripts...), ";\n"))
	default:
		s.sql(c.Input("-").Read())
	}
}

func mysqlDump(c *call) {
	databases := []string{c.Operand(0)}
	if c.Has("-B --databases") {
		databases = c.Operands
	}
	for _, database := range databases {
		c.Reach(read, mysqlConnection(c, database).reaches(c))
	}
	printsDump(c, !c.Has("--skip-add-drop-table --no-create-info -t"))
	if c.Has("-A --all-databases") {
		databases = []string{bash.Hole}
	}
	if c.Has("-A --all-databases -B --databases") { // such a dump selects its databases, whichever it is loaded into
		var dump strings.Builder
		for _, database := range databases {
			dump.WriteString("USE `" + database + "`;\n" + c.Out.Read())
		}
		c.Out = bash.Text(dump.String())
	}
	if file := c.Value("-r --result-file"); file != "" {
		c.Replace(c.Path(file), c.Out, false)
	}
}
