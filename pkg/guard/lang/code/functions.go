package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// maxReturnType is the most tokens that may stand between a function's parameters and its body.
const maxReturnType = 64

// afterReturnType gives the arrow that follows TypeScript's `: Type` at a token, or else that token.
func (r *reader) afterReturnType(from int) int {
	t := r.tokens
	for i := from; t.At(from).Is(":") && i < min(r.end, from+maxReturnType) && !t[i].Is(";"); i = t.Skip(i) {
		if t[i].Is("=>") {
			return i
		}
	}
	return from
}

// defineMethod notes a method of a JavaScript class that has no base. Any other may be called by a library, and is read where it stands.
func (r *reader) defineMethod() bool {
	t, name := r.tokens, r.peek(0).Text
	if r.language != JavaScript || !r.peek(1).Is("(") || !t.At(r.end).Is("}") || !t.At(t[r.end].Match-2).Is("class") || name == "constructor" {
		return false
	}
	if before := t.At(r.at - 1); before.Is(")") || before.Is("=") || before.Is("@") || !t.At(t.Skip(r.at+1)).Is("{") && !t.At(t.Skip(r.at+1)).Is(":") {
		return false
	}
	shadowed := r.functions[name]
	if !r.defineAs(name, r.at+1) {
		return false
	}
	r.functions["self."+name], r.functions[name] = r.functions[name], shadowed
	return true
}

// body gives the range of the block whose head starts at the token head and goes on at from: in braces, or else indented.
func (r *reader) body(head, from int) (start, end int, found bool) {
	t := r.tokens
	if r.language == JavaScript || r.language == PHP {
		for i := from; i < min(r.end, from+maxReturnType) && !t[i].Is(";") && (i == from || t[from].Is(":")); i = t.Skip(i) {
			if t[i].Is("{") && (i == from || !lexicon.In("< : | & ,", t[i-1].Text)) {
				return i + 1, t[i].Match, true
			}
		}
		return 0, 0, false
	}
	for end = from; end < r.end && (!t[end].StartsLine || t[end].Indent > t[head].Indent) && r.spend(1); {
		end = t.Skip(end)
	}
	return from, min(end, r.end), true
}

// define notes `def name(...)` or `function name(...)`, and skips its body.
func (r *reader) define() bool {
	name := r.at + 1
	if r.peek(2).Is(".") {
		name += 2
	}
	return r.tokens.At(name).Kind == scan.Name && r.defineAs(r.tokens[name].Text, name+1)
}

func (r *reader) defineAs(name string, parameters int) bool {
	after := parameters
	if r.tokens.At(after).Is("(") {
		after = r.tokens.Skip(after)
	}
	if arrow := r.afterReturnType(after); r.tokens.At(arrow).Is("=>") && r.tokens.At(parameters-1).Text != name {
		after = arrow + 1
	}
	from, to, found := r.body(r.at, after)
	if !found || to <= r.at {
		return false
	}
	f := &function{name: name, parameters: parameters, from: from, to: to, task: r.decorated}
	decorator, isDefault := r.decorator(r.at), r.peek(-1).Is("default") || r.peek(-2).Is("default")
	f.isHandedOn = decorator >= 0 || isDefault || lexicon.In("module __init__ __construct initialize", name)
	f.subcommand = r.subcommand(decorator, name)
	if r.once("function", name) {
		r.defined = append(r.defined, name)
	}
	r.decorated = taskSettings{}
	r.functions[name], r.unread, r.at = f, append(r.unread, f), to
	return true
}

// decorator gives the index of the @ of the first decorator above the definition at a token, or -1.
func (r *reader) decorator(at int) int {
	t, first := r.tokens, -1
	for at--; at >= 0 && r.language == Python && r.spend(1); at-- {
		if t[at].Closes() {
			at = t[at].Match
		}
		if t[at].StartsLine && t[at].Is("@") {
			first = at
		} else if t[at].StartsLine && !t[at].Is("async") {
			break
		}
	}
	return first
}

// subcommand gives the name that @app.command(...) at a token gives to a function, or "" for any other decorator.
func (r *reader) subcommand(at int, function string) string {
	t := r.tokens
	switch {
	case at < 0 || !t.At(at+3).Is("command"):
		return ""
	case t.At(at+5).Kind == scan.String:
		return t[at+5].Text
	case t.At(at + 5).Is("name"):
		return t.At(at + 7).Text
	}
	return strings.ReplaceAll(function, "_", "-")
}

