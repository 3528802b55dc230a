package app

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

func withQueryVerb(c *engine.Call) {
	if c.Operand(0) == "query" {
		c.SetAction("query")
		c.Reach(c.UnlessDry(query.EffectOfSQL(cmp.Or(c.Operand(1), c.Input("-").Read()))), c.Targets())
		return
	}
	c.ByTable()
}

// everyVerb follows a tool that runs each of its operands in turn.
func everyVerb(c *engine.Call) {
	c.Offline()
	for _, verb := range slices.Clone(c.Operands) {
		one := *c
		one.Args = c.WithOperands(verb)
		one.ByTable()
	}
}

func rails(c *engine.Call) {
	var tasks []string
	for _, operand := range c.Operands {
		if len(c.Set([]string{operand})) > 0 || strings.Contains(operand, " ") {
			tasks = append(tasks, operand)
		}
	}
	c.Args = c.WithOperands(tasks...)
	if len(tasks) == 2 && !strings.Contains(tasks[0], ":") &&
		len(c.Stage(engine.Found{Text: tasks[1]})) > 0 { // the old form: rails console production
		c.Set([]string{"RAILS_ENV=" + tasks[1]})
	}
	rakeTask(c, c.Operand(0))
	switch verb := c.Operand(0); {
	case verb == "runner" || verb == "r":
		script := c.Operand(1)
		if strings.HasSuffix(script, ".rb") || script == "-" {
			script = c.Input(script).Read()
		}
		runsCode(c, script)
	case verb == "db:migrate" && c.Env.Get("VERSION") == "0":
		c.Reach(policy.Destroy, c.Targets())
	case lexicon.Set("t: test: spec: db:test:").HasPrefixOf(verb + ":"), c.Name == "rake" && len(c.Argv) == 1: // the usual default task
		RunTests(c)
	case strings.Contains(verb, ":") || verb == "environment":
		everyVerb(c)
	default:
		framework(c)
	}
}

// mix runs several tasks after `do`, parted by commas or plus signs.
func mix(c *engine.Call) {
	if c.Name == "iex" {
		if at := slices.Index(c.Argv, "mix"); at > 0 { // iex -S mix starts the application
			c.Start(slices.Concat([]string{"mix", "run"}, c.Argv[at+1:])...)
		} else {
			c.Reach(policy.Unknown, engine.NamedInCall(c))
		}
		return
	}
	if c.Operand(0) != "do" {
		framework(c)
		return
	}
	tasks := strings.Join(c.Argv[slices.Index(c.Argv, "do")+1:], " ")
	for task := range strings.FieldsFuncSeq(tasks, func(r rune) bool { return r == ',' || r == '+' }) {
		c.Start(append([]string{"mix"}, strings.Fields(task)...)...)
	}
}

// framework follows a framework's own command, whose console may be given its code and whose tests are a test run.
func framework(c *engine.Call) {
	verb, script := c.Operand(0), c.Value("-c --command --execute")
	console := slices.Contains([]string{"shell", "shell_plus", "tinker", "console", "c"}, verb)
	switch {
	case verb == "test" || verb == "dusk":
		RunTests(c)
	case verb == "collectstatic":
		collectStatic(c)
		c.ByTable()
	case lexicon.In("dbal:run-sql doctrine:query:sql", verb):
		c.SetAction(verb)
		c.Reach(query.EffectOfSQL(c.Operand(1)), c.Targets())
	case c.Name == "mix" && isOwnMixTask(c, verb):
		c.SetAction(verb)
		c.Reach(policy.Unknown, c.Targets())
	case console && script != "":
		runsCode(c, script)
	case console && c.Stdin != nil:
		runsCode(c, c.Stdin.Read())
	case (verb == "dbshell" || verb == "dbconsole" || verb == "db") && c.Stdin != nil:
		c.SetAction(verb)
		c.Reach(query.EffectOfSQL(c.Stdin.Read()), c.Targets())
	case ownFrameworkCommand(c, verb):
		c.SetAction(verb)
		c.Reach(policy.Read, c.Targets())
	default:
		c.ByTable()
	}
}

func runsCode(c *engine.Call, script string) {
	c.SetAction(c.Operand(0))
	c.Reach(code.ORM(script), c.Targets())
}
