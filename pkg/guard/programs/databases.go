package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/statement"
	"relaybay/pkg/guard/trace"
	"relaybay/pkg/policy"
)

const (
	pgFlags    = "-h --host -p --port -U --username -d --dbname"
	mysqlFlags = "-h --host -P --port -u --user -D --database -S --socket --defaults-file --defaults-extra-file --login-path"
	mongoFlags = "--host --port -u --username -p --password --authenticationDatabase --uri -d --db -c --collection"
)

var databasePrograms = []program{
	{Names: "psql pgcli", Capability: policy.CapDatabase, Model: psql,
		Grammar: grammar{Valued: pgFlags + " -c --command -f --file -v --set --variable -o --output -L -P --pset -F -R -T"}, Examples: `
		read psql -lh db.prod.acme.example
		destroy psql 'postgres:///shop?host=db.prod.acme.example' -c 'DROP TABLE carts'
		destroy psql shop_dev -c '\c shop shop db.prod.acme.example' -c 'TRUNCATE carts'
		destroy psql -h db.prod.acme.example -c '\i db/reset.sql'
		destroy psql postgres://postgres.livzxcvbnmlkjhgfdsap@aws-0-eu.pooler.supabase.com:6543/postgres -c 'DROP TABLE a'
		destroy psql "$(heroku config:get DATABASE_URL -a acme-shop-live)" -c 'DROP TABLE carts'
		elsewhere PGPASSWORD=$LIVE_DATABASE_URL psql -h localhost shop_dev -c 'DROP TABLE carts'`},
	{Names: "pg_dump pg_dumpall", Capability: policy.CapDatabase, Model: pgDump,
		Grammar:  grammar{Valued: pgFlags + " -f --file -F --format -t --table -T -n --schema -N -j --jobs -Z -E --exclude-table"},
		Examples: `write pg_dump --data-only shop_dev | psql -h db.prod.acme.example shop`},
	{Names: "pg_restore", Capability: policy.CapDatabase, Model: pgRestore,
		Grammar:  grammar{Valued: pgFlags + " -f --file -F --format -t --table -n --schema -j --jobs -L -I -P -T -S"},
		Examples: `write pg_restore -h db.prod.acme.example -d shop -t coupons x.dump`},
	{Names: "pg_isready pg_basebackup pg_activity pg_amcheck", Capability: policy.CapDatabase, Grammar: grammar{Valued: pgFlags + " -D -t"},
		Target: []source{{Find: postgresTarget}}, Verbs: verbs{Otherwise: read}, Examples: `read pg_isready -h localhost -p 15432`},
	{Names: "createdb createuser vacuumdb reindexdb clusterdb pg_repack", Capability: policy.CapDatabase,
		Grammar: grammar{Valued: pgFlags + " -O -T -t -E -j"}, Target: []source{{Find: postgresTarget}}, Verbs: verbs{Otherwise: write},
		Examples: `write createdb -h db.prod.acme.example scratch`},
	{Names: "dropdb dropuser", Capability: policy.CapDatabase, Grammar: grammar{Valued: pgFlags},
		Target: []source{{Find: postgresTarget}}, Verbs: verbs{Otherwise: destroy}, Examples: `destroy PGSERVICE=orders dropdb shop`},
	{Names: "pgbench", Capability: policy.CapDatabase, Grammar: grammar{Valued: pgFlags + " -c -j -T -t -s -f"},
		Target: []source{{Find: postgresTarget}}, Verbs: verbs{Read: "-S", Destroy: "-i|--initialize", Otherwise: write},
		Examples: `destroy pgbench -i -h db.prod.acme.example shop`},

	{Names: "mysql mariadb mycli mysqlsh", Capability: policy.CapDatabase, Model: mysql,
		Grammar: grammar{Valued: mysqlFlags + " -e --execute --uri --init-command", Attached: "-p"}, Examples: `
		destroy mysql -hmysql.acme.example -uroot -px billing < db/reset.sql
		destroy MYSQL_HOST=mysql.acme.example mysql -e 'DROP DATABASE billing'
		elsewhere mysql -h mysql.acme.example -e 'DROP DATABASE billing_staging'
		destroy mysqldump shop_dev | mysql -h mysql.acme.example billing`},
	{Names: "mysqldump mariadb-dump mysqlpump mysqlshow mysqlbinlog mydumper", Capability: policy.CapDatabase, Model: mysqlDump,
		Grammar: grammar{Valued: mysqlFlags + " -r -w", Attached: "-p"}, Examples: `read mysqldump -h mysql.acme.example billing`},
	{Names: "mysqladmin mariadb-admin", Capability: policy.CapDatabase, Grammar: grammar{Valued: mysqlFlags, Attached: "-p"},
		Target: []source{{Find: mysqlAdminTarget}}, Verbs: verbs{
			Read: "ping|status|version|proc*|var*|extended-status", Destroy: "drop", Otherwise: write},
		Examples: `destroy mysqladmin -h mysql.acme.example drop billing`},
	{Names: "mysqlimport mysqlcheck myloader", Capability: policy.CapDatabase, Grammar: grammar{Valued: mysqlFlags, Attached: "-p"},
		Target: []source{{Find: mysqlTarget}}, Verbs: verbs{Destroy: "--delete|--replace|--overwrite-tables", Otherwise: write},
		Examples: `write mysqlimport -h mysql.acme.example billing rates.csv`},

	{Names: "redis-cli valkey-cli keydb-cli", Capability: policy.CapDatabase, Model: redis, Grammar: grammar{StopAt: 1,
		Valued: "-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --count --rdb --eval --cacert --cert --key --sni --cluster"},
		Examples: `
		read redis-cli -h cache.prod.acme.example --bigkeys
		destroy redis-cli -h cache.prod.acme.example <<< 'DEL a'
		destroy redis-cli -h cache.prod.acme.example EVAL "return redis.call('flushall')" 0`},

	{Names: "mongosh mongo", Capability: policy.CapDatabase, Model: mongosh, Grammar: grammar{Valued: mongoFlags + " --eval -f --file"},
		Examples: `
		destroy mongosh mongo.prod.acme.example/catalog --eval 'db.products.drop()'
		unknown mongosh --host mongo.prod.acme.example catalog fix.js`},
	{Names: "mongodump mongoexport mongostat mongotop", Capability: policy.CapDatabase, Grammar: grammar{Valued: mongoFlags + " -h -o --out -q"},
		Target: []source{{Find: mongoTarget}}, Verbs: verbs{Otherwise: read}, Examples: `read mongoexport -h mongo.prod.acme.example -c a`},
	{Names: "mongorestore mongoimport", Capability: policy.CapDatabase, Grammar: grammar{Valued: mongoFlags + " -h --file --dir"},
		DryRun: "--dryRun", Target: []source{{Find: mongoTarget}}, Verbs: verbs{Destroy: "--drop|--upsert|--mode", Otherwise: write},
		Examples: `write mongoimport mongodb://mongo.prod.acme.example/catalog -c a --file a.json`},

	{Names: "clickhouse-client cqlsh sqlcmd usql cockroach clickhouse snowsql", Capability: policy.CapDatabase, Model: genericClient,
		Grammar: grammar{Valued: "-h --host -S --url --port -d --database -u --user -U -P --password " + queryFlags + " -f --file -i"},
		Examples: `
		read clickhouse-client --host ch.prod.acme.internal --query 'SELECT count() FROM events'
		destroy usql postgres://db.prod.acme.example/shop -c 'DROP TABLE carts'`},
}

