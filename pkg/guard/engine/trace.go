// Package engine follows a call to what it touches. It is the machine that the shell runs on,
// and gives the programs' models their shared mechanisms: verb tables, sources of a target, remote places.
package engine

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Touch is one thing that a call does to one environment. Tampering has no environment.
type Touch struct {
	Project, Environment string
	Capability           policy.Capability
	Effect               policy.Effect
	Rule, Route          string
}

// ForgeAction is a change that a call makes on GitHub or its like.
type ForgeAction struct {
	// Repository is "host/owner/name", or empty where it cannot be told.
	Repository string
	// Kind is "push", "write" (issues, pull requests, comments, releases, runs), "merge", "approve" or "settings".
	Kind string
	// Action is the command's name, such as "gh pr merge".
	Action string
}

// Catalog is the programs that are known.
type Catalog struct {
	Families []Family
	// Other is the model of every program that is not.
	Other Program
	// Script follows a program that is a script which can be read, and reports whether it was one.
	Script func(c *Call) bool
}

// Family is programs of one kind.
type Family struct {
	Name     string
	Programs []Program
}

// Report is what a call would do.
type Report struct {
	Touches []Touch
	Forge   []ForgeAction
	// Folders holds those from which names were looked up.
	Folders []string
}

// Trace is the analysis of one call.
type Trace struct {
	Report
	// Switches holds what earlier commands have selected for later ones, such as a kube context.
	Switches map[string]Found

	snap    *snapshot.Snapshot
	catalog *Catalog
	host    Host
	dir     string

	atlases   map[string]*reach.Atlas
	programs  map[string]*Program
	memos     map[string]any
	tunnels   map[int][]Target // by local port
	standIns  map[string][]Target
	byValue   map[string][]reach.Name // inherited values of variables that an environment lists
	sight     []string                // the texts in which a target that cannot be told may be named
	scripts   []string                // the command, and the scripts that it runs
	safeWords map[string]bool
	inSight   []reach.Name
	seen      map[Touch]bool
	searches  int
	numbered  int
	bytesRead int
	notes     int // how often a model has said what its program does
}

// New starts the analysis of a call made in dir, and gives the process that the call starts in.
func New(snap *snapshot.Snapshot, catalog *Catalog, host Host, dir, text string) (*Trace, *Call) {
	if host.Clients == nil {
		host.Clients = tamper.NoClients{}
	}
	t := &Trace{snap: snap, catalog: catalog, host: host, dir: dir, sight: []string{text}, scripts: []string{text}}
	place := &Place{Trace: t}
	process := bash.Start(place, dir, bash.Inherit(t.inherited), len(text))
	return t, &Call{Process: process, Place: place, Program: &catalog.Other}
}

// inherited also remembers the value of a variable in which an environment keeps its secret,
// since that value leads there even if it names a host that the map does not.
func (t *Trace) inherited(name string) (string, bool) {
	value, set := t.host.Env(name)
	if len(value) >= len("x://y") && name != "HOME" {
		if names, everyday := t.atlas(t.dir).Variable(name); len(names) > 0 && !everyday {
			remember(&t.byValue, value, names)
		}
	}
	return value, set
}

func remember[K comparable, V any](in *map[K]V, key K, value V) V {
	if *in == nil {
		*in = map[K]V{}
	}
	(*in)[key] = value
	return value
}

// Memo works something out once in a call, such as a parsed file.
func Memo[V any](t *Trace, key string, compute func() V) V {
	if value, known := t.memos[key].(V); known {
		return value
	}
	value := compute()
	remember(&t.memos, key, any(value))
	return value
}

// Switch notes a selection that holds for the rest of the command.
func (t *Trace) Switch(what string, to Found) { remember(&t.Switches, what, to) }

func (t *Trace) atlas(dir string) *reach.Atlas {
	if atlas, known := t.atlases[dir]; known {
		return atlas
	}
	t.Folders = append(t.Folders, dir)
	return remember(&t.atlases, dir, reach.New(t.snap, dir))
}

// maxSearches is how many names are looked for row by row. For more, indexing the whole catalog is cheaper.
const maxSearches = 32

func (t *Trace) program(name string) *Program {
	if program, known := t.programs[name]; known {
		return program
	}
	t.searches++
	for _, family := range t.catalog.Families {
		for i := 0; i < len(family.Programs) && t.searches <= maxSearches; i++ {
			if program := &family.Programs[i]; t.searches == maxSearches {
				for each := range strings.FieldsSeq(program.Names) {
					remember(&t.programs, each, program)
				}
			} else if lexicon.In(program.Names, name) {
				return remember(&t.programs, name, program)
			}
		}
	}
	if program, indexed := t.programs[name]; indexed {
		return program
	}
	// python3.12, psql-16 and pg_dump16 are the programs without their versions; k6 is not k.
	if bare := strings.TrimRight(name, "0123456789.-"); bare != name && len(bare) > 2 {
		return t.program(bare)
	}
	return remember(&t.programs, name, &t.catalog.Other)
}

// Sees adds a text, such as a script, to those in which a target that cannot be told may be named.
func (t *Trace) Sees(text string) {
	if !slices.Contains(t.sight, text) && len(t.sight) < maxSights {
		t.sight = append(t.sight, text)
	}
}

const maxSights = 256

// sighted gives the environments that have been reached, or are named anywhere in sight. Each text is scanned once.
func (t *Trace) sighted() []reach.Name {
	for _, text := range t.sight {
		for _, name := range t.atlas(t.dir).Scan(text) {
			t.sights(name)
		}
	}
	t.sight = nil
	return t.inSight
}

func (t *Trace) sights(name reach.Name) {
	if !slices.Contains(t.inSight, name) {
		t.inSight = append(t.inSight, name)
	}
}

func (t *Trace) add(touch Touch) {
	if !t.seen[touch] {
		remember(&t.seen, touch, true)
		t.Touches = append(t.Touches, touch)
	}
}

// Fresh gives a number that it has not given before in this call.
func (t *Trace) Fresh() int {
	t.numbered++
	return t.numbered
}
