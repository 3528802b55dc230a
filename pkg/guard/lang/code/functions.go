package code

import (
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// body gives the range of the block whose head starts at the token head and goes on at from: in braces, or else indented.
func (r *reader) body(head, from int) (start, end int, found bool) {
	t := r.tokens
	if r.language == JavaScript || r.language == PHP {
		const maxReturnType = 16
		for i := from; i < min(r.end, from+maxReturnType) && !t[i].Is(";") && (i == from || t[from].Is(":")); i++ {
			if t[i].Is("{") {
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
	if r.tokens.At(after).Is("=>") {
		after++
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
	f.called, f.running, r.returned = true, true, value{}
	defer func() { f.running = false }()
	if t := r.tokens; t.At(f.parameters).Is("(") {
		position := 0
		for i := f.parameters + 1; i < t[f.parameters].Match && r.spend(1+len(arguments.items)); i = t.Skip(i) {
			name := t[i].Text
			starred := t[i-1].Is("*") || t[i-1].Is("**")
			if t[i].Kind != scan.Name || name == "self" ||
				!starred && !t[i-1].Is("(") && !t[i-1].Is(",") && !strings.HasPrefix(name, "$") {
				continue
			}
			argument := firstOf(arguments.field(lexicon.Set(name)), arguments.at(position))
			if starred {
				argument = value{items: arguments.items[min(position, len(arguments.items)):], family: offline}
			} else if !argument.exists() && t.At(i+1).Is("=") {
				r.within(i+2, t[f.parameters].Match, func() { argument = r.note(r.expression()) })
			}
			outer := r.values[name]
			defer func() { r.values[name] = outer }()
			r.values[name] = argument
			position++
		}
	}
	r.block(f.from, f.to)
	return r.returned
}

// loop follows `for x in list:` and `for (const x of list) {` once for each item of a short list, and otherwise once.
func (r *reader) loop() bool {
	head, name := r.at, r.at+1
	if r.peek(1).Is("(") {
		name += 2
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
