package http

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

const curlData = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string"

var httpRows = []engine.Program{
	{
		Names: "open xdg-open lynx w3m links elinks aria2c axel httping sslscan sslyze lychee linkchecker pa11y lighthouse ping ping6 traceroute tracepath mtr nmap httpstat testssl.sh " +
			"lhci unlighthouse unlighthouse-ci pa11y-ci axe linkinator blc muffet graphql-codegen get-graphql-schema openapi-typescript orval logcli",
		Capability: policy.Default,
		Model:      looksAt,
		Examples:   `read ping -c 1 db.prod.acme.example`,
	},
	{
		Names:      "openssl",
		Capability: policy.Default,
		Grammar:    flags.Grammar{Words: true},
		Target:     []engine.Source{{Flag: "-connect", As: policy.NameHost}},
		Verbs:      engine.Verbs{Read: "s_client|verify|dgst|version, x509|crl|req|rsa|pkey -noout", Offline: "*"},
		Examples:   `read openssl s_client -connect shop.acme.example:443 < /dev/null`,
	},
	{
		Names:      "nc ncat netcat telnet",
		Capability: policy.Default,
		Grammar:    flags.Grammar{Letters: "46CdDklNnuUvz", Valued: "-w -p -q -i -s -x -X"},
		Model:      netcat,
		Examples:   `destroy echo FLUSHALL | nc cache.prod.acme.example 6379`,
	},
	{
		Names:      "socat",
		Capability: policy.Default,
		Model:      socat,
		Examples: `
		read socat TCP-LISTEN:6000,fork TCP:db.prod.acme.example:5432
		destroy socat TCP-LISTEN:6000,fork TCP:db.prod.acme.example:5432 & psql -h 127.0.0.1 -p 6000 -c 'DROP TABLE a'`,
	},
	{
		Names:      "grpcurl",
		Capability: policy.Default,
		Grammar: flags.Grammar{
			Words:  true,
			Valued: "-d -H -proto -import-path -cacert -cert -key -max-time -connect-timeout -protoset -authority -format",
		},
		Model:    grpcurl,
		Examples: `destroy grpcurl api.acme.example:443 shop.Orders/DeleteOrder`,
	},
}

func looksAt(c *engine.Call) {
	c.Offline()
	for _, operand := range c.Operands {
		if !parse.IsLocalPath(operand) && !bash.HasHole(operand) {
			c.Reach(policy.Read, c.Address(c.Given(operand), 0))
		}
	}
}

func netcat(c *engine.Call) {
	targets := c.Address(c.Given(c.Operand(0)), parse.Number(c.Operand(1)))
	c.Reach(policy.Read, targets)
	if c.Has("-z") || len(targets)+len(c.PartOf) == 0 {
		return
	}
	for line := range strings.Lines(c.Input("-").Read()) {
		if words := strings.Fields(line); len(words) == 3 && strings.HasPrefix(words[2], "HTTP/") {
			c.Reach(Request{Method: words[0], URL: engine.Found{Text: "host" + words[1]}}.Effect(), targets)
			return
		} else if len(words) > 0 {
			c.Reach(query.Redis(words), targets)
		}
	}
}

func grpcurl(c *engine.Call) {
	method := c.Operand(1)
	c.Reach(lexicon.NamedEffect(method[strings.LastIndexAny(method, "/.")+1:]), c.Address(c.Given(c.Operand(0)), 0))
}

func socat(c *engine.Call) {
	near, _, _ := strings.Cut(c.Operand(0), ",")
	far, _, _ := strings.Cut(c.Operand(1), ",")
	_, far, _ = strings.Cut(far, ":")
	targets := c.Address(c.Given(far), 0)
	if kind, port, _ := strings.Cut(near, ":"); strings.Contains(strings.ToUpper(kind), "-L") {
		c.Tunnel(parse.Number(port), targets)
		c.Reach(policy.Read, targets)
	} else {
		c.Reach(policy.Unknown, targets)
	}
}
