package ssh

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// These lead to a machine or a network on behalf of another program.
var gatewayRows = []engine.Program{
	{
		Names:    "tsh",
		Grammar:  flags.Grammar{Valued: "--proxy --user -l --login -i --identity", StopAt: 1},
		Model:    teleport,
		Examples: `destroy tsh ssh deploy@shop-prod rm -r /srv`,
	},
	{
		Names:      "cloudflared",
		Capability: policy.Default,
		Grammar:    flags.Grammar{Valued: "--hostname --url --app --config"},
		Model:      cloudflared,
		Target:     []engine.Source{{Find: engine.NamedInCall}},
		Verbs:      engine.Verbs{Offline: "., version|help|update", Read: engine.UsualReads + ", access login|token|tcp|ssh|ssh-config"},
		Examples: `
		read cloudflared access curl https://api.acme.example/orders
		destroy cloudflared access tcp --hostname db.prod.acme.example --url localhost:6000 & dropdb -h localhost -p 6000 shop`,
	},
	{
		Names:      "sshuttle",
		Capability: policy.CapSSH,
		Target:     []engine.Source{{Flag: "-r --remote", As: policy.NameSSHAlias}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read sshuttle -r shop-prod 10.0.0.0/8`,
	},
}

func teleport(c *engine.Call) {
	if lexicon.In("ssh scp kubectl", c.Operand(0)) {
		c.Start(c.Operands...)
	}
}

func cloudflared(c *engine.Call) {
	if c.Operand(0) == "access" && c.Operand(1) == "curl" {
		c.Start(c.Argv[slices.Index(c.Argv, "curl"):]...)
		return
	}
	c.ByTable()
	if _, port := policy.SplitAddress(c.Value("--url")); c.Operand(0) == "access" {
		c.Tunnel(max(port, parse.Number(c.Value("--url"))), c.Targets())
	}
}
