package bash

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// runner is one shell process.
type runner struct {
	Process
	funcs    map[string]function
	aliases  map[string]string
	calling  []string // the functions and aliases under way, with their arguments
	traps    []string
	versions int
	traces   bool // set -x is on
}

type function struct {
	body *syntax.Stmt
	text string
}

// frame is what a statement gets from the ones around it.
type frame struct {
	in     *input
	out    *output
	text   string // the script that the statement is part of
	origin Origin // that script, as the place where a variable was set
	// unsureBranch numbers the innermost branch around the statement that some way through the script passes by, or is 0.
	unsureBranch int
}

func (f frame) source(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(f.text))
	return f.text[min(int(from.Offset()), end):end]
}

func (r *runner) script(text string, s *state, f frame) []*state {
	f.text = text
	states := []*state{s}
	rejected, cause := r.parseOnce(text, func(stmt *syntax.Stmt) {
		if r.depth == 1 {
			r.analysis.steps = max(r.analysis.steps, spareSteps)
		}
		states = r.joinAlike(r.surviving(states, f, stmt))
	})
	if cause != "" {
		r.Machine.Lost(r.process(s, f), rejected, cause)
	}
	return states
}

// Crashed is the cause given to Machine.Lost after a fault in the analysis itself.
const Crashed = "the analysis failed on it"

// surviving follows a statement so that a crash on it does not hide the ones after it.
func (r *runner) surviving(states []*state, f frame, stmt *syntax.Stmt) (after []*state) {
	defer func() {
		if recover() != nil {
			r.Machine.Lost(r.Process, f.text, Crashed)
			after = states
		}
	}()
	return r.list(states, f, stmt)
}

func (r *runner) list(states []*state, f frame, stmts ...*syntax.Stmt) []*state {
	for _, stmt := range stmts {
		states = r.each(states, func(s *state) []*state { return r.stmt(s, f, stmt) })
	}
	return states
}

func (r *runner) stmt(s *state, f frame, stmt *syntax.Stmt) []*state {
	r.analysis.steps--
	if r.analysis.steps < 0 {
		r.Machine.Lost(r.process(s, f), f.text, tooLong)
		s.status = either
		return []*state{s}
	}
	if stmt.Background { // its folder and variables are its own
		foreground := *stmt
		foreground.Background = false
		r.print(s, f, r.apart(s, f, &foreground))
		s.status = succeeded
		return []*state{s}
	}
	// A substitution that can give several texts has the statement followed once for each.
	w := &words{runner: r, state: s, frame: f}
	states := r.redirected(w, stmt)
	for choice := 1; choice < w.choices; choice++ {
		states = append(states, r.redirected(&words{runner: r, state: w.before.fork(), frame: f, choice: choice}, stmt)...)
	}
	if stmt.Negated {
		for _, s := range states {
			s.status = s.status.not()
		}
	}
	return states
}

func (r *runner) command(w *words, cmd syntax.Command) []*state {
	s, f := w.state, w.frame
	here := []*state{s}
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return r.call(w, cmd)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return r.pipeline(s, f, cmd)
		}
		return r.andOr(here, f, cmd)
	case *syntax.Block:
		return r.list(here, f, cmd.Stmts...)
	case *syntax.Subshell:
		r.print(s, f, r.apart(s, f, cmd.Stmts...))
		s.status = either
	case *syntax.IfClause:
		return r.ifClause(here, f, cmd)
	case *syntax.CaseClause:
		return r.caseClause(w, cmd)
	case *syntax.ForClause:
		return r.forClause(w, cmd)
	case *syntax.WhileClause:
		return r.whileClause(here, f, cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			r.funcs = put(r.funcs, cmd.Name.Value, function{cmd.Body, f.text})
		}
	case *syntax.DeclClause:
		r.declare(w, cmd)
	case *syntax.TestClause:
		s.status = w.test(cmd.X, 0)
		s.guessed = w.sawAbsent
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return r.stmt(s, f, cmd.Stmt)
		}
	case *syntax.CoprocClause:
		r.apart(s, f, cmd.Stmt)
	case *syntax.LetClause:
		w.let(cmd)
		s.status = either
	case *syntax.ArithmCmd:
		s.status = w.arithmetic(cmd)
	default:
		s.status = either
	}
	return here
}

