package code

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// keywords are the words that are no value, and that no argument follows.
const keywords lexicon.Set = `if elif else elsif unless while until for in of do end then and or not is as with try except catch
	finally rescue ensure begin case when switch default const let var class export yield throw raise assert lambda typeof
	instanceof return function def from pass break continue global foreach public private static extends`

// expression reads one expression, and at least one token.
func (r *reader) expression() value {
	if r.at >= r.end || !r.enter() {
		r.at = max(r.at, r.tokens.Skip(r.at))
		return value{}
	}
	defer r.leave()
	if r.keyword() {
		return value{}
	}
	start := r.at
	if r.language == JavaScript && r.peek(0).Is("{") && r.tokens.At(r.tokens.Skip(start)).Is("=") && r.listsNames(start) {
		return r.assign(start, r.tokens.Skip(start), value{}) // the names are declared here, not used
	}
	v := r.comparison()
	if r.tokens[start].Kind == scan.Symbol && !r.tokens[start].Opens() && !r.tokens[start].Is("!") {
		return v
	}
	// A type may stand between a name and its value.
	if r.at == start+1 && r.peek(0).Is(":") && r.peek(2).Is("=") && !r.peek(1).StartsLine && !keywords.Has(r.tokens[start].Text) {
		r.assign(start, r.at+2, v)
		return value{}
	}
	for r.spend(1) {
		switch operator := r.peek(0); {
		case operator.Is("=") || operator.Is(":="):
			return r.assign(start, r.at, v)
		case r.at == start+1 && r.accept("+="):
			return r.extend(r.tokens[start].Text, r.expression())
		case r.accept("+="):
			return r.keep(r.expression())
		case operator.Is("+"):
			v = r.sum(v)
		case r.accept("&&") || r.language != JavaScript && r.accept("and"):
			v = both(v, r.comparison())
		case (operator.Is("||") || operator.Is("??")) && r.peek(1).Is("="):
			r.at += 2
			other := r.keep(r.expression())
			if name, isVariable := r.assignedVariable(start, v); isVariable {
				r.setVariable(name, other, true)
			} else if r.tokens.At(start + 1).Is(operator.Text) {
				r.bind(r.tokens[start].Text, either(v, other))
			}
			return value{}
		case r.accept("||") || r.accept("??") || r.accept("or"):
			v = either(v, r.expression())
		case v.isText && r.accept("%"):
			arguments := r.operand()
			if arguments.items == nil {
				arguments = value{items: []item{{value: arguments}}}
			}
			v = r.fill(v.text, arguments)
		case r.accept("/"):
			v = textOf(r.charged(v.String() + "/" + r.operand().String()))
		case v.isGiven && r.accept("?"):
			v = r.chosenSide(v)
		case !operator.StartsLine && r.language == Python && r.accept("if"):
			v = r.chosenInPython(v)
		case r.accept("?") || !operator.StartsLine && r.language == Python && r.accept("else"):
			// Which side of a conditional is taken is not known, so both count as used.
			r.note(v)
			r.note(r.expression())
			if operator.Is("?") && r.accept(":") {
				r.note(r.expression())
			}
			v = value{}
		case r.accept("as"):
			if r.language == Python {
				r.bind(r.peek(0).Text, v)
			}
			r.at++
		case operator.Kind == scan.Symbol && !lexicon.In("; , : {", operator.Text) && !operator.StartsLine, operator.Is("is"), operator.Is("in"):
			return v.unsure() // it goes on in a way that is not followed
		default:
			return v
		}
	}
	return v
}

// chosenSide reads, of `condition ? a : b`, the side that is taken.
func (r *reader) chosenSide(condition value) value {
	holds, isKnown := condition.truth()
	side := func(isTaken bool, ends lexicon.Set) value {
		if end := r.lineEnd(r.tokens.Skip(r.at), ends); isKnown && !isTaken && !r.tokens.At(end).Is("?") && !r.tokens.At(end).Is(".") {
			r.skip(r.at, end)
			r.at = end
			return value{}
		}
		return r.expression()
	}
	sides := [2]value{side(holds, ": ?")}
	if r.accept(":") {
		sides[1] = side(!holds, "; , : ?")
	}
	switch {
	case !isKnown:
		r.note(sides[0])
		r.note(sides[1])
		return value{}
	case holds:
		return sides[0]
	}
	return sides[1]
}

// chosenInPython reads the rest of `first if condition else second`.
func (r *reader) chosenInPython(first value) value {
	condition := r.comparison()
	if holds, isKnown := condition.truth(); isKnown && r.accept("else") {
		if second := r.expression(); !holds {
			return second
		}
		return first
	}
	r.note(first)
	r.note(condition)
	if r.accept("else") || r.accept("and") || r.accept("or") {
		r.note(r.expression())
	}
	return value{}
}

