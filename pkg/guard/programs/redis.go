package programs

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

func redis(c *call) {
	conn := connection{address: engine.First(c.Flag("-u --url"), c.Flag("-h"), found{Text: policy.Loopback}), database: c.Value("-n")}
	conn.port = cmp.Or(parse.Number(c.Value("-p")), 6379)
	if c.Has("--cluster") {
		conn.address = c.Given(c.Operand(0))
	}
	s := conn.open(c, query.Generic)
	command := func(words []string) {
		if len(words) > 0 {
			c.SetAction(words[0])
			s.does(query.Redis(words))
		}
	}
	s.does(read)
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
