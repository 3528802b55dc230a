package engine

import (
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/hostpath"
)

// Call is one program about to run, as its model sees it. The fields are the model's own copy: it may set Dir or Env
// as the program would, and no other program sees that. It looks through the methods in files.go, values.go and resolve.go,
// and reports through those in report.go, changes.go and start.go.
type Call struct {
	Program *Program
	// Name is the program without its folder; Argv is the whole command as given.
	Name string
	Argv []string
	flags.Args
	Dir string
	Env *bash.Env
	// Stdin is nil for a terminal.
	Stdin bash.Stream
	// Away says that the program runs where this machine's files and variables are not.
	Away bool
	// PartOf holds the environments that the machine it runs on belongs to.
	PartOf []Target

	// Action is how messages name the call, such as "kubectl delete". SetAction sets it.
	Action string
	// Statement says what the program is told to do, if its arguments do not. It holds keywords and names, and no values.
	Statement string
	// Out is what the program prints.
	Out bash.Stream

	verb    []string
	process bash.Process
	on      *machine
	account *account
}

// Process gives the setting in which the program would start another.
func (c *Call) Process() bash.Process {
	p := c.process
	p.Machine, p.Dir, p.Env, p.Stdin = c.on, c.Dir, c.Env, c.Stdin
	return p
}

// Parse reads some of the call's words by a grammar. A model parses through it, so that the engine learns
// which flags were not listed.
func (c *Call) Parse(grammar flags.Grammar, words []string) flags.Args {
	return c.account.parse(grammar, words)
}

// Map gives the registered names as seen from the call's folder.
func (c *Call) Map() *reach.Index {
	if c.Away {
		return c.on.index(c.on.dir)
	}
	if c.on.indexes[c.Dir] == nil {
		// Each package of a monorepo would find the same project, by a look at the disk that its listing has settled.
		if above := hostpath.Dir(c.Dir); above != c.Dir && c.on.snap.BelongsAsAbove(c.Dir, c.on.listedDisk().lacks) {
			remember(&c.on.indexes, c.Dir, c.on.index(above))
		}
	}
	return c.on.index(c.Dir)
}

func (c *Call) isKnown() bool { return c.Program != &c.on.catalog.Unknown }
