package database

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

// These are clients of one server, whose address is in a flag or a variable.
var serviceRows = []engine.Program{
	{
		Names:      "vault bao",
		Capability: policy.Default,
		Grammar:    flags.Grammar{Words: true, Valued: "-namespace -mount -field -format"},
		Target:     []engine.Source{{Flag: "-address", Env: "BAO_ADDR VAULT_ADDR", Default: "localhost:8200", As: policy.NameHost}},
		Verbs: engine.Verbs{
			Offline: "., version|server|print",
			Read:    "read, audit list, kv metadata get, policy read, token lookup, lease lookup" + ", " + engine.UsualReads + ", " + "login|path-help|monitor, token capabilities",
			Write:   "kv undelete",
			Unknown: "ssh|agent|proxy",
			Destroy: "secrets|auth disable",
		},
		Examples: `
		destroy VAULT_ADDR=https://vault.prod.acme.internal vault kv delete secret/shop
		reveal vault kv get -address https://vault.prod.acme.internal -mount secret shop
		elsewhere vault kv put secret/shop host=db.prod.acme.example`,
	},
	{
		Names:      "consul",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true, Valued: "-token -datacenter"},
		Target:     []engine.Source{{Flag: "-http-addr", Env: "CONSUL_HTTP_ADDR", Default: "localhost:8500", As: policy.NameHost}},
		Verbs:      engine.Verbs{Offline: "., version|validate|keygen|agent|tls", Read: engine.UsualReads + ", " + "members|catalog|monitor|rtt, snapshot save", Unknown: "exec|lock|watch"},
		Examples:   `destroy consul kv delete -recurse -http-addr=consul.prod.acme.internal:8500 shop/`,
	},
	{
		Names:      "nomad",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Words: true, Valued: "-namespace -region -token -var -var-file"},
		Target:     []engine.Source{{Flag: "-address", Env: "NOMAD_ADDR", Default: "localhost:4646", As: policy.NameHost}},
		Verbs: engine.Verbs{
			Offline: "., version|fmt|init|agent, job init",
			Read:    engine.UsualReads + ", " + "plan|logs, job plan|history|allocs|deployments, alloc logs|fs|checks",
			Write:   "run, job run|revert|dispatch",
			Unknown: "exec|action, alloc exec, job action",
			Destroy: "stop -purge, job stop -purge",
		},
		Examples: `destroy NOMAD_ADDR=http://nomad.prod.acme.internal:4646 nomad job stop -purge shop`,
	},
	{
		Names:      "etcdctl",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--cacert --cert --key --user -w --write-out"},
		Target:     []engine.Source{{Flag: "--endpoints", Env: "ETCDCTL_ENDPOINTS", Default: "localhost:2379", As: policy.NameHost}},
		Verbs: engine.Verbs{
			Offline: "., version",
			Read:    engine.UsualReads + ", " + "endpoint, snapshot save",
			Write:   "check",
			Unknown: "lock|elect|txn|make-mirror",
			Destroy: "compaction",
		},
		Examples: `destroy etcdctl --endpoints etcd.staging.acme.example:2379,etcd.prod.acme.internal:2379 del --prefix /`,
	},
	{
		Names:      "kafka-topics kafka-topics.sh kafka-configs kafka-configs.sh kafka-consumer-groups kafka-consumer-groups.sh",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Flag: "--bootstrap-server --zookeeper", As: policy.NameHost}},
		Verbs: engine.Verbs{
			Read:      "--list|--describe|--reset-offsets",
			Destroy:   "--delete|--delete-offsets, --reset-offsets --execute",
			Otherwise: policy.Write,
		},
		Examples: `
		destroy kafka-topics.sh --bootstrap-server kafka.prod.acme.internal:9092 --delete --topic orders
		read kafka-consumer-groups --bootstrap-server kafka.prod.acme.internal:9092 --describe --group shop`,
	},
	{
		Names:      "kcat kafkacat",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Flag: "-b", As: policy.NameHost}},
		Grammar:    flags.Grammar{Valued: "-t -p -o -c -f -F -X -G -K -D"},
		Verbs:      engine.Verbs{Read: "-L|-C|-Q", Write: "-P|-G"},
		Examples:   `read kcat -b kafka.prod.acme.internal -L`,
	},
	{
		Names:      "temporal",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "-n --namespace -w --workflow-id -q --query"},
		Target:     []engine.Source{{Flag: "--address", Env: "TEMPORAL_ADDRESS", Default: "localhost:7233", As: policy.NameHost}, {Flag: "--env", As: policy.NameStage}},
		Verbs:      engine.Verbs{Offline: "., server|env|config", Read: engine.UsualReads + ", workflow count|query|result|stack|trace"},
		Examples: `
		destroy temporal workflow terminate -w a --address flows.prod.acme.internal:7233
		read temporal workflow list --address flows.prod.acme.internal:7233`,
	},
	{
		Names:      "nats",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Flag: "-s --server", Env: "NATS_URL", Default: "localhost:4222", As: policy.NameHost}},
		Verbs:      engine.Verbs{Offline: "., context|cheat", Read: engine.UsualReads + ", " + "sub|subscribe|rtt", Write: "pub", Destroy: "stream rmm"},
		Examples:   `destroy nats -s nats://nats.prod.acme.internal stream purge orders`,
	},
}
