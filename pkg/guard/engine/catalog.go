package engine

import (
	"iter"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// Catalog is the programs that are known.
type Catalog struct {
	Families []Family
	// Unknown is the row of every program that is not. Its model accounts for no argument.
	Unknown Program
	// Revealing lists the uses of programs that print secrets.
	Revealing []Revealing
}

// Family is programs of one kind, in the tables of the files that hold their code.
type Family struct {
	Name   string
	Tables [][]Program
}

// Rows yields each row of the family.
func (f Family) Rows() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for _, table := range f.Tables {
			for i := range table {
				if !yield(&table[i]) {
					return
				}
			}
		}
	}
}

// maxSearches is how many names are looked for row by row. For more, indexing the whole catalog is cheaper.
const maxSearches = 32

func (t *Trace) program(name string) *Program {
	if program, known := t.programs[name]; known {
		return program
	}
	if t.searches++; t.searches < maxSearches {
		for _, family := range t.catalog.Families {
			for program := range family.Rows() {
				if lexicon.In(program.Names, name) {
					return remember(&t.programs, name, program)
				}
			}
		}
	} else if t.searches == maxSearches {
		t.indexCatalog()
		return t.program(name)
	}
	// python3.12, psql-16 and pg_dump16 are the programs without their versions; k6 is not k.
	if bare := strings.TrimRight(name, "0123456789.-"); bare != name && len(bare) > 2 {
		return t.program(bare)
	}
	return remember(&t.programs, name, &t.catalog.Unknown)
}

func (t *Trace) indexCatalog() {
	for _, family := range t.catalog.Families {
		for program := range family.Rows() {
			for name := range strings.FieldsSeq(program.Names) {
				remember(&t.programs, name, program)
			}
		}
	}
}
