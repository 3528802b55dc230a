package bash

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

func (s status) or(other status) status {
	if s == succeeded || other == failed {
		return s
	}
	return other
}

func (s status) and(other status) status { return s.not().or(other.not()).not() }

// test works out [[ ... ]].
func (w *words) test(expr syntax.TestExpr, depth int) status {
	depth++
	if depth > maxRounds {
		return either
	}
	switch expr := expr.(type) {
	case *syntax.Word:
		return w.unary("-n", w.literal(expr))
	case *syntax.ParenTest:
		return w.test(expr.X, depth)
	case *syntax.UnaryTest:
		if word, isWord := expr.X.(*syntax.Word); isWord && expr.Op != syntax.TsNot {
			return w.unary(expr.Op.String(), w.literal(word))
		}
		return w.test(expr.X, depth).not()
	case *syntax.BinaryTest:
		left, _ := expr.X.(*syntax.Word)
		right, _ := expr.Y.(*syntax.Word)
		switch op := expr.Op.String(); op {
		case "&&":
			return w.test(expr.X, depth).and(w.test(expr.Y, depth))
		case "||":
			return w.test(expr.X, depth).or(w.test(expr.Y, depth))
		case "==", "=":
			return w.matches(w.literal(left), right)
		case "!=":
			return w.matches(w.literal(left), right).not()
		case "=~":
			return binary(w.literal(left), op, w.regexp(right))
		default:
			return binary(w.literal(left), op, w.literal(right))
		}
	}
	return either
}

// testArgs works out [ ... ].
func (w *words) testArgs(args []string) status {
	if len(args) > maxRounds {
		return either
	}
	if i := slices.Index(args, "-o"); i > 0 {
		return w.testArgs(args[:i]).or(w.testArgs(args[i+1:]))
	}
	if i := slices.Index(args, "-a"); i > 0 {
		return w.testArgs(args[:i]).and(w.testArgs(args[i+1:]))
	}
	switch {
	case len(args) == 0:
		return failed
	case len(args) == 1:
		return w.unary("-n", args[0])
	case args[0] == "!":
		return w.testArgs(args[1:]).not()
	case len(args) == 2:
		return w.unary(args[0], args[1])
	case len(args) == 3:
		return binary(args[0], args[1], args[2])
	}
	return either
}

func (w *words) unary(op, text string) status {
	switch {
	case cannotBeTold(text):
	case text == "" && w.sawAbsent: // the agent's shell may have the token that the hook lacks
	case op == "-n" || op == "-z":
		return statusOf((text == "") == (op == "-z"))
	case op == "-e" || op == "-f" || op == "-r":
		// A file that is missing may yet be made by a program earlier in the command.
		if text != "" && w.Machine.Exists(w.process(w.state, w.frame).Path(text)) {
			return succeeded
		}
	}
	return either
}

func binary(left, op, right string) status {
	if cannotBeTold(left) || cannotBeTold(right) {
		return either
	}
	switch op {
	case "=", "==", "!=":
		return statusOf((left == right) == (op != "!="))
	case "=~":
		return matchesRegexp(right, left)
	}
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	holdsWhen := map[string]string{"-eq": "=", "-ne": "<>", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}[op]
	if errA != nil || errB != nil || holdsWhen == "" {
		return either
	}
	return statusOf(strings.IndexByte(holdsWhen, "<=>"[cmp.Compare(a, b)+1]) >= 0)
}

// matches works out a pattern of case or [[ == ]].
func (w *words) matches(text string, word *syntax.Word) status {
	glob := w.glob(word)
	switch {
	case glob == "*":
		return succeeded
	case cannotBeTold(text) || HasHole(glob):
		return either
	case !strings.ContainsAny(glob, `*?[\(`):
		return statusOf(text == glob)
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString|pattern.ExtendedOperators)
	if err != nil {
		return either
	}
	return matchesRegexp(expr, text)
}

func matchesRegexp(expr, text string) status {
	matched, err := regexp.MatchString(expr, text)
	if err != nil {
		return either
	}
	return statusOf(matched)
}