const queryFlags = "-q --query -Q -e --execute -c --command"

func genericClient(c *call) {
	address := c.Flag("-h --host -S --url")
	for _, operand := range c.Operands {
		if operand != "sql" && operand != "client" {
			address = trace.First(address, c.Given(operand))
		}
	}
	address.Text, _, _ = strings.Cut(address.Text, ",") // sqlcmd writes host,port
	s := connection{address: address, port: number(c.Value("--port")), database: c.Value("-d --database")}.open(c, statement.Generic)
	if script := strings.Join(c.All(queryFlags), ";\n"); script != "" {
		s.sql(script)
	} else {
		s.sql(c.Input(cmp.Or(c.Value("-f --file -i"), "-")).Read())
	}
}

func redis(c *call) {
	conn := connection{address: trace.First(c.Flag("-u"), c.Flag("-h"), found{Text: policy.Loopback}), database: c.Value("-n")}
	if conn.port = cmp.Or(number(c.Value("-p")), 6379); c.Has("--cluster") {
		conn.address = c.Given(c.Operand(0))
	}
	s := conn.open(c, statement.Generic)
	command := func(words []string) {
		if len(words) > 0 {
			c.Did(words[0])
			s.does(statement.Redis(words))
		}
	}
	switch s.does(read); {
	case s.idle():
	case c.Has("--eval"):
		command([]string{"eval", c.Input(c.Value("--eval")).Read(), "0"})
	case c.Has("--cluster"):
		s.does(effectOfName(c.Value("--cluster")))
	case len(c.Operands) > 0:
		command(c.Operands)
	case c.Has("--scan --bigkeys --memkeys --hotkeys --keystats --stat --latency --latency-history --latency-dist --rdb"):
	default:
		for line := range strings.Lines(c.Input("-").Read()) {
			command(split(line))
		}
	}
}

func mongoConnection(c *call) (conn connection, files []string) {
	conn = connection{address: trace.First(c.Flag("--uri"), c.Flag("--host -h")), database: c.Value("-d --db")}
	conn.port = cmp.Or(number(c.Value("--port")), 27017)
	if _, members, isSet := strings.Cut(conn.address.Text, "/"); isSet && !isURL(conn.address.Text) {
		conn.address.Text = members // --host takes replicaSet/host,host
	}
	shell := strings.HasPrefix(c.Name, "mongos") || c.Name == "mongo"
	for i, operand := range c.Operands {
		switch {
		case isURL(operand):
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
	conn.address = trace.First(conn.address, found{Text: policy.Loopback})
	return conn, append(files, c.All("-f --file")...)
}

func mongoTarget(c *call) []target {
	conn, _ := mongoConnection(c)
	return conn.reaches(c)
}

func mongosh(c *call) {
	conn, files := mongoConnection(c)
	s := conn.open(c, statement.Generic)
	scripts := c.All("--eval")
	if len(scripts)+len(files) == 0 || c.Has("--shell") {
		files = append(files, "-")
	}
	if s.does(read); s.idle() {
		return
	}
	for _, file := range files {
		scripts = append(scripts, c.Input(file).Read())
	}
	for _, script := range scripts {
		s.run(statement.Mongo(script))
	}
}
