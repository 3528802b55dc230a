package unix

import (
	"cmp"
	"regexp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

var crontabRows = []engine.Program{
	{
		Names:    "crontab",
		Grammar:  flags.Grammar{Valued: "-u"},
		Model:    crontab,
		Verbs:    engine.Verbs{Read: "-l|-T|-V", Unknown: "-e", Destroy: "-r", Otherwise: policy.Write},
		Examples: `destroy (crontab -l; echo '0 3 * * * psql -h db.prod.acme.example -c "TRUNCATE carts"') | crontab -`,
	},
}

// crontab follows the jobs that it installs. Cron starts each in the home folder, with only the table's own variables.
func crontab(c *engine.Call) {
	effect := c.Verb()
	if c.Reach(effect, nil); effect != policy.Write { // it lists, checks, edits or removes
		return
	}
	job, home := c.Step("crontab"), c.Env.Get("HOME")
	job.Dir, job.Env, job.Stdin = c.Path("~"), new(bash.Env).With(bash.Value{Name: "HOME", Text: home}), nil
	entry := regexp.MustCompile(`^(?:(\w+)\s*=\s*(.*)|(?:@\w+|[-\d*~]\S*(?:\s+\S+){4})\s+(.+))`)
	// The line that an unseen `crontab -l` comes before is still a line.
	for line := range strings.Lines(c.Input(cmp.Or(c.Operand(0), "-")).Read()) {
		switch match := entry.FindStringSubmatch(strings.TrimSpace(strings.TrimLeft(line, bash.Hole))); {
		case match == nil:
		case match[1] != "":
			job.Env = job.Env.With(bash.Value{Name: match[1], Text: strings.Trim(match[2], `"'`), Origin: bash.Origin{Name: "the crontab"}})
		default:
			job.Shell(strings.ReplaceAll(match[3], `\%`, "%"))
		}
	}
}
