package bash

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A mark is a private-use character that travels with text which holds a secret that cannot be seen. The Machine gives them out.
const (
	FirstMark = '\U000F0000'
	MaxMarks  = 4096
	// markLead is the first byte of every mark.
	markLead = "\xf3"
)

// MaxHarmlessBytes is how much of a secret can be shown to tell it from others, as in sk_live_….
const MaxHarmlessBytes = 12

func isMark(r rune) bool { return FirstMark <= r && r < FirstMark+MaxMarks }

// HasMarks reports whether a text carries any.
func HasMarks(text string) bool {
	return strings.Contains(text, markLead) && strings.ContainsFunc(text, isMark)
}

// CutMarks parts a text from the marks in it.
func CutMarks(text string) (plain, marks string) {
	if !HasMarks(text) {
		return text, ""
	}
	plain = strings.Map(func(r rune) rune {
		if !isMark(r) {
			return r
		}
		if !strings.ContainsRune(marks, r) {
			marks += string(r)
		}
		return -1
	}, text)
	if strings.HasSuffix(strings.TrimRight(text, "\n"), "\n"+marks) { // their own line goes with them
		plain = strings.TrimSuffix(plain, "\n")
	}
	return plain, marks
}

// WithMarks adds marks to a text. They join a hole at its end, and otherwise get a line, so as to spoil no word that is known.
func WithMarks(text, marks string) string {
	if marks == "" {
		return text
	}
	body := strings.TrimRight(text, "\n")
	if body != "" && !strings.HasSuffix(body, Hole) {
		marks = "\n" + marks
	}
	return body + marks + text[len(body):]
}

// cannotBeTold reports whether a test of some text could go either way. A value of marks alone is a secret, or is not set.
func cannotBeTold(text string) bool { return HasHole(text) || HasMarks(text) && !HasStandIn(text) }

// harmlessPart gives what stands for ${KEY:0:4} or ${URL##*@} of a secret that cannot be seen.
func (w *words) harmlessPart(param *syntax.ParamExp) (part string, isOne bool) {
	isStart := param.Slice != nil && param.Slice.Length != nil
	isHost := param.Exp != nil && (param.Exp.Op == syntax.RemLargePrefix || param.Exp.Op == syntax.RemSmallPrefix) && param.Exp.Word.Lit() == "*@"
	if !isStart && !isHost {
		return "", false
	}
	plain, marks := CutMarks(w.get(param.Param.Value).String())
	if length, isWord := lengthOf(param).(*syntax.Word); isStart && isWord {
		n, err := strconv.Atoi(length.Lit())
		return Hole, marks != "" && err == nil && n <= MaxHarmlessBytes
	}
	return plain, isHost && marks != ""
}

func lengthOf(param *syntax.ParamExp) syntax.ArithmExpr {
	if param.Slice == nil {
		return nil
	}
	return param.Slice.Length
}

// withUnseenDefaults marks what `echo ${KEY:-unset}` prints: the default is followed, but where the variable is set, its value shows.
func (w *words) withUnseenDefaults(args []string) []string {
	if len(args) < 2 || args[0] != "echo" && args[0] != "printf" {
		return args
	}
	for _, name := range w.probed {
		if !w.variable(w.state, name).Set {
			_, marks := CutMarks(w.Machine.Absent(w.state.dir, name))
			args[len(args)-1] += marks
		}
	}
	return args
}

// Tracing gives the environment in which a shell prints each command, as `bash -x` does.
func (e *Env) Tracing() *Env {
	return e.With(Value{Name: "SHELLOPTS", Text: "xtrace", Origin: Origin{Kind: Automatic}})
}

func (e *Env) traces() bool {
	return e != nil && (e.vars["SHELLOPTS"].Str == "xtrace" ||
		slices.ContainsFunc(e.few, func(value Value) bool { return value.Name == "SHELLOPTS" && value.Text == "xtrace" }))
}

// trace hands over what `set -x` prints of a command.
func (r *runner) trace(w *words, words ...string) {
	if r.traces {
		r.Machine.Write(r.process(w.state, w.frame), Terminal, Text(strings.Join(words, " ")), true)
	}
}
