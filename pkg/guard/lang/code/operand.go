package code

import (
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// operand reads a value with the members, calls and indexes that follow it.
func (r *reader) operand() value {
	for r.accept("await") || r.accept("new") {
	}
	if r.peek(0).Is("!") && r.enter() {
		defer r.leave()
		r.at++
		return negated(r.operand())
	}
	token := r.peek(0)
	var v value
	switch {
	case token.Kind == scan.End:
		return v
	case token.Kind == scan.String || token.Is(scan.TemplateOpen):
		v = r.stringLiteral()
	case token.Opens():
		v = r.bracketed()
		if token.Is("(") && len(v.items) == 1 && v.items[0].key == "" {
			v = v.items[0].value
		}
	case token.Is("&") && r.language == Ruby && r.peek(1).Is(":") && r.peek(2).Kind == scan.Name:
		// &:name calls that method on each item.
		r.at += 3
		each := value{path: hole}
		return r.call(call{callee: r.member(each, r.tokens[r.at-1].Text), receiver: each, open: r.at - 1, bare: true})
	case token.Is(":") && r.language == Ruby && r.peek(1).Kind == scan.Name:
		r.at += 2
		r.mention(r.tokens[r.at-1].Text)
		return textOf(r.tokens[r.at-1].Text)
	case token.Kind == scan.Number:
		r.at++
		v = textOf(token.Text)
	case token.Kind != scan.Name || keywords.Has(token.Text):
		r.at++
		return v
	default:
		r.at++
		v = r.lookup(token.Text)
		r.mention(token.Text)
		r.mention(v.name())
		v = r.linked(v)
	}
	return r.postfix(v)
}

// stringLiteral reads a string, and in Python those that stand beside it.
func (r *reader) stringLiteral() value {
	var text strings.Builder
	for {
		if token := r.peek(0); token.Kind == scan.String {
			text.WriteString(r.charged(token.Text))
			r.at++
		} else {
			text.WriteString(r.bracketed().at(0).String())
		}
		next := r.peek(0)
		if r.language != Python || next.Kind != scan.String && !next.Is(scan.TemplateOpen) ||
			next.StartsLine && r.end == len(r.tokens) {
			return textOf(text.String())
		}
	}
}

func (r *reader) postfix(v value) value {
	for receiver := (value{}); r.spend(1); {
		last := r.tokens.At(r.at - 1)
		if last.Kind == scan.Name {
			r.skipTypeArguments()
		}
		next := r.peek(0)
		follows := last.Kind == scan.Name && !next.StartsLine
		switch {
		case next.Is("(") && r.skipUnchosen(v, last.Text):
		case next.Is("(") && !next.StartsLine:
			open := r.at
			v, receiver = r.call(call{callee: v, receiver: receiver, open: open, arguments: r.argumentsOf(v)}), value{}
		case follows && r.startsBareArguments(v):
			return r.call(call{callee: v, receiver: receiver, open: r.at - 1, arguments: r.bareArguments()})
		case r.language == Ruby && last.Kind == scan.Name && !next.Is("=") && (receiver.exists() || r.isBareCall(v)):
			// Ruby calls a method with no parentheses. A constant after :: is none.
			if !isClassName(last.Text) {
				v = r.call(call{callee: v, receiver: receiver, open: r.at - 1, bare: true})
			}
			if !next.Is(".") && !next.Is("[") {
				return v
			}
			fallthrough
		case next.Is(".") || next.Is("[") && !next.StartsLine:
			receiver, v = v, r.selector(v)
			if next.Is("[") {
				receiver = value{}
			} else if !receiver.exists() {
				receiver.path = hole
			}
		case next.Is("!") && r.language == JavaScript && !next.StartsLine:
			r.at++
		default:
			return v
		}
	}
	return v
}

// argumentsOf reads the arguments of a call. A callback that a client is given gets that client or its records, as a transaction's does.
func (r *reader) argumentsOf(callee value) value {
	t, at := r.tokens, r.at+1
	defer func(outer bool) { r.isDeclaring = outer }(r.isDeclaring)
	r.isDeclaring = r.declaresOption(callee)
	if t.At(at).Is("async") {
		at++
	}
	isCallback := t.At(t.Skip(at)).Is("=>")
	if t.At(at).Is("(") {
		at++
	}
	isClient := callee.family >= sqlDriver && callee.family < foreign && callee.name() != "catch" ||
		callee.family == foreign && strings.Contains(strings.ToLower(callee.name()), "transaction")
	if name := t.At(at); isClient && isCallback && name.Kind == scan.Name && r.language == JavaScript {
		outer := r.values[name.Text]
		defer func() { r.values[name.Text] = outer }()
		r.values[name.Text] = value{path: callee.path, family: callee.family}
	}
	return r.bracketed()
}

// skipTypeArguments passes over TypeScript's <Row> in query<Row>(...) and sql<Row[]>`...`, which a comparison is told from by what follows.
func (r *reader) skipTypeArguments() {
	if r.language != JavaScript || !r.peek(0).Is("<") {
		return
	}
	const maxTypeTokens = 32
	depth, t := 0, r.tokens
	for i, n := r.at, 0; i < r.end && n < maxTypeTokens && !t[i].Is(";") && !t[i].Is("&&") && !t[i].Is("||"); i, n = t.Skip(i), n+1 {
		if t[i].Is("<") {
			depth++
		} else if t[i].Is(">") {
			depth--
		}
		if depth == 0 {
			if after := t.At(i + 1); after.Is("(") || after.Is(scan.TemplateOpen) || after.Kind == scan.String {
				r.at = i + 1
			}
			return
		}
	}
}

func (r *reader) isBareCall(v value) bool {
	return r.functions[v.path] != nil || r.inApplication && v.family == unresolved && v.path != "" &&
		!strings.Contains(v.path, ".") &&
		!r.peek(0).Is("|") && !r.peek(0).Is(",") && !r.peek(0).Is(":") && !r.peek(0).Is(".") && !r.isLocal(v.path)
}

func (r *reader) isLocal(name string) bool {
	_, bound := r.values[name]
	return bound || lexicon.Set("nil true false self it _1").Has(name)
}

// selector reads .name or [index].
func (r *reader) selector(v value) value {
	if r.accept(".") {
		name := r.peek(0)
		if name.Kind != scan.Name {
			return v
		}
		r.at++
		r.mention(name.Text)
		return r.linked(r.member(v, name.Text))
	}
	isSlice := r.peek(1).Kind == scan.Number && r.peek(2).Is(":") && r.peek(3).Is("]")
	if n, err := strconv.Atoi(r.peek(1).Text); err == nil && v.isGiven && v.items != nil && (isSlice || r.peek(2).Is("]")) {
		if r.at = r.tokens.Skip(r.at); isSlice {
			v.items = v.items[min(max(n, 0), len(v.items)):]
			return v
		}
		return r.argumentAt(v, n)
	}
	index := r.bracketed().at(0)
	if index.isGiven && index.isText {
		index.text = index.given
	}
	if v.items != nil && index.isText && len(index.text) == 1 {
		return v.at(int(index.text[0] - '0'))
	}
	if !index.isText && v.items == nil {
		return value{family: v.family, path: v.path}
	}
	return r.member(v, index.String())
}

// startsBareArguments reports whether arguments follow with no parentheses: in Ruby, a tagged template, or PHP's echo.
func (r *reader) startsBareArguments(callee value) bool {
	next := r.peek(0)
	if next.Kind == scan.String || next.Is(scan.TemplateOpen) {
		return r.language != Python
	}
	return (r.language == Ruby || r.language == PHP &&
		lexicon.Set("echo print require require_once include include_once").Has(callee.path)) &&
		(next.Kind == scan.Name && !keywords.Has(next.Text) || next.Kind == scan.Number || next.Is("*") && r.peek(1).Is("["))
}

func (r *reader) bareArguments() value {
	arguments := value{family: offline}
	for more := true; more; more = r.language != JavaScript && r.accept(",") {
		arguments.items = r.appendItem(arguments.items)
	}
	return arguments
}

// bracketed reads what stands in the brackets that open here as a list of items, which also serves for a block of statements.
func (r *reader) bracketed() value {
	open := r.at
	v := value{family: offline, items: []item{}}
	r.within(open+1, r.tokens[open].Match, func() {
		for r.at < r.end && r.spend(1) {
			v.items = r.appendItem(v.items)
			// What follows in the same item, such as a comparison or the rest of a comprehension, makes its value unknown.
			for last := len(v.items) - 1; r.at < r.end && !r.accept(","); {
				r.expression()
				if last >= 0 && !r.tokens[open].Is("(") {
					v.items[last].value = value{}
				} else if last >= 0 {
					v.items[last].value = v.items[last].unsure()
				}
			}
		}
	})
	r.at = r.tokens.Skip(open)
	return v
}

func (r *reader) appendItem(items []item) []item {
	if r.accept("*") || r.accept("**") {
		if spread := r.expression().items; spread != nil && r.spend(len(spread)) {
			return append(items, spread...)
		}
		return append(items, item{})
	}
	if r.language == Ruby && r.peek(0).Is(":") && r.peek(2).Is("=>") {
		r.at++
	}
	key, separator := r.peek(0), r.peek(1)
	keyed := separator.Is(":") && !r.peek(3).Is("=") || separator.Is("=") && r.language == Python ||
		separator.Is("=>") && r.language != JavaScript
	if keyed && key.Is("default") && !r.tokens.At(r.tokens.At(r.end).Match-1).Is(")") { // and no label of a switch statement
		r.at += 2
		v := r.expression()
		if !r.isDeclaring {
			r.keep(v)
		}
		return append(items, item{key.Text, v})
	}
	if keyed && (key.Kind == scan.Name && !keywords.Has(key.Text) || key.Kind == scan.String) {
		r.at += 2
		return append(items, item{key.Text, r.expression()})
	}
	if r.language == JavaScript && key.Kind == scan.Name && r.opensObject() && (separator.Is(",") || separator.Kind == scan.End) {
		return append(items, item{key.Text, r.expression()})
	}
	return append(items, item{value: r.expression()})
}

func (r *reader) opensObject() bool { return r.tokens.At(r.end).Is("}") }
