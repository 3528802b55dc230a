package engine

import (
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

// Program is one row of the catalog. Most are data alone: flags, verbs and where the target comes from.
// Rows hold no calls or maps, so that the catalog costs nothing at start-up.
type Program struct {
	// Names are parted by spaces. The first is the one in rule ids.
	Names string
	flags.Grammar
	Capability policy.Capability
	Verbs      Verbs
	// DryRun lists the flags with which a change is only shown.
	DryRun string
	// Target lists the independent ways in which the program is aimed. Without one it acts on the machine it runs on.
	Target []Source
	// Model replaces the reading of Verbs and Target, for a program that needs more. It may still call Call.ByTable.
	Model func(c *Call)
	// Examples hold one case a line, a label and a command, set in the world of testdata/cases.
	Examples string
}

// ID gives the name that starts the ids of the program's rules.
func (p *Program) ID() string {
	id, _, _ := strings.Cut(p.Names, " ")
	return id
}

// Source is one way in which a program is aimed. The first of Flag, Switch, Env, File and Default to give a value counts.
type Source struct {
	Flag string
	// Switch is a key of Trace.Switches.
	Switch string
	Env    string
	// File lists files that are looked for here and above; Key is a dotted path in them, or "" for all the text.
	File, Key string
	Default   string

	// As says what the value is. Provider narrows a cloud id.
	As       policy.NameKind
	Provider string

	// Find replaces all of the above.
	Find func(c *Call) []Target
}

func (p *Program) grammar() flags.Grammar {
	grammar := p.Grammar
	for _, source := range p.Target {
		if source.Flag != "" {
			grammar.Valued += " " + source.Flag
		}
	}
	return grammar
}

// ByTable follows a program by its verbs and its sources of a target.
func (c *Call) ByTable() {
	if effect := c.Verb(); effect == policy.NoEffect {
		c.Stays()
	} else {
		c.Reach(effect, c.Targets())
	}
}

// Targets gives every environment that the row's sources point at.
func (c *Call) Targets() []Target {
	var targets []Target
	for _, source := range c.Program.Target {
		if source.Find != nil {
			targets = append(targets, source.Find(c)...)
		} else {
			targets = append(targets, c.Resolve(source.As, source.Provider, c.Yield(source))...)
		}
	}
	return targets
}

// Yield gives the value that a source yields.
func (c *Call) Yield(source Source) Found {
	found := First(c.Flag(source.Flag), c.Switches[source.Switch], c.Variable(source.Env))
	if found.Text == "" && source.File != "" {
		found = c.InFile(source.File, source.Key)
	}
	return First(found, Found{Text: source.Default, After: ", its default"})
}
