package engine

import (
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

// Program is one row of the catalog. Most are data alone: flags, verbs and where the target comes from.
// Whatever a row leaves unsaid is left to the safety net, so a short row is a safe one.
// Rows hold no calls or maps, so that the catalog costs nothing at start-up.
type Program struct {
	// Names are parted by spaces. The first is the one in rule ids.
	Names string
	flags.Grammar
	Capability policy.Capability
	Verbs      Verbs
	// DryRun lists the flags with which a change is only shown.
	DryRun string
	// Console lists, as Verbs do, those that open a SQL console. One that is handed its statements is judged by them.
	Console string
	// Target lists the independent ways in which the program is aimed. Without one it acts on the machine it runs on.
	Target []Source
	// Local says that the program connects to nothing, so that a live name in any of its arguments is only text.
	Local bool
	// Runs is the operand, counted from 1, at which a command starts that the program runs.
	Runs int
	// Model replaces the reading of Verbs, Target and Runs, for a program that needs more. It may still call Call.ByTable.
	Model func(c *Call)
	// Examples hold one case a line, a label and a command, set in the world of testdata/cases.
	Examples string
}

// ID gives the name that starts the ids of the program's rules.
func (p *Program) ID() string {
	id, _, _ := strings.Cut(p.Names, " ")
	return id
}

// Source is one way in which a program is aimed. The first of Flag, Operand, Selection, Env, File and Default to give a value counts.
type Source struct {
	Flag string
	// Operand is counted from 1.
	Operand int
	// Selection is the key under which an earlier command has called Call.Select.
	Selection string
	Env       string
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
	if p.DryRun != "" {
		grammar.Switches += " " + p.DryRun
	}
	if p.Runs > 0 {
		grammar.StopAt = 1
	}
	return grammar
}

// ByTable follows a program by the data in its row.
func (c *Call) ByTable() {
	if c.Program.Runs > 0 {
		c.startOperands(c.From(c.Program.Runs - 1))
	} else if effect := c.Verb(); effect == policy.NoEffect {
		c.LocalEffect()
	} else {
		c.Reach(effect, c.Targets())
	}
}

func (c *Call) startOperands(command []string) {
	switch {
	case len(command) > 1 && command[0] == "-c":
		c.Shell(command[1])
	case len(command) > 0 && command[0] == "--":
		c.Start(command[1:]...)
	default:
		c.Start(command...)
	}
}

// Targets gives every environment that the row's sources point at.
func (c *Call) Targets() []Target {
	var targets []Target
	for _, source := range c.Program.Target {
		targets = append(targets, source.Targets(c)...)
	}
	return targets
}

// Targets gives the environments that the source points a call at.
func (s Source) Targets(c *Call) []Target {
	if s.Find != nil {
		return s.Find(c)
	}
	found := First(c.Flag(s.Flag), c.Given(c.Operand(s.Operand-1)), c.Selected(s.Selection), c.Variable(s.Env))
	if found.Text == "" && s.File != "" {
		found = c.InFile(s.File, s.Key)
	}
	return c.Resolve(s.As, s.Provider, First(found, Found{Text: s.Default, After: ", its default"}))
}
