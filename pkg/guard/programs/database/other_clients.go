package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var databaseRows = []engine.Program{

	{
		Names:      "clickhouse-client cqlsh sqlcmd usql cockroach clickhouse snowsql sql2csv trino presto vsql",
		Capability: policy.CapDatabase,
		Model:      genericClient,
		Grammar: flags.Grammar{
			Valued: "-h --host -S --url --db --server --port -d --database -u --user -U -p -P --password -k --keyspace " +
				queryFlags + " -f --file -i",
		},
		Examples: `
		read clickhouse-client --host ch.prod.acme.internal --query 'SELECT count() FROM events'
		destroy usql postgres://db.prod.acme.example/shop -c 'DROP TABLE carts'`,
	},
}

const queryFlags = "-q --query -Q -e --execute -c --command"

func genericClient(c *engine.Call) {
	address := engine.First(c.Flag("--host -S --url --db --server"), c.Flag("-h")) // in sqlcmd, -h counts rows
	address.Text = strings.TrimPrefix(address.Text, "tcp:")
	for _, operand := range c.Operands {
		if operand != "sql" && operand != "client" {
			address = engine.First(address, c.Given(operand))
		}
	}
	address.Text, _, _ = strings.Cut(address.Text, ",") // sqlcmd writes host,port
	s := Connection{Address: address, Port: parse.Number(c.Value("--port")), Database: c.Value("-d --database")}.open(c, query.Generic)
	if script := strings.Join(c.All(queryFlags), ";\n"); script != "" {
		s.sql(script)
	} else {
		s.sql(c.Input(cmp.Or(c.Value("-f --file -i"), "-")).Read())
	}
}
