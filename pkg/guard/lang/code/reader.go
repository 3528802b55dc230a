package code

import (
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
	*linker
	file     File
	tokens   scan.Tokens
	language Language
	// inApplication says that every unknown name is a model or service of an application, and so may do anything.
	inApplication bool
	// isModule says that other files call its functions, with arguments that are not seen.
	isModule bool
	// isUsedWhole says that the module itself is handed on, so that any of its functions may be called.
	isUsedWhole bool
	isRead      bool
	// exports are the values that its top level has left, and names says how often each stands in it.
	exports map[string]value
	names   map[string]int
	spelled map[string]bool
	// at is the next token, and end where the range being read stops.
	at, end   int
	values    map[string]value
	globals   map[string]family
	functions map[string]*function
	unread    []*function
	// subcommands are those that it declares to a parser of arguments.
	subcommands []string
	// options are those that it declares, by their folded names, and positionals the names of those without a flag.
	options     map[string]option
	positionals []string
	// assignedMembers are the names that stand as x.name on the left of an assignment.
	assignedMembers map[string]bool
	// isDeclaring says that the arguments being read declare an option.
	isDeclaring bool
	// uses says how often each environment variable has been named.
	uses           map[string]int
	hasImportedOwn bool
	// bound lists the names that have been given an address, with each address that they have had.
	bound []item
	// boundAt says how many undecided branches lay around each variable's last assignment.
	boundAt map[string]int
	// returns counts the return statements met in the present call.
	returns  int
	returned value
	noted    map[string]bool
	// isKeeping says that the value being noted is only put in a variable.
	isKeeping bool
	// changedRecord says that a field of a stored record was set, so that saving overwrites.
	changedRecord bool
	usesMySQL     bool
	// httpBase, curl and decorated hold what an earlier call set up for a later one.
	httpBase  string
	curl      Request
	decorated taskSettings
	// rakeTasks are those found so far, and namespace the one being read while isFindingTasks.
	rakeTasks      []*rakeTask
	namespace      string
	isFindingTasks bool
	// isFirstTask says that no task has run before this one, and hasAborted that Fabric refuses to go on.
	isFirstTask, hasAborted bool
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
	// isReadWhole says that no caller's arguments have kept a part of it from being read.
	isReadWhole bool
}

func read(text string, language Language, inApplication bool) Program {
	r := newReader(text, language)
	r.inApplication = inApplication
	r.readAll()
	return r.Program
}

func newReader(text string, language Language) *reader {
	shared := &linker{work: baseWork + workPerByte*len(text), mentioned: map[string]bool{}}
	r := shared.readerOf(File{Text: text}, language)
	r.tokens = scan.Text(text, language)
	return r
}

func (l *linker) readerOf(file File, language Language) *reader {
	return &reader{
		linker: l, file: file, language: language,
		values: map[string]value{}, globals: map[string]family{}, functions: map[string]*function{}, noted: map[string]bool{},
		uses: map[string]int{}, boundAt: map[string]int{},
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
	case r.rakeDeclaration():
		return true
	case word.Is("def") || word.Is("function"):
		return r.define()
	case word.Is("if") || word.Is("unless") && r.language == Ruby:
		return r.ifStatement()
	case r.language == Ruby && word.StartsLine && r.knowsArgs && r.modifiedStatement():
		return true
	case word.Is("switch"):
		return r.switchStatement()
	case word.Is("for"):
		return r.loop()
	case word.Is("return"):
		r.at++
		if !r.peek(0).StartsLine {
			r.giveBack(r.keep(r.tuple()))
		}
		return true
	}
	return r.skipDeclaration() || r.defineMethod() || r.importStatement() || r.unpack()
}