func put[K comparable, V any](into map[K]V, key K, value V) map[K]V {
	if into == nil {
		into = map[K]V{}
	}
	into[key] = value
	return into
}

// apart follows statements in a subshell and gives what they print.
func (r *runner) apart(s *state, f frame, stmts ...*syntax.Stmt) Stream {
	f.out = &output{}
	r.list([]*state{s.subshell()}, f, stmts...)
	return Concat(f.out.parts...)
}

func (r *runner) print(s *state, f frame, stream Stream) {
	switch {
	case stream == nil:
	case f.out.perBranch:
		s.printed = append(slices.Clip(s.printed), stream)
		r.changed(s)
	default:
		f.out.parts = append(f.out.parts, stream)
	}
}

// chain unrolls `a && b || c` or `a | b | c` with a loop, since the parser builds a tree as deep as the chain is long.
func chain(cmd *syntax.BinaryCmd) (first *syntax.Stmt, links []*syntax.BinaryCmd) {
	piped := func(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }
	for {
		links = append(links, cmd)
		left, chained := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !chained || piped(left) != piped(cmd) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(links)
			return cmd.X, links
		}
		cmd = left
	}
}

func (r *runner) pipeline(s *state, f frame, cmd *syntax.BinaryCmd) []*state {
	first, links := chain(cmd)
	stream := r.apart(s, f, first)
	for i, link := range links {
		if i >= maxRounds { // each stage reads the one before it by recursion
			stream = Unseen
		}
		f.in = &input{stream: stream}
		stream = r.apart(s, f, link.Y)
	}
	r.print(s, f, stream)
	s.status = either
	return []*state{s}
}

func (r *runner) andOr(states []*state, f frame, cmd *syntax.BinaryCmd) []*state {
	first, links := chain(cmd)
	states = r.list(states, f, first)
	for _, link := range links {
		yes, no := split(states)
		if link.Op == syntax.AndStmt {
			yes = r.perhaps(len(no) > 0, yes, f, link.Y)
		} else {
			no = r.perhaps(len(yes) > 0, no, f, link.Y)
		}
		states = join(append(yes, no...))
	}
	return states
}

func (r *runner) ifClause(states []*state, f frame, clause *syntax.IfClause) []*state {
	var done []*state
	for ; clause != nil && len(states) > 0; clause = clause.Else {
		taken := states
		states = nil
		if len(clause.Cond) > 0 {
			taken, states = split(r.list(taken, f, clause.Cond...))
		}
		done = append(done, r.perhaps(len(states)+len(done) > 0, taken, f, clause.Then...)...)
	}
	for _, s := range states {
		s.status = succeeded
	}
	return append(done, states...)
}

func (r *runner) caseClause(w *words, clause *syntax.CaseClause) []*state {
	subject := w.literal(clause.Word)
	var done, falling []*state
	waiting := []*state{w.state}
	for _, item := range clause.Items {
		w.state.status = failed
		for _, pattern := range item.Patterns {
			if w.state.status != succeeded && len(waiting) > 0 {
				w.state.status = w.matches(subject, pattern).or(w.state.status)
			}
		}
		var taken []*state
		taken, waiting = split(waiting)
		taken = r.perhaps(len(waiting)+len(done) > 0, append(taken, falling...), w.frame, item.Stmts...)
		falling = nil
		if item.Op == syntax.Break {
			done = append(done, taken...)
		} else {
			falling = taken
		}
		if len(waiting) == 0 && len(falling) == 0 {
			break
		}
		if len(waiting) > 0 {
			w.state = waiting[0]
		}
	}
	return slices.Concat(done, falling, waiting)
}
