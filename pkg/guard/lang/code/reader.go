package code

import (
	"slices"

	"relaybay/pkg/guard/lang/scan"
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
	// isModule says that other files call its functions, with arguments that are not seen.
	isModule bool
	// at is the next token, and end where the range being read stops.
	at, end     int
	depth, work int
	values      map[string]value
	globals     map[string]family
	functions   map[string]*function
	unread      []*function
	subcommands []string
	// keptSites are the web addresses that it has put in variables. Without a client they can only end up in its output.
	keptSites []string
	returned  value
	noted     map[string]bool
	// changedRecord says that a field of a stored record was set, so that saving overwrites.
	changedRecord bool
	usesMySQL     bool
	// sshHosts, httpBase, curl and decorated hold what an earlier call set up for a later one.
	sshHosts  []string
	httpBase  string
	curl      Request
	decorated taskSettings
}

// function is one of the program's own. Its body is read at each call, or at the end if there is none.
type function struct {
	name string
	// isHandedOn says that it may be called under another name: it is a default export, a callback, or has a decorator.
	isHandedOn bool
	// subcommand is the word by which the command line chooses it.
	subcommand string
	task       taskSettings
	// parameters is the index of the bracket that opens them.
	parameters, from, to int
	called, running      bool
}

func read(text string, language Language, inApplication bool) Program {
	r := newReader(text, language)
	r.inApplication = inApplication
	r.readAll(func(string) bool { return true })
	return r.Program
}

func newReader(text string, language Language) *reader {
	return &reader{
		tokens: scan.Text(text, language), language: language, work: baseWork + workPerByte*len(text),
		values: map[string]value{}, globals: map[string]family{}, functions: map[string]*function{}, noted: map[string]bool{},
	}
}

// readAll reads the top level, and then the wanted functions that nothing has called.
func (r *reader) readAll(isWanted func(function string) bool) {
	r.block(0, len(r.tokens))
	isChosen := func(f *function) bool { return f.subcommand != "" && slices.Contains(r.subcommands, f.subcommand) }
	if slices.ContainsFunc(r.unread, isChosen) {
		r.unread = slices.DeleteFunc(r.unread, func(f *function) bool { return f.subcommand != "" && !isChosen(f) })
		isWanted = func(string) bool { return false }
	}
	for len(r.unread) > 0 {
		f := r.unread[0]
		r.unread = r.unread[1:]
		if !f.called && (f.isHandedOn || isWanted(f.name)) {
			r.invoke(f, value{})
		}
	}
	for _, site := range r.keptSites {
		if len(r.Requests) > 0 || r.Evaluates {
			r.noteAddress(site)
		}
	}
}

func (r *reader) spend(work int) bool {
	r.work -= work
	if r.work < 0 {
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
	r.Opaque, r.Evaluates, r.Connects = true, true, true
	if r.inApplication {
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
		r.at++
		if !r.peek(0).StartsLine {
			r.returned = r.note(r.expression())
		}
		return true
	}
	return r.importStatement()
}
