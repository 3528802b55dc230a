package bash

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// substitute follows $(...).
func (w *words) substitute(subst *syntax.CmdSubst) string {
	f := w.frame
	f.out = &output{perBranch: true}
	if len(subst.Stmts) == 1 && subst.Stmts[0].Cmd == nil && len(subst.Stmts[0].Redirs) == 1 { // $(< file)
		return w.charged(w.input(subst.Stmts[0].Redirs[0]).Read())
	}
	var texts []string
	for _, s := range w.list([]*state{w.state.subshell()}, f, subst.Stmts...) {
		if text := Concat(s.printed...).Read(); text != "" && !slices.Contains(texts, text) && len(texts) < maxChoices {
			texts = append(texts, text)
		}
	}
	w.state.status = either
	if len(texts) == 0 {
		return ""
	}
	if len(texts) > 1 && w.before == nil {
		w.before = w.state.fork()
	}
	w.choices = max(w.choices, len(texts))
	return w.charged(texts[min(w.choice, len(texts)-1)])
}

// pipeFile follows <(...) and >(...), and gives the name under which a program finds the stream.
func (w *words) pipeFile(subst *syntax.ProcSubst) string {
	f := w.frame
	if subst.Op == syntax.CmdOut {
		f.in = &input{stream: Unseen}
	}
	w.analysis.pipes++
	name := "/dev/fd/" + strconv.Itoa(100+w.analysis.pipes)
	w.Machine.Write(w.process(w.state, f), name, w.apart(w.state, f, subst.Stmts...), false)
	return name
}
