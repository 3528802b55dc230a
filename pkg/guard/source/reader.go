package source

import (
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/scan"
	"relaybay/pkg/policy"
)

// Bounds on one program. Past any of them it is Opaque.
const (
	maxDepth = 200
	// The work allowed, in tokens visited and bytes built, is baseWork and workPerByte for each byte of the program.
	baseWork    = 1 << 20
	workPerByte = 64
	// maxUnrolled is the longest list for whose items a loop is followed one by one.
	maxUnrolled = 32
)

// reader walks the tokens of a program and evaluates what it can.
type reader struct {
	Program
	tokens   scan.Tokens
	language Language
	// inApplication says that every unknown name is a model or service of an application, and so may do anything.
	inApplication bool
	// at is the next token, and end where the range being read stops.
	at, end     int
	depth, work int
	values      map[string]value
	functions   map[string]*function
	defined     []*function
	returned    value
	noted       map[string]bool
	// changedRecord says that a field of a stored record was set, so that saving overwrites.
	changedRecord bool
	usesMySQL     bool
	// sshHost, httpBase and curl hold what an earlier call set up for a later one.
	sshHost, httpBase string
	curl              Request
}

// function is one of the program's own. Its body is read at each call, or at the end if there is none.
type function struct {
	// parameters is the index of the bracket that opens them.
	parameters, from, to int
	called, running      bool
}

func read(text string, language Language, inApplication bool) Program {
	r := &reader{tokens: scan.Text(text, language), language: language, inApplication: inApplication, work: baseWork + workPerByte*len(text),
		values: map[string]value{}, functions: map[string]*function{}, noted: map[string]bool{}}
	r.block(0, len(r.tokens))
	for i := 0; i < len(r.defined); i++ {
		if !r.defined[i].called {
			r.invoke(r.defined[i], value{})
		}
	}
	return r.Program
}

func (r *reader) spend(work int) bool {
	if r.work -= work; r.work < 0 {
		r.opaque()
	}
	return r.work >= 0
}

func (r *reader) charged(text string) string {
	if !r.spend(len(text) / 4) {
		return hole
	}
	return text
}

// enter reports whether one more level may be entered. If so, leave must follow.
func (r *reader) enter() bool {
	if r.depth >= maxDepth || !r.spend(1) {
		r.opaque()
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

func (r *reader) opaque() {
	if r.Opaque, r.Connects = true, true; r.inApplication {
		r.raise(policy.Unknown)
	}
}

func (r *reader) raise(effect policy.Effect) { r.DataEffect = max(r.DataEffect, effect) }

// once reports whether this is the first time that text is seen as what.
func (r *reader) once(what, text string) bool {
	first := !r.noted[what+text]
	r.noted[what+text] = true
	return first
}

func (r *reader) peek(n int) scan.Token {
	if r.at+n >= r.end {
		return scan.Token{}
	}
	return r.tokens.At(r.at + n)
}

func (r *reader) accept(text string) bool {
	if !r.peek(0).Is(text) {
		return false
	}
	r.at++
	return true
}

// within runs read on the tokens from..to, and then goes on where it was.
func (r *reader) within(from, to int, read func()) {
	if !r.enter() {
		return
	}
	at, end := r.at, r.end
	r.at, r.end = from, min(to, len(r.tokens))
	read()
	r.at, r.end = at, end
	r.leave()
}

func (r *reader) block(from, to int) {
	r.within(from, to, func() {
		for r.at < r.end && r.spend(1) {
			r.expression()
		}
	})
}

// keyword reads a statement that starts with one, and reports whether it did.
func (r *reader) keyword() bool {
	switch word := r.peek(0); {
	case word.Kind != scan.Name:
		return false
	case word.Is("def") || word.Is("function"):
		return r.define()
	case word.Is("for"):
		return r.loop()
	case word.Is("return"):
		if r.at++; !r.peek(0).StartsLine {
			r.returned = r.note(r.expression())
		}
		return true
	}
	return r.importStatement()
}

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
	f := &function{parameters: parameters, from: from, to: to}
	r.functions[name], r.defined, r.at = f, append(r.defined, f), to
	return true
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
			if t[i].Kind != scan.Name || name == "self" || !starred && !t[i-1].Is("(") && !t[i-1].Is(",") && name[0] != '$' {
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
	if r.values[variable] = (value{family: list.family}); list.family == offline {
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
