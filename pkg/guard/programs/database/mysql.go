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

const mysqlFlags = "-h --host -P --port -u --user -D --database -S --socket --defaults-file --defaults-extra-file --login-path " +
	"--connect-timeout --default-character-set --protocol --ssl-ca --ssl-cert --ssl-key --ssl-mode"

var mysqlRows = []engine.Program{
	{
		Names:      "mysql mariadb mycli mysqlsh",
		Capability: policy.CapDatabase,
		Model:      mysql,
		Grammar:    flags.Grammar{Letters: "ABcCEfHnNqrstUvX", Switches: "--batch --raw --table --skip-column-names --compress --ssl", Valued: mysqlFlags + " -e --execute --uri --init-command", Attached: "-p"},
		Examples: `
		destroy mysql -hmysql.acme.example -uroot -px billing < db/reset.sql
		destroy MYSQL_HOST=mysql.acme.example mysql -e 'DROP DATABASE billing'
		elsewhere mysql -h mysql.acme.example -e 'DROP DATABASE billing_staging'
		destroy mysqldump shop_dev | mysql -h mysql.acme.example billing`,
	},
	{
		Names:      "mysqldump mariadb-dump mysqlpump mysqlshow mysqlbinlog mydumper",
		Capability: policy.CapDatabase,
		Model:      mysqlDump,
		Grammar:    flags.Grammar{Letters: "ABcCdeEfnqRtv", Switches: "--single-transaction --quick --routines --triggers --databases --all-databases", Valued: mysqlFlags + " -r --result-file -w --where", Attached: "-p"},
		Examples:   `read mysqldump -h mysql.acme.example billing`,
	},
	{
		Names:      "mysqladmin mariadb-admin",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Letters: "fsv", Valued: mysqlFlags, Attached: "-p"},
		Target:     []engine.Source{{Find: mysqlAdminTarget}},
		Verbs: engine.Verbs{
			Read:      "ping|status|version|proc*|var*|extended-status",
			Destroy:   "drop, * drop",
			Otherwise: policy.Write,
		},
		Examples: `destroy mysqladmin -h mysql.acme.example drop billing`,
	},
	{
		Names:      "mysqlimport mysqlcheck myloader",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: mysqlFlags, Attached: "-p"},
		Target:     []engine.Source{{Find: mysqlTarget}},
		Verbs:      engine.Verbs{Read: "--check", Destroy: "--delete|--replace|--overwrite-tables", Otherwise: policy.Write},
		Examples:   `write mysqlimport -h mysql.acme.example billing rates.csv`,
	},
}

// mysqlConnection settles a connection in the clients' order: the flags, the option files, the variables.
func mysqlConnection(c *engine.Call, database string) Connection {
	if url := cmp.Or(c.Value("--uri"), database); parse.IsURL(url) {
		return Connection{Address: c.Given(url)}
	} else if strings.Contains(url, "@") || c.Has("--uri") { // mysqlsh leaves the scheme out
		return Connection{Address: c.Given("mysql://" + url)}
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
	options := toolconfig.MySQLOptions(c, files, "client", "client-server", "client-mariadb", "mariadb-client", "mysql", c.Name, "client"+suffix, c.Name+suffix, c.Value("--login-path"))
	return Connection{
		Address: engine.First(c.Flag("-h --host"), engine.Found{Text: options["host"], Before: "reads its option file, which names "},
			c.Variable("MYSQL_HOST"), engine.Found{Text: policy.Loopback}),
		Port:     cmp.Or(parse.Number(cmp.Or(c.Value("-P --port"), options["port"], c.Env.Get("MYSQL_TCP_PORT"))), connection.UsualPort("mysql")),
		Database: cmp.Or(database, c.Value("-D --database"), options["database"]),
	}
}

func mysqlTarget(c *engine.Call) []engine.Target { return mysqlConnection(c, c.Operand(0)).Reaches(c) }

func mysqlAdminTarget(c *engine.Call) []engine.Target {
	return mysqlConnection(c, c.Operand(1)).Reaches(c)
}

func mysql(c *engine.Call) {
	s := mysqlConnection(c, c.Only()).open(c, query.MySQL)
	if s.database != "" || s.idle() {
		s.does(policy.Read)
	}
	switch scripts := c.All("-e --execute"); {
	case s.idle():
	case len(scripts) > 0:
		s.sql(strings.Join(append(c.All("--init-command"), scripts...), ";\n"))
	default:
		s.sql(c.Input("-").Read())
	}
}

func mysqlDump(c *engine.Call) {
	databases := []string{c.Operand(0)}
	if c.Has("-B --databases") {
		databases = c.Operands
	}
	for _, database := range databases {
		c.Reach(policy.Read, mysqlConnection(c, database).Reaches(c))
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
