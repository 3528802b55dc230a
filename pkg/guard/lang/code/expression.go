package code

import (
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
	v := r.operand()
	if r.tokens[start].Kind == scan.Symbol && !r.tokens[start].Opens() {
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
		case r.accept("+="):
			return r.bind(r.tokens[start].Text, r.add(v, r.expression()))
		case operator.Is("+"):
			v = r.sum(v)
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
		case r.accept("?") || !operator.StartsLine && r.language == Python && (r.accept("if") || r.accept("else")):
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
		default:
			return v
		}
	}
	return v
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
	if r.accept("function") || r.peek(0).Is("(") && t.At(t.Skip(r.at)).Is("=>") {
		name := t[start].Text
		if name == "exports" {
			name = t[equals-1].Text
		}
		if r.defineAs(name, r.at) {
			return value{}
		}
	}
	v := r.expression()
	switch {
	case t[start].Is("{"):
		for i := start + 1; i < t[start].Match && r.spend(1); i = t.Skip(i) {
			if t[i].Kind == scan.Name && (t[i-1].Is("{") || t[i-1].Is(",")) {
				local := t[i].Text
				if t.At(i + 1).Is(":") {
					local = t.At(i + 2).Text
				}
				r.values[local] = r.member(v, t[i].Text)
			}
		}
	case equals == start+1 || t[start+1].Is(":"):
		r.bind(t[start].Text, v)
	case equals == start+3 && isSelf(t[start].Text):
		r.bind("self."+t[start+2].Text, v)
	case target.family == sshClient && lexicon.In("hosts host_string", target.name()): // Fabric's env
		r.sshHosts = v.texts()
	case target.family == httpClient && strings.EqualFold(target.name(), "baseURL"):
		r.httpBase = r.note(v).text
	default:
		r.note(v)
		r.changedRecord = r.changedRecord || isStoredRecord(target)
	}
	return v
}

func isSelf(name string) bool { return name == "self" || name == "this" || name == "$this" }

func (r *reader) bind(name string, v value) value {
	r.values[name] = v
	if v.isText && strings.HasPrefix(v.text, "http") && isURL(v.text) {
		r.keptSites = append(r.keptSites, v.text)
		return v
	}
	return r.note(v)
}
