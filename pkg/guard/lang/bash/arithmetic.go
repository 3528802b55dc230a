package bash

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"relaybay/pkg/guard/lexicon"
)

// arithmetic works out (( ... )).
func (w *words) arithmetic(cmd *syntax.ArithmCmd) status {
	n, ok := w.calculateWithin(cmd, cmd.X)
	unknown := func(value Value) bool { return HasHole(value.Text) }
	if !ok || slices.ContainsFunc(w.read, unknown) || strings.Contains(w.frame.source(cmd.Left, cmd.Right), "$") {
		return either
	}
	return statusOf(n != 0)
}

// let follows its assignments, so that a counter moves on.
func (w *words) let(clause *syntax.LetClause) {
	for _, expr := range clause.Exprs {
		w.calculateWithin(clause, expr)
	}
}

// calculateWithin is calculate for an expression in a construct that may be too long to follow by recursion.
func (w *words) calculateWithin(construct syntax.Node, expr syntax.ArithmExpr) (n int, ok bool) {
	if construct.End().Offset()-construct.Pos().Offset() > maxPartBytes {
		return 0, false
	}
	return w.calculate(expr)
}

// calculate works out an expression and follows its assignments. It fails where Bash would, as on a division by zero.
func (w *words) calculate(expr syntax.ArithmExpr) (n int, ok bool) {
	switch expr := expr.(type) {
	case *syntax.Word:
		text := w.literal(expr)
		for hops := 0; syntax.ValidName(text) && hops < maxDepth; hops++ {
			text = w.get(text).String()
		}
		return number(text), true
	case *syntax.ParenArithm:
		return w.calculate(expr.X)
	case *syntax.UnaryArithm:
		return w.calculateUnary(expr)
	case *syntax.BinaryArithm:
		return w.calculateBinary(expr)
	}
	return 0, false
}

// number reads 10, 0x1f, 017 or 2#101. Any other text counts as zero.
func number(text string) int {
	text, base := strings.TrimSpace(text), 0
	if radix, digits, hasRadix := strings.Cut(text, "#"); hasRadix {
		base, _ = strconv.Atoi(radix)
		text = digits
	}
	n, _ := strconv.ParseInt(text, base, 0)
	return int(n)
}

func (w *words) calculateUnary(expr *syntax.UnaryArithm) (n int, ok bool) {
	n, ok = w.calculate(expr.X)
	switch expr.Op.String() {
	case "++", "--":
		changed, _ := operate(n, expr.Op.String()[:1], 1)
		if w.assignNumber(expr.X, changed); !expr.Post {
			n = changed
		}
	case "!":
		n = truth(n == 0)
	case "~":
		n = ^n
	case "-":
		n = -n
	}
	return n, ok
}

func (w *words) calculateBinary(expr *syntax.BinaryArithm) (n int, ok bool) {
	operator := expr.Op.String()
	left, ok := w.calculate(expr.X)
	branches, hasBranches := expr.Y.(*syntax.BinaryArithm)
	switch {
	case !ok:
		return 0, false
	case operator == "&&" && left == 0, operator == "||" && left != 0:
		return truth(left != 0), true
	case operator == "?" && hasBranches && left != 0:
		return w.calculate(branches.X)
	case operator == "?" && hasBranches:
		return w.calculate(branches.Y)
	}
	right, ok := w.calculate(expr.Y)
	if !ok {
		return 0, false
	}
	if !strings.HasSuffix(operator, "=") || lexicon.In("== != <= >=", operator) {
		return operate(left, operator, right)
	}
	if n, ok = operate(left, strings.TrimSuffix(operator, "="), right); ok {
		w.assignNumber(expr.X, n)
	}
	return n, ok
}

func (w *words) assignNumber(to syntax.ArithmExpr, n int) {
	if name, isWord := to.(*syntax.Word); isWord && name.Lit() != "" {
		w.assignText(w.state, name.Lit(), strconv.Itoa(n), w.frame.origin)
	}
}

// operate applies an operator. The empty one is what is left of a plain assignment.
func operate(left int, operator string, right int) (n int, ok bool) {
	switch operator {
	case "", ",":
		return right, true
	case "+":
		return left + right, true
	case "-":
		return left - right, true
	case "*":
		return left * right, true
	case "/", "%":
		if right == 0 {
			return 0, false
		} else if operator == "/" {
			return left / right, true
		}
		return left % right, true
	case "**":
		power := math.Pow(float64(left), float64(right))
		return int(power), right >= 0 && math.Abs(power) <= 1<<53 // a float is exact so far
	case "<<":
		return left << uint(right&63), true
	case ">>":
		return left >> uint(right&63), true
	case "&":
		return left & right, true
	case "|":
		return left | right, true
	case "^":
		return left ^ right, true
	case "&&", "||": // the left side has not settled it
		return truth(right != 0), true
	case "==":
		return truth(left == right), true
	case "!=":
		return truth(left != right), true
	case "<":
		return truth(left < right), true
	case "<=":
		return truth(left <= right), true
	case ">":
		return truth(left > right), true
	case ">=":
		return truth(left >= right), true
	}
	return 0, false
}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
