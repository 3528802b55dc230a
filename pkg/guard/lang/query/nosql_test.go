package query

import (
	"strings"
	"testing"

	"github.com/google/shlex"

	"relaybay/pkg/policy"
)

func checkEffects(t *testing.T, effectOf func(string) policy.Effect, tables map[policy.Effect]string) {
	t.Helper()
	for want, table := range tables {
		for _, text := range lines(table) {
			if got := effectOf(text); got != want {
				t.Errorf("%s: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestRedis(t *testing.T) {
	checkEffects(t, func(line string) policy.Effect {
		words, _ := shlex.Split(line)
		return Redis(words)
	}, map[policy.Effect]string{
		policy.Read:    "GET flushall\nconfig get *\nCLIENT LIST\nJSON.GET a\nEVAL \"return redis.call('get', KEYS[1])\" 1 a",
		policy.Write:   "SET a b\nEXPIRE a 5\nCONFIG SET a b\nCLIENT KILL ID 1\nREPLICAOF NO ONE\nRESTORE a 0 x\nSLOWLOG RESET",
		policy.Unknown: "EVALSHA a 0\nFCALL f 0\nNEW.THING\n¿\nEVAL \"local c = redis.call c(ARGV[1])\" 0\nEVAL ¿ 0",
		policy.Destroy: "flushdb async\nUNLINK a\nLPOP a\nEXPIRE a 0\nRESTORE a 0 x REPLACE\nREPLICAOF h 1\nEVAL \"redis.pcall('DEL', k)\" 0",
	})
}

func TestMongo(t *testing.T) {
	checkEffects(t, func(script string) policy.Effect { return Gravest(Mongo(script)) }, map[policy.Effect]string{
		policy.Read: `
			db.e.find({type: "deleteMany()", a: /drop\(/}).sort({at: -1}).forEach(d => printjson(d._id.toString())) // db.e.drop()
			db.p.aggregate([{$group: {_id: "$out"}}]).toArray()
			show collections
			db.runCommand({ping: 1}); rs.status()
			db.p.explain().remove({})
			function n(c) { return db.getCollection(c).countDocuments() }; n('a')`,
		policy.Write: `
			db.p.insertOne({a: new Date()})
			db.p.bulkWrite([{insertOne: {document: {}}}])
			db.adminCommand({killOp: 1})`,
		policy.Unknown: `
			cleanUp()
			db.p[method]()
			db.runCommand(command)
			load("a.js")
			¿`,
		policy.Destroy: `
			db.p.updateMany({}, {$set: {a: 1}})
			db["p"]["drop"]()
			db.p.aggregate([{"$out": "q"}])
			db.runCommand({dropDatabase: 1})
			print(´${db.p.drop()}´)
			db.p.bulkWrite([{deleteOne: {}}])`,
	})
	for _, line := range lines(`
		use shop-live⏎db.p.drop() => use(shop-live) drop(.)
		db.getSiblingDB("a").p.drop(); db.p.find() => drop(a) find(.)
		const c = db.getSiblingDB('a').p; c.drop() => drop(a)
		db = db.getSiblingDB('a'); db.p.drop() => use(a) drop(.)`) {
		script, want, _ := strings.Cut(line, " => ")
		if got := describe(Mongo(script)); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestGraphQL(t *testing.T) {
	checkEffects(t, GraphQL, map[policy.Effect]string{
		policy.Read:    "{ orders(q: \"mutation\") { deletedAt } }\n# mutation⏎query Q($a: I = {b: 1}) { a } fragment F on T { b }",
		policy.Write:   "mutation DeleteLater { addNote(text: \"delete\") { deleted } }\nquery { a } mutation { undelete }",
		policy.Unknown: "¿\n{\"a\": 1}\nhello",
		policy.Destroy: "mutation { volumeDelete(id: 1) }\nmutation($i: ID!) { x: delete_users(id: $i) { id } }",
	})
}
