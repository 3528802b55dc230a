package guard_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/programs"
	"relaybay/pkg/policy"
)

// allCommands gives every labelled command: the cases, the forms and each row's examples.
func allCommands(t *testing.T) []testkit.Case {
	cases := append(commandCases(t), forms(t)...)
	for row := range rows {
		for line := range strings.Lines(strings.TrimSpace(row.Examples)) {
			label, command, _ := strings.Cut(strings.TrimSpace(line), " ")
			cases = append(cases, testkit.Case{Label: label, Command: command})
		}
	}
	return slices.DeleteFunc(cases, func(c testkit.Case) bool { return c.Command == "" })
}

func rows(yield func(*engine.Program) bool) {
	for _, family := range programs.Catalog().Families {
		for row := range family.Rows() {
			if !yield(row) {
				return
			}
		}
	}
}

// modelledCalls gives the programs in a command that take flags and are not only text or part of the shell.
func modelledCalls(command string, modelled map[string]bool) (calls []*syntax.CallExpr) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 && modelled[call.Args[0].Lit()] {
			calls = append(calls, call)
		}
	}
	return calls
}

// mutations add something that the guard cannot know. Each gives a place in a call, and the text to put there.
var mutations = []struct {
	name   string
	mutate func(call *syntax.CallExpr, random *rand.Rand) (syntax.Pos, string)
}{
	{"an unlisted flag", func(call *syntax.CallExpr, _ *rand.Rand) (syntax.Pos, string) {
		return call.Args[0].End(), " --zz-switch"
	}},
	{"an unlisted flag with a value", func(call *syntax.CallExpr, random *rand.Rand) (syntax.Pos, string) {
		return call.Args[0].End(), " --zz-option " + []string{"5s", "ca.pem", "fast", "/tmp/zz"}[random.IntN(4)]
	}},
	{"an unknown wrapper", func(call *syntax.CallExpr, random *rand.Rand) (syntax.Pos, string) {
		return call.Args[0].Pos(), []string{"zz-wrap --tries 3 ", "zz-wrap --profile deploy ", "zz-wrap --verbose ", "zz-wrap -n 2 -- "}[random.IntN(4)]
	}},
	{"an unquoted unknown variable", func(call *syntax.CallExpr, random *rand.Rand) (syntax.Pos, string) {
		return call.Args[0].End(), []string{" $ZZ_UNSET", " --zz-option $ZZ_UNSET", " $(zz-options)"}[random.IntN(3)]
	}},
}

func TestWhatIsNotKnownNeverLowersAVerdict(t *testing.T) {
	w, cases, modelled := newWorld(t), allCommands(t), map[string]bool{}
	for row := range rows {
		for name := range strings.FieldsSeq(row.Names) {
			modelled[name] = !row.Local && !slices.Contains([]string{"source", "exec", "builtin", "time"}, name)
		}
	}
	verdicts := make([]policy.Verdict, len(cases))
	for i, c := range cases {
		verdicts[i] = w.judge(c).Verdict
	}
	for _, mutation := range mutations {
		random := rand.New(rand.NewPCG(10, 0))
		var changing, harmless int
		var lowered, raised []string
		for i, c := range cases {
			calls := modelledCalls(c.Command, modelled)
			if len(calls) == 0 {
				continue
			}
			at, text := mutation.mutate(calls[random.IntN(len(calls))], random)
			c.Command = c.Command[:at.Offset()] + text + c.Command[at.Offset():]
			got := w.judge(c).Verdict
			if verdicts[i] == policy.Pass {
				if harmless++; got != policy.Pass {
					raised = append(raised, c.Command)
				}
			} else if changing++; got < verdicts[i] {
				lowered = append(lowered, c.Command)
			}
		}
		t.Logf("%s lowers %d of %d changing cases, and raises %d of %d harmless ones", mutation.name, len(lowered), changing, len(raised), harmless)
		if changing < 1000 || len(lowered)*100 > changing {
			t.Errorf("%s lowers more than 1%% of %d changing cases", mutation.name, changing)
		}
		for _, command := range lowered {
			t.Logf("lowered: %.200q", command)
		}
	}
}

func TestARowNeverSeesLessThanNoRow(t *testing.T) {
	w := newWorld(t)
	for row := range rows {
		if row.Local {
			continue
		}
		for _, form := range []string{
			"%s --zz-url=postgres://db.prod.acme.example/shop zz-verb",
			"%s --zz-url https://api.acme.example zz-verb",
		} {
			if got := w.command(fmt.Sprintf(form, "zz-unknown")); got.Verdict == policy.Pass {
				t.Fatalf("an unknown program passes in %s", form)
			}
			if command := "env " + fmt.Sprintf(form, row.ID()); w.command(command).Effect == policy.NoEffect {
				t.Errorf("%s does not reach live", command)
			}
		}
	}
}
