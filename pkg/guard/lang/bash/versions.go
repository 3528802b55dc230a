package bash

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// The Machine keeps one text for each file. Where branches that may or may not be taken write a file, the shell keeps each text,
// and follows a command that names the file once with each.

// maxVersions bounds the texts that are kept of one file.
const maxVersions = 4

// perhaps follows a branch, which is unsure if some way through the script passes it by.
func (r *runner) perhaps(isUnsure bool, taken []*state, f frame, stmts ...*syntax.Stmt) []*state {
	if isUnsure {
		r.analysis.branches++
		f.unsureBranch = r.analysis.branches
	}
	return r.list(taken, f, stmts...)
}

// place is a file on one machine.
type place struct {
	on   Machine
	path string
}

// version is a text that a file may hold, and the unsure branch that has written it. Branches are numbered as they begin.
type version struct {
	content Stream
	branch  int
}

// noteWritten drops the texts that the same branch, or one inside it, has written before. With branch 0 that is all of them.
func (r *runner) noteWritten(file place, content Stream, branch int) {
	earlier := slices.DeleteFunc(r.analysis.versions[file], func(v version) bool { return v.branch >= branch })
	if branch == 0 {
		delete(r.analysis.versions, file)
	} else if len(earlier) < maxVersions {
		r.analysis.versions = put(r.analysis.versions, file, append(earlier, version{content, branch}))
	}
}

func (r *runner) runOnEachVersion(w *words, args []string) (states []*state) {
	if len(r.analysis.versions) == 0 {
		return r.run(w, args, true)
	}
	p := r.process(w.state, w.frame)
	at := slices.IndexFunc(args, func(arg string) bool { return len(r.analysis.versions[place{r.Machine, p.Path(arg)}]) > 1 })
	if at < 0 {
		return r.run(w, args, true)
	}
	file := place{r.Machine, p.Path(args[at])}
	versions := r.analysis.versions[file]
	delete(r.analysis.versions, file) // so that the commands inside this one see just the text in hand
	for _, v := range versions {
		r.Machine.Write(p, file.path, v.content, false)
		one := *w
		one.state = w.state.fork()
		r.changed(one.state)
		states = append(states, r.run(&one, args, true)...)
	}
	r.analysis.versions = put(r.analysis.versions, file, versions)
	return states
}