// invoke reads the body of f with its parameters bound, and gives what it returns.
func (r *reader) invoke(f *function, arguments value) value {
	if f.running {
		return value{}
	}
	returned, returns := r.returned, r.returns
	f.called, f.running, r.returned, r.returns = true, true, value{}, 0
	defer func() { f.running, r.returned, r.returns = false, returned, returns }()
	if t := r.tokens; t.At(f.parameters).Is("(") {
		position := 0
		for i := f.parameters + 1; i < t[f.parameters].Match && r.spend(1+len(arguments.items)); i = t.Skip(i) {
			name := t[i].Text
			if t[i].Is("{") && (t[i-1].Is("(") || t[i-1].Is(",")) {
				r.destructure(i, arguments.at(position))
				position++
			}
			starred := t[i-1].Is("*") || t[i-1].Is("**")
			if t[i].Kind != scan.Name || name == "self" ||
				!starred && !t[i-1].Is("(") && !t[i-1].Is(",") && !strings.HasPrefix(name, "$") {
				continue
			}
			argument := firstOf(arguments.field(lexicon.Set(name)), arguments.at(position))
			if parsed, isParsed := r.decoratedOption(f, name, arguments); isParsed {
				argument = parsed
			} else if starred {
				argument = value{items: arguments.items[min(position, len(arguments.items)):], family: offline}
			} else if isOmitted := !argument.exists() && arguments.omits(name, position); !argument.exists() && t.At(i+1).Is("=") {
				r.within(i+2, t[f.parameters].Match, func() { argument = r.note(r.expression()) })
				if text, isLiteral := argument.literal(); isOmitted && isLiteral {
					argument = givenText(text)
				} else if isOmitted {
					argument = asTruth(argument)
				}
			} else if isOmitted && r.language == JavaScript && !r.hasTypedDefault(i) {
				argument = givenTruth(false)
			} else {
				argument = asTruth(argument)
			}
			outer := r.values[name]
			defer func() { r.values[name] = outer }()
			r.values[name], r.boundAt[name] = argument, r.undecided
			position++
		}
	}
	skips := r.skips
	r.block(f.from, f.to)
	f.isReadWhole = f.isReadWhole || r.skips == skips || arguments.items == nil
	return r.returned
}

// giveBack notes what a function returns. Of several values, any may be the one.
func (r *reader) giveBack(v value) {
	if r.returns++; r.returns > 1 {
		if v = v.unsure(); leadApart(r.returned, v) || !r.returned.exists() && leadsSomewhere(v) || r.returned.at(0).text != v.at(0).text {
			v = value{}
		}
	}
	r.returned = v
}

// decoratedOption gives the option that Click hands to a command as a parameter.
func (r *reader) decoratedOption(f *function, parameter string, arguments value) (value, bool) {
	if !f.isHandedOn || len(arguments.items) > 0 || r.language != Python {
		return value{}, false
	}
	return r.optionValue(parameter)
}

// hasTypedDefault reports whether the parameter at a token has a type, and after it a default.
func (r *reader) hasTypedDefault(at int) bool {
	for t := r.tokens; at < len(t) && !t[at].Is(",") && !t[at].Closes() && r.spend(1); at = t.Skip(at) {
		if t[at].Is("=") {
			return true
		}
	}
	return false
}

// loop follows `for x in list:` and `for (const x of list) {` once for each item of a short list, and otherwise once.
func (r *reader) loop() bool {
	head, name := r.at, r.at+1
	if r.peek(1).Is("(") {
		name += 2
	}
	if r.pairLoop(name) {
		return true
	}
	if word := r.tokens.At(name + 1); !word.Is("in") && !word.Is("of") || name+2 >= r.end {
		return false
	}
	r.at = name + 2
	list := r.note(r.expression())
	variable := r.tokens[name].Text
	r.values[variable] = value{family: list.family, path: list.path}
	if list.family == offline {
		r.values[variable] = value{}
	}
	if len(list.items) == 0 || len(list.items) > maxUnrolled || list.items[0].key != "" || !r.accept(":") && !r.accept(")") {
		return true
	}
	if from, to, found := r.body(head, r.at); found {
		for _, one := range list.items {
			r.values[variable] = one.value
			r.block(from, to)
		}
		r.at = max(r.at, to)
	}
	return true
}

// pairLoop follows `for k, v in pairs.items():` and `for (const [k, v] of Object.entries(pairs))` for each pair of a short mapping.
func (r *reader) pairLoop(at int) bool {
	t, head := r.tokens, r.at
	mapping, end := at+4, at+8
	switch {
	case t.At(at+1).Is(",") && t.At(at+6).Is("items") && t.At(at+9).Is(":"):
		end++
	case t.At(at).Is("[") && t.At(at+8).Is("entries") && t.At(at+12).Is(")"):
		mapping, end, at = at+10, at+12, at+1
	default:
		return false
	}
	pairs := r.values[t[mapping].Text].items
	from, to, found := r.body(head, end+1)
	if !found || len(pairs) == 0 || len(pairs) > maxUnrolled || slices.ContainsFunc(pairs, func(pair item) bool { return pair.key == "" }) {
		return false
	}
	for _, pair := range pairs {
		r.values[t[at].Text], r.values[t[at+2].Text] = textOf(pair.key), pair.value
		r.block(from, to)
	}
	r.at = max(end, to)
	return true
}