// sum reads a run of + in one go, so that a long one is linear.
func (r *reader) sum(v value) value {
	var text strings.Builder
	text.WriteString(v.String())
	for r.accept("+") {
		next := r.operand()
		if v.items != nil {
			v = r.add(v, next)
		}
		text.WriteString(r.charged(next.String()))
	}
	if v.items != nil {
		return v
	}
	return textOf(text.String())
}

func (r *reader) add(left, right value) value {
	if left.items == nil {
		return textOf(r.charged(left.String() + right.String()))
	}
	if right.items == nil {
		right.items = []item{{}}
	}
	if r.spend(len(left.items) + len(right.items)) {
		left.items = slices.Concat(left.items, right.items)
	}
	return left
}

// either gives `left or right`, which for an environment variable is its default.
func either(left, right value) value {
	v := fallback(left, right).unsure()
	leftHolds, leftIsKnown := left.truth()
	switch text, isLiteral := right.literal(); {
	case leftIsKnown && leftHolds:
		if !left.isText {
			return left
		}
		v.isGiven, v.given = true, left.given
	case leftIsKnown && !left.isText:
		if isLiteral && !right.isGiven {
			return givenText(text)
		}
		return right
	case leftIsKnown && (isLiteral || right.isGiven):
		v.isGiven, v.given = true, cmp.Or(right.given, text)
	}
	return v
}

func fallback(left, right value) value {
	if name, ok := strings.CutSuffix(left.text, "}"); ok && strings.LastIndex(name, "${") == 0 &&
		!strings.Contains(name, ":-") && right.isText {
		return textOf(name + ":-" + right.text + "}")
	}
	if left.isText || !right.exists() {
		return left
	}
	return right
}

// assign reads the value after the operator at equals, for the target that starts at start and evaluated to target.
func (r *reader) assign(start, equals int, target value) value {
	t := r.tokens
	r.at = equals + 1
	r.accept("async")
	if r.accept("function") || r.peek(0).Is("(") && t.At(r.afterReturnType(t.Skip(r.at))).Is("=>") {
		name := t[start].Text
		if name == "exports" {
			name = t[equals-1].Text
		}
		if r.defineAs(name, r.at) {
			return value{}
		}
	}
	v := r.expression()
	// A name that is given a second value may have either, depending on the path taken.
	if before := r.values[t[start].Text]; before.exists() && !t.At(start-1).Is("const") && (!before.isGiven || before.given != v.given) {
		v = v.unsure()
	}
	switch name, isVariable := r.assignedVariable(start, target); {
	case isVariable:
		r.setVariable(name, v, false)
	case t[start].Is("[") && v.isGiven:
		for i := start + 1; t.At(i).Kind == scan.Name; i += 2 {
			r.values[t[i].Text] = r.argumentAt(v, (i-start)/2)
		}
	case t[start].Is("{"):
		r.destructure(start, v)
	case equals == start+1 || t[start+1].Is(":"):
		r.bind(t[start].Text, v)
	case equals == start+3 && isSelf(t[start].Text):
		r.bind("self."+t[start+2].Text, v.unsure())
	case equals == start+3 && isFabricEnv(r.values[t[start].Text]):
		r.setFabricEnv(t[start+2].Text, v)
	case target.family == sshClient && lexicon.In("hosts host_string", target.name()):
		r.sshHosts = v.texts()
	case target.family == httpClient && strings.EqualFold(target.name(), "baseURL"):
		r.httpBase = r.note(v).text
	default:
		r.note(v)
		r.changedRecord = r.changedRecord || isStoredRecord(target)
	}
	return v
}

// destructure binds the names in the braces at open to the members of a value.
func (r *reader) destructure(open int, v value) {
	t := r.tokens
	for i := open + 1; i < t[open].Match && r.spend(1); i = t.Skip(i) {
		if t[i].Kind == scan.Name && (t[i-1].Is("{") || t[i-1].Is(",")) {
			local := t[i].Text
			if t.At(i + 1).Is(":") {
				local = t.At(i + 2).Text
			}
			r.values[local] = r.member(v, t[i].Text)
		}
	}
}

func isSelf(name string) bool { return name == "self" || name == "this" || name == "$this" }

func (r *reader) bind(name string, v value) value {
	if leadsSomewhere(v) && r.undecided > 0 {
		r.bound = append(r.bound, item{name, r.values[name]}, item{name, v})
	}
	r.values[name], r.boundAt[name] = v, r.undecided
	return r.keep(v)
}

// keep notes a value that is not handed to anything yet.
func (r *reader) keep(v value) value {
	r.isKeeping = true
	defer func() { r.isKeeping = false }()
	return r.note(v)
}
