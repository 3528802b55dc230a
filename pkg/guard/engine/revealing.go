package engine

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/policy"
)

// Revealing is a row of the table of programs that print secrets. It is a mark beside the effect, which the program's own row gives.
type Revealing struct {
	// Names are parted by spaces, and need not be in the catalog. The first name of a row there stands for all of that row.
	Names string
	// Uses lists, as Verbs do, those that print a secret of the program's target, and Except those among them that print none.
	// Without Uses, every use may.
	Uses, Except string
	// When narrows the uses in a way that patterns cannot say.
	When func(c *Call) bool
	// Variable says that the words after the verb name variables, of which only some are secrets.
	Variable bool
	// Of gives whose secrets they are, where the program has reached no environment.
	Of func(c *Call) []Target
	// Shows replaces the above, for a program that prints secrets which it has read. It gives the text that holds them.
	Shows func(c *Call) bash.Stream
	// Examples are as a Program's.
	Examples string
}

// Flags by which stores pick a part of their answer, and by which they name the secret.
const (
	queryFlags = "--query --format -o --output --template --jq -jq"
	fieldFlags = "-field --field --fields"
	nameFlags  = "--name --secret --secret-id"
)

// markSecrets adds to the program's output the secrets that the table says it prints.
// A program without a word there passes on what those that it starts print.
func (c *Call) markSecrets() {
	passesOn := len(c.account.printed) > 0
	for _, row := range c.revealingRows() {
		named, matches := row.fits(c)
		switch {
		case !matches || row.When != nil && !row.When(c) || c.onlyAsksForHelp():
		case row.Shows != nil:
			passesOn = false
			c.showsAlso(row.Shows(c))
		case row.namesSecret(c, named) && !slices.ContainsFunc(c.Flags, selectsNoSecret):
			targets := c.account.targets
			if len(targets) == 0 && row.Of != nil {
				targets = row.Of(c)
				c.touch(policy.Read, targets)
			}
			if marks := SecretOf(c, targets); marks != "" {
				PrintsSecrets(c, func() string { return marks })
			}
		}
	}
	if passesOn {
		c.showsAlso(OutputOfSteps(c))
	}
}

// revealingRows searches the table once for each program, however often a monorepo's tasks run it.
func (c *Call) revealingRows() []*Revealing {
	found := Memo(c, "revealing rows", func() map[[2]string][]*Revealing { return map[[2]string][]*Revealing{} })
	id := c.Program.ID()
	rows, isKnown := found[[2]string{c.Name, id}]
	if !isKnown {
		for i := range c.on.catalog.Revealing {
			if row := &c.on.catalog.Revealing[i]; lexicon.In(row.Names, c.Name) || id != c.Name && lexicon.In(row.Names, id) {
				rows = append(rows, row)
			}
		}
		found[[2]string{c.Name, id}] = rows
	}
	return rows
}

func selectsNoSecret(flag flags.Flag) bool {
	return (lexicon.In(queryFlags, flag.Name) || strings.Contains(flag.Value, "{{")) && !reveal.SelectsSecrets(flag.Value+flag.Next)
}

// fits reports whether the row describes the call, and gives the operands after the verb.
func (r *Revealing) fits(c *Call) (rest []string, matches bool) {
	if r.Uses == "" && r.Except == "" {
		return c.Operands, true
	}
	if _, _, excepted := (&Verbs{Read: r.Except}).match(c.WithoutOutputStreams(), c.Operands); excepted {
		return nil, false
	}
	_, verb, matches := (&Verbs{Read: r.Uses}).match(&c.Args, c.Operands)
	if matches && len(c.verb) == 0 {
		c.SetAction(verb...)
	}
	return c.From(len(verb)), matches || r.Uses == ""
}

// namesSecret is false where the call asks by name for something that is no secret.
func (r *Revealing) namesSecret(c *Call, operands []string) bool {
	if r.Variable {
		return len(operands) == 0 || slices.ContainsFunc(operands, func(name string) bool { return bash.HasHole(name) || reveal.IsSecretVariable(name) })
	}
	return !slices.ContainsFunc(c.Flags, func(flag flags.Flag) bool {
		name := flag.Value + flag.Next
		return lexicon.In(fieldFlags, flag.Name) && reveal.IsSetting(name) || lexicon.In(nameFlags, flag.Name) && reveal.IsSwitch(path.Base(name))
	})
}

// showsAlso adds some text to the program's output, if it holds secrets that the output does not show yet.
func (c *Call) showsAlso(shown bash.Stream) {
	out := c.Out
	if shown == nil {
		return
	}
	c.Out = bash.Lazy(func() string {
		text := out.Read()
		if !MayHoldSecrets(c) {
			return text
		}
		more := shown.Read()
		if marksMissing(SecretsIn(c, more), SecretsIn(c, text)) == "" {
			return text
		}
		return strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\n", "\n") + more
	})
}

// OutputOfSteps gives what the programs and scripts that this one has started print.
func OutputOfSteps(c *Call) bash.Stream { return bash.Concat(c.account.printed...) }

// withoutMarks gives the arguments of a program that uses secrets and prints none of them, as if they had no marks.
func withoutMarks(row *Program, isKnown bool, argv []string) []string {
	if row.Capability == "" && isKnown || !slices.ContainsFunc(argv, bash.HasMarks) {
		return argv
	}
	plain := make([]string, len(argv))
	for i, arg := range argv {
		plain[i], _ = bash.CutMarks(arg)
	}
	return plain
}
