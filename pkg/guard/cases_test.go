package guard_test

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard/programs"
)

func TestCases(t *testing.T) {
	w := newWorld(t)
	for _, c := range testkit.ReadCases(t, "*.jsonl") {
		if got := w.judge(c); !sameAnswer(label(got), c.Label) {
			t.Errorf("%s: want %s (%s), got %s\n\t%s%s\n\t%+v", c.ID, c.Label, c.Why, label(got), c.Command, c.Input, got.Findings)
		}
	}
}

func TestEachProgramsExamples(t *testing.T) {
	w := newWorld(t)
	names := map[string]bool{}
	for _, family := range programs.Catalog().Families {
		for program := range family.Rows() {
			if program.Examples == "" {
				t.Errorf("the row of %s has no example", program.ID())
			}
			for name := range strings.FieldsSeq(program.Names) {
				if names[name] {
					t.Errorf("%s has two rows", name)
				}
				names[name] = true
			}
			w.expect(t, program.Examples)
		}
	}
	for _, row := range programs.Catalog().Revealing {
		w.expect(t, row.Examples)
	}
	// Past some number of programs in one command, the catalog is searched another way.
	for others := range 40 {
		before := ""
		for i := range others {
			before += strings.Repeat("z", i+1) + "; "
		}
		w.expect(t, "destroy "+before+"psql-16 -h w1.prod.acme.internal -c 'DROP TABLE a'")
	}
}
