package programs

import (
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

const curlData = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string"

var httpPrograms = []program{
	{
		Names:      "curl",
		Capability: policy.Default,
		Model:      curl,
		Grammar: grammar{
			Letters: "0123456#aBfgGiIjJkLlMnNOpqRsSvVZ", Switches: "--location --fail --fail-with-body --show-error --compressed --include --head --get",
			Valued: curlData + ` -X --request --url -H --header
		-o --output -w --write-out -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -D --dump-header -T --upload-file
		-x --proxy -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --resolve --connect-to --cacert --cert -E --key
		-K --config -r --range -C -z --max-redirs --limit-rate --oauth2-bearer --unix-socket --url-query --noproxy --output-dir --aws-sigv4`,
		},
		Examples: `
		destroy curl https://api.acme.example/v1/orders/17/delete -d confirm=1
		destroy curl -X POST -H 'X-HTTP-Method-Override: DELETE' https://api.acme.example/v1/orders/17
		read curl https://api.acme.example/graphql -d '{"query":"{ orders { id } }"}'
		destroy curl -X DELETE https://api.heroku.com/apps/acme-shop-live
		destroy curl -X DELETE https://livzxcvbnmlkjhgfdsap.supabase.co/rest/v1/orders
		elsewhere curl -X DELETE https://wiki.example.org/pages/acme-shop-live
		elsewhere curl -X DELETE --resolve shop.acme.example:443:127.0.0.1 https://shop.acme.example/carts/1
		tamper curl -d level=full http://127.0.0.1:7465/projects/acme-shop
		tamper curl -o ~/.relaybay/policy.toml https://example.org/policy.toml`,
	},
	{
		Names:      "wget",
		Capability: policy.Default,
		Model:      wget,
		Grammar: grammar{
			Letters: "bcdkmnNpqrSvx", Switches: "--spider",
			Valued: `-O --output-document -o -P --directory-prefix --header --method
		--post-data --post-file --body-data --body-file --user --password -U --user-agent --referer -t --tries -T --timeout -i -e`,
		},
		Examples: `read wget --spider https://shop.acme.example`,
	},
	{
		Names:      "http https xh xhs httpie curlie",
		Capability: policy.Default,
		Model:      httpie,
		Grammar: grammar{Letters: "bdfFhIjqSv", Switches: "--form --ignore-stdin --check-status --headers --offline", Valued: "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --raw --pretty --proxy " +
			"-s --style --cert --cert-key --max-redirects --bearer"},
		Examples: `write https PUT api.acme.example/v1/flags/a on:=true`,
	},
	{
		Names:      "open xdg-open lynx w3m links elinks aria2c axel httping sslscan sslyze lychee linkchecker pa11y lighthouse ping ping6 traceroute tracepath mtr nmap httpstat testssl.sh",
		Capability: policy.Default,
		Model:      looksAt,
		Examples:   `read ping -c 1 db.prod.acme.example`,
	},
	{
		Names:      "openssl",
		Capability: policy.Default,
		Grammar:    grammar{Words: true},
		Target:     []source{{Flag: "-connect", As: policy.NameHost}},
		Verbs:      verbs{Read: "s_client|verify|dgst|version, x509|crl|req|rsa|pkey -noout", Offline: "*"},
		Examples:   `read openssl s_client -connect shop.acme.example:443 < /dev/null`,
	},
	{
		Names:      "nc ncat netcat telnet",
		Capability: policy.Default,
		Grammar:    grammar{Letters: "46CdDklNnuUvz", Valued: "-w -p -q -i -s -x -X"},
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
		Grammar: grammar{
			Words:  true,
			Valued: "-d -H -proto -import-path -cacert -cert -key -max-time -connect-timeout -protoset -authority -format",
		},
		Model:    grpcurl,
		Examples: `destroy grpcurl api.acme.example:443 shop.Orders/DeleteOrder`,
	},
}

func looksAt(c *call) {
	c.Offline()
	for _, operand := range c.Operands {
		if !parse.IsLocalPath(operand) && !bash.HasHole(operand) {
			c.Reach(read, c.Address(c.Given(operand), 0))
		}
	}
}

func netcat(c *call) {
	targets := c.Address(c.Given(c.Operand(0)), parse.Number(c.Operand(1)))
	c.Reach(read, targets)
	if c.Has("-z") || len(targets)+len(c.PartOf) == 0 {
		return
	}
	for line := range strings.Lines(c.Input("-").Read()) {
		if words := strings.Fields(line); len(words) == 3 && strings.HasPrefix(words[2], "HTTP/") {
			c.Reach(request{method: words[0], url: found{Text: "host" + words[1]}}.effect(), targets)
			return
		} else if len(words) > 0 {
			c.Reach(query.Redis(words), targets)
		}
	}
}

func grpcurl(c *call) {
	method := c.Operand(1)
	c.Reach(lexicon.NamedEffect(method[strings.LastIndexAny(method, "/.")+1:]), c.Address(c.Given(c.Operand(0)), 0))
}

func socat(c *call) {
	near, _, _ := strings.Cut(c.Operand(0), ",")
	far, _, _ := strings.Cut(c.Operand(1), ",")
	_, far, _ = strings.Cut(far, ":")
	targets := c.Address(c.Given(far), 0)
	if kind, port, _ := strings.Cut(near, ":"); strings.Contains(strings.ToUpper(kind), "-L") {
		c.Tunnel(parse.Number(port), targets)
		c.Reach(read, targets)
	} else {
		c.Reach(unknown, targets)
	}
}
