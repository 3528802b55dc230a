package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

const (
	pgFlags    = "-h --host -p --port -U --username -d --dbname --maintenance-db"
	mysqlFlags = "-h --host -P --port -u --user -D --database -S --socket --defaults-file --defaults-extra-file --login-path " +
		"--connect-timeout --default-character-set --protocol --ssl-ca --ssl-cert --ssl-key --ssl-mode"
	mongoFlags = "--host --port -u --username -p --password --authenticationDatabase --uri -d --db -c --collection " +
		"--apiVersion --authenticationMechanism --tlsCAFile --tlsCertificateKeyFile"
)

var databasePrograms = []program{
	{
		Names:      "psql pgcli",
		Capability: policy.CapDatabase,
		Model:      psql,
		Grammar:    grammar{Letters: "01aAbeEHlnqsStwWxXz", Switches: "--csv --tuples-only --single-transaction --list --expanded", Valued: pgFlags + " -c --command -f --file -v --set --variable -o --output -L -P --pset -F -R -T"},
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
		Grammar:    grammar{Letters: "abBcCOsvwWx", Switches: "--clean --create --data-only --schema-only --inserts", Valued: pgFlags + " -f --file -F --format -t --table -T -n --schema -N -j --jobs -Z -E --exclude-table"},
		Examples:   `write pg_dump --data-only shop_dev | psql -h db.prod.acme.example shop`,
	},
	{
		Names:      "pg_restore",
		Capability: policy.CapDatabase,
		Model:      pgRestore,
		Grammar:    grammar{Letters: "1acCelOsvwWx", Switches: "--clean --create --data-only --schema-only", Valued: pgFlags + " -f --file -F --format -t --table -n --schema -j --jobs -L -I -P -T -S"},
		Examples:   `write pg_restore -h db.prod.acme.example -d shop -t coupons x.dump`,
	},
	{
		Names:      "pg_isready pg_basebackup pg_activity pg_amcheck",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Valued: pgFlags + " -D -t"},
		Target:     []source{{Find: postgresTarget}},
		Verbs:      verbs{Otherwise: read},
		Examples:   `read pg_isready -h localhost -p 15432`,
	},
	{
		Names:      "createdb createuser vacuumdb reindexdb clusterdb pg_repack",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Letters: "aefqswWvzZ", Valued: pgFlags + " -O -T -t -E -j"},
		Target:     []source{{Find: postgresTarget}},
		Verbs:      verbs{Otherwise: write},
		Examples:   `write createdb -h db.prod.acme.example scratch`,
	},
	{
		Names:      "dropdb dropuser",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Letters: "efiwW", Valued: pgFlags},
		Target:     []source{{Find: postgresTarget}},
		Verbs:      verbs{Otherwise: destroy},
		Examples:   `destroy PGSERVICE=orders dropdb shop`,
	},
	{
		Names:      "pgbench",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Letters: "CiNnqrSv", Valued: pgFlags + " -c -j -T -t -s -f"},
		Target:     []source{{Find: postgresTarget}},
		Verbs:      verbs{Read: "-S", Destroy: "-i|--initialize", Otherwise: write},
		Examples:   `destroy pgbench -i -h db.prod.acme.example shop`,
	},

	{
		Names:      "mysql mariadb mycli mysqlsh",
		Capability: policy.CapDatabase,
		Model:      mysql,
		Grammar:    grammar{Letters: "ABcCEfHnNqrstUvX", Switches: "--batch --raw --table --skip-column-names --compress --ssl", Valued: mysqlFlags + " -e --execute --uri --init-command", Attached: "-p"},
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
		Grammar:    grammar{Letters: "ABcCdeEfnqRtv", Switches: "--single-transaction --quick --routines --triggers --databases --all-databases", Valued: mysqlFlags + " -r --result-file -w --where", Attached: "-p"},
		Examples:   `read mysqldump -h mysql.acme.example billing`,
	},
	{
		Names:      "mysqladmin mariadb-admin",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Letters: "fsv", Valued: mysqlFlags, Attached: "-p"},
		Target:     []source{{Find: mysqlAdminTarget}},
		Verbs: verbs{
			Read:      "ping|status|version|proc*|var*|extended-status",
			Destroy:   "drop, * drop",
			Otherwise: write,
		},
		Examples: `destroy mysqladmin -h mysql.acme.example drop billing`,
	},
	{
		Names:      "mysqlimport mysqlcheck myloader",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Valued: mysqlFlags, Attached: "-p"},
		Target:     []source{{Find: mysqlTarget}},
		Verbs:      verbs{Read: "--check", Destroy: "--delete|--replace|--overwrite-tables", Otherwise: write},
		Examples:   `write mysqlimport -h mysql.acme.example billing rates.csv`,
	},

	{
		Names:      "redis-cli valkey-cli keydb-cli iredis",
		Capability: policy.CapDatabase,
		Model:      redis,
		Grammar: grammar{
			Letters: "234cex", Switches: "--tls --raw --csv --scan --pipe",
			StopAt: 1,
			Valued: "-h -p -s -a -u --url -n -r -i -d -t --user --pass --pattern --count --rdb --eval --cacert --cert --key --sni --cluster " +
				"--cacertdir --tls-ciphers --tls-ciphersuites --pipe-timeout --show-pushes -D -X",
		},
		Examples: `
		read redis-cli -h cache.prod.acme.example --bigkeys
		destroy redis-cli -h cache.prod.acme.example <<< 'DEL a'
		destroy redis-cli -h cache.prod.acme.example EVAL "return redis.call('flushall')" 0`,
	},

	{
		Names:      "mongosh mongo",
		Capability: policy.CapDatabase,
		Model:      mongosh,
		Grammar:    grammar{Switches: "--tls --norc --nodb --shell", Valued: mongoFlags + " --eval -f --file"},
		Examples: `
		destroy mongosh mongo.prod.acme.example/catalog --eval 'db.products.drop()'
		unknown mongosh --host mongo.prod.acme.example catalog fix.js`,
	},
	{
		Names:      "mongodump mongoexport mongostat mongotop",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Valued: mongoFlags + " -h -o --out -q"},
		Target:     []source{{Find: mongoTarget}},
		Verbs:      verbs{Otherwise: read},
		Examples:   `read mongoexport -h mongo.prod.acme.example -c a`,
	},
	{
		Names:      "mongorestore mongoimport",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Switches: "--drop --gzip --upsert", Valued: mongoFlags + " -h --file --dir"},
		DryRun:     "--dryRun",
		Target:     []source{{Find: mongoTarget}},
		Verbs:      verbs{Destroy: "--drop|--upsert|--mode", Otherwise: write},
		Examples:   `write mongoimport mongodb://mongo.prod.acme.example/catalog -c a --file a.json`,
	},

	{
		Names:      "mongofiles",
		Capability: policy.CapDatabase,
		Grammar:    grammar{Valued: mongoFlags + " -h -l"},
		Target:     []source{{Find: mongoTarget}},
		Verbs:      verbs{Read: engine.UsualReads},
		Examples:   `destroy mongofiles --host mongo.prod.acme.example delete logo.png`,
	},

	{
		Names:      "clickhouse-client cqlsh sqlcmd usql cockroach clickhouse snowsql sql2csv trino presto vsql",
		Capability: policy.CapDatabase,
		Model:      genericClient,
		Grammar: grammar{
			Valued: "-h --host -S --url --db --server --port -d --database -u --user -U -p -P --password -k --keyspace " +
				queryFlags + " -f --file -i",
		},
		Examples: `
		read clickhouse-client --host ch.prod.acme.internal --query 'SELECT count() FROM events'
		destroy usql postgres://db.prod.acme.example/shop -c 'DROP TABLE carts'`,
	},
}

const queryFlags = "-q --query -Q -e --execute -c --command"

func genericClient(c *call) {
	address := engine.First(c.Flag("--host -S --url --db --server"), c.Flag("-h")) // in sqlcmd, -h counts rows
	address.Text = strings.TrimPrefix(address.Text, "tcp:")
	for _, operand := range c.Operands {
		if operand != "sql" && operand != "client" {
			address = engine.First(address, c.Given(operand))
		}
	}
	address.Text, _, _ = strings.Cut(address.Text, ",") // sqlcmd writes host,port
	s := connection{address: address, port: parse.Number(c.Value("--port")), database: c.Value("-d --database")}.open(c, query.Generic)
	if script := strings.Join(c.All(queryFlags), ";\n"); script != "" {
		s.sql(script)
	} else {
		s.sql(c.Input(cmp.Or(c.Value("-f --file -i"), "-")).Read())
	}
}
