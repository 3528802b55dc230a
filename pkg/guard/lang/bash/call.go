package bash

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"relaybay/pkg/shellword"
)

// process gives the setting in which this shell starts a program.
func (r *runner) process(s *state, f frame) Process {
	p := r.Process
	p.Dir, p.Stdin = s.dir, f.in.stream
	if len(s.vars) > 0 {
		p.Env = &Env{parent: r.Env, vars: s.vars}
	}
	return p
}

// redirected follows a statement with its redirections in place.
func (r *runner) redirected(w *words, stmt *syntax.Stmt) []*state {
	type target struct {
		path      string
		appending bool
		content   *output
	}
	var targets []target
	for _, redirect := range stmt.Redirs {
		ordinary := redirect.N == nil || redirect.N.Value == "0" || redirect.N.Value == "1"
		switch redirect.Op {
		case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			if stream := w.input(redirect); ordinary {
				w.frame.in = &input{stream: stream}
			}
		case syntax.DplIn:
		case syntax.DplOut:
			if ordinary && w.literal(redirect.Word) == "2" {
				w.frame.out = &output{}
				targets = append(targets, target{Terminal, true, w.frame.out})
			}
		default:
			t := target{w.path(redirect.Word), redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll, &output{}}
			if t.path == "/dev/stderr" {
				t.path = Terminal
			}
			if ordinary && t.path != "/dev/stdout" {
				w.frame.out = t.content
			}
			targets = append(targets, t)
		}
	}
	p := r.process(w.state, w.frame)
	states := []*state{w.state}
	if stmt.Cmd != nil {
		states = r.command(w, stmt.Cmd)
	}
	for _, t := range targets {
		if t.path != "/dev/null" && t.path != "/dev/stdout" {
			content := Concat(t.content.parts...)
			r.Machine.Write(p, t.path, content, t.appending)
			if t.appending {
				delete(r.analysis.versions, place{r.Machine, t.path})
			} else {
				r.noteWritten(place{r.Machine, t.path}, content, w.frame.unsureBranch)
			}
		}
	}
	return states
}

func (w *words) input(redirect *syntax.Redirect) Stream {
	switch redirect.Op {
	case syntax.WordHdoc:
		return Text(w.literal(redirect.Word) + "\n")
	case syntax.RdrIn:
		path := w.path(redirect.Word)
		if path == "/dev/null" {
			return Text("")
		}
		if stream := w.Machine.Open(path); stream != nil {
			return stream
		}
		return w.Machine.Unread(w.process(w.state, w.frame), path)
	}
	if redirect.Hdoc == nil {
		return Text("")
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return Text(redirect.Hdoc.Lit()) // a quoted delimiter turns expansion off
	}
	return Text(w.heredoc(redirect.Hdoc))
}

func (r *runner) call(w *words, call *syntax.CallExpr) []*state {
	s := w.state
	args := w.withUnseenDefaults(w.fields(call.Args...))
	r.trace(w, args...)
	if len(args) == 0 {
		s.status = succeeded
		for _, assign := range call.Assigns {
			value := w.assigned(assign)
			r.trace(w, value.Str)
			r.assign(s, assign.Name.Value, value, w.origin())
		}
		return []*state{s}
	}
	w.source, w.offset = w.frame.source(call.Pos(), call.End()), call.Pos().Offset()
	if len(call.Assigns) == 0 {
		return r.runOnEachVersion(w, args)
	}
	// A prefix lasts for one command, just as a local lasts for one function.
	return r.scoped(s, func() []*state {
		for _, assign := range call.Assigns {
			value := w.assigned(assign)
			r.trace(w, value.Str)
			value.Exported = true
			r.makeLocal(s, assign.Name.Value)
			r.assign(s, assign.Name.Value, value, w.origin())
		}
		return r.runOnEachVersion(w, args)
	})
}

func (r *runner) run(w *words, args []string, functions bool) []*state {
	s, f := w.state, w.frame
	if fn, defined := r.funcs[args[0]]; defined && functions {
		f.text = fn.text
		return r.nested(s, f, args, func() []*state {
			return r.scoped(s, func() []*state {
				return r.withArgs(s, args[1:], func() []*state { return resume(r.stmt(s, f, fn.body), returning) })
			})
		})
	}
	if alias, defined := r.aliases[args[0]]; defined && functions && !slices.Contains(r.calling, args[0]) {
		return r.nested(s, f, args[:1], func() []*state { return r.script(alias+" "+Join(args[1:]), s, f) })
	}
	if states := r.builtin(w, args); states != nil {
		return states
	}
	r.print(s, f, r.external(w, args))
	s.status = either
	if args[0] == "echo" || args[0] == "printf" {
		s.status = succeeded
	}
	return []*state{s}
}

func (r *runner) external(w *words, args []string) Stream {
	p := r.process(w.state, w.frame)
	p.Source, p.Offset, p.Expanded, p.MetUnset = w.source, w.offset, w.read, w.metUnset
	return r.Machine.Run(&Command{Process: p, Args: args, Gaps: w.gapsIn(args)})
}

// nested follows a function, an eval or a sourced file. One that is already under way
// with the same arguments would show nothing new.
func (r *runner) nested(s *state, f frame, args []string, follow func() []*state) []*state {
	key := strings.Join(args, "\x00")
	if slices.Contains(r.calling, key) {
		return []*state{s}
	}
	defer func(depth int) { r.depth = depth }(r.depth)
	if !r.enter(f.text) {
		return []*state{s}
	}
	r.calling = append(r.calling, key)
	defer func() { r.calling = r.calling[:len(r.calling)-1] }()
	return follow()
}

func (r *runner) withArgs(s *state, args []string, follow func() []*state) []*state {
	outer := s.args
	s.args = append(outer[:1:1], args...)
	states := follow()
	for _, s := range states {
		s.args = outer
	}
	return states
}

// scoped undoes the variables that follow makes local.
func (r *runner) scoped(s *state, follow func() []*state) []*state {
	outer := len(s.locals)
	states := follow()
	for _, s := range states {
		for _, l := range slices.Backward(s.locals[outer:]) {
			if l.had {
				r.ownVars(s)[l.name] = l.before
			} else {
				delete(r.ownVars(s), l.name)
			}
		}
		s.locals = s.locals[:outer:outer]
	}
	return states
}

func (r *runner) makeLocal(s *state, name string) {
	before, had := s.vars[name]
	s.locals = append(slices.Clip(s.locals), local{name, before, had})
}

// Join writes arguments so that a shell reads them back unchanged.
func Join(args []string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = shellword.SingleQuoted(arg)
	}
	return strings.Join(quoted, " ")
}
