package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

const mongoFlags = "--host --port -u --username -p --password --authenticationDatabase --uri -d --db -c --collection " +
	"--apiVersion --authenticationMechanism --tlsCAFile --tlsCertificateKeyFile"

var mongoRows = []engine.Program{
	{
		Names:      "mongosh mongo",
		Capability: policy.CapDatabase,
		Model:      mongosh,
		Grammar:    flags.Grammar{Switches: "--tls --norc --nodb --shell", Valued: mongoFlags + " --eval -f --file"},
		Examples: `
		destroy mongosh mongo.prod.acme.example/catalog --eval 'db.products.drop()'
		unknown mongosh --host mongo.prod.acme.example catalog fix.js`,
	},
	{
		Names:      "mongodump mongoexport mongostat mongotop",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: mongoFlags + " -h -o --out -q"},
		Target:     []engine.Source{{Find: mongoTarget}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read mongoexport -h mongo.prod.acme.example -c a`,
	},
	{
		Names:      "mongorestore mongoimport",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Switches: "--drop --gzip --upsert", Valued: mongoFlags + " -h --file --dir"},
		DryRun:     "--dryRun",
		Target:     []engine.Source{{Find: mongoTarget}},
		Verbs:      engine.Verbs{Destroy: "--drop|--upsert|--mode", Otherwise: policy.Write},
		Examples:   `write mongoimport mongodb://mongo.prod.acme.example/catalog -c a --file a.json`,
	},
	{
		Names:      "mongofiles",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: mongoFlags + " -h -l"},
		Target:     []engine.Source{{Find: mongoTarget}},
		Verbs:      engine.Verbs{Read: engine.UsualReads},
		Examples:   `destroy mongofiles --host mongo.prod.acme.example delete logo.png`,
	},
}

func mongoConnection(c *engine.Call) (conn Connection, files []string) {
	conn = Connection{Address: engine.First(c.Flag("--uri"), c.Flag("--host -h")), Database: c.Value("-d --db")}
	conn.Port = cmp.Or(parse.Number(c.Value("--port")), connection.UsualPort("mongodb"))
	if _, members, isSet := strings.Cut(conn.Address.Text, "/"); isSet && !parse.IsURL(conn.Address.Text) {
		conn.Address.Text = members // --host takes replicaSet/host,host
	}
	shell := strings.HasPrefix(c.Name, "mongos") || c.Name == "mongo"
	for i, operand := range c.Operands {
		switch {
		case parse.IsURL(operand):
			conn.Address = c.Given(operand)
		case !shell:
		case i > 0 || strings.HasSuffix(operand, ".js"):
			files = append(files, operand)
		case strings.ContainsAny(operand, "/:.\uE000"):
			conn.Address = c.Given("mongodb://" + operand)
		default:
			conn.Database = operand
		}
	}
	conn.Address = engine.First(conn.Address, engine.Found{Text: policy.Loopback})
	return conn, append(files, c.All("-f --file")...)
}

func mongoTarget(c *engine.Call) []engine.Target {
	conn, _ := mongoConnection(c)
	return conn.Reaches(c)
}

func mongosh(c *engine.Call) {
	conn, files := mongoConnection(c)
	s := conn.open(c, query.Generic)
	scripts := c.All("--eval")
	if len(scripts)+len(files) == 0 || c.Has("--shell") {
		files = append(files, "-")
	}
	for _, file := range files {
		if file != "-" || !s.idle() {
			scripts = append(scripts, c.Input(file).Read())
		}
	}
	for _, script := range scripts { // connect() and Mongo() open another server
		for _, rest := range strings.Split(strings.NewReplacer("'", `"`, "`", `"`).Replace(script), `"mongodb`)[1:] {
			url, _, _ := strings.Cut(rest, `"`)
			s.server = append(s.server, DSN(c.Given("mongodb"+url)).Reaches(c)...)
		}
		for _, rest := range strings.Split(script, "process.env.")[1:] {
			name := rest[:strings.IndexAny(rest+")", " \n,;)|")]
			s.server = append(s.server, DSN(engine.VariableOrListed(c, name)).Reaches(c)...)
		}
	}
	s.does(policy.Read)
	if s.idle() {
		return
	}
	for _, script := range scripts {
		s.run(query.Mongo(script))
	}
}
