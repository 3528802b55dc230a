package database

import (
	"cmp"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

var redisRows = []engine.Program{
	{
		Names:      "redis-cli valkey-cli keydb-cli iredis",
		Capability: policy.CapDatabase,
		Model:      redis,
		Grammar: flags.Grammar{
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
}

func redis(c *engine.Call) {
	conn := Connection{Address: engine.First(c.Flag("-u --url"), c.Flag("-h"), engine.Found{Text: policy.Loopback}), Database: c.Value("-n")}
	conn.Port = cmp.Or(parse.Number(c.Value("-p")), connection.UsualPort("redis"))
	if c.Has("--cluster") {
		conn.Address = c.Given(c.Operand(0))
	}
	s := conn.open(c, query.Generic)
	command := func(words []string) {
		if len(words) > 0 {
			c.SetAction(words[0])
			s.does(query.Redis(words))
		}
	}
	s.does(policy.Read)
	switch {
	case s.idle():
	case c.Has("--eval"):
		command([]string{"eval", c.Input(c.Value("--eval")).Read(), "0"})
	case c.Value("--cluster") == "call":
		command(c.From(1))
	case c.Has("--cluster"):
		if verb := c.Value("--cluster"); !lexicon.In("info check backup", verb) {
			s.does(lexicon.GuessChange(verb))
		}
	case len(c.Operands) > 0:
		command(c.Operands)
	case c.Has("--scan --bigkeys --memkeys --hotkeys --keystats --stat --latency --latency-history --latency-dist --rdb"):
	default:
		for line := range strings.Lines(c.Input("-").Read()) {
			command(parse.Words(line))
		}
	}
}
