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
	f.isUnsure = f.isUnsure || isUnsure
	return r.list(taken, f, stmts...)
}

// place is a file on one machine.
type place struct {
	on   Machine
	path string
}

func (r *runner) noteWritten(file place, content Stream, isOneVersion bool) {
	earlier := r.analysis.versions[file]
	if !isOneVersion {
		delete(r.analysis.versions, file)
	} else if len(earlier) < maxVersions {
		r.analysis.versions = put(r.analysis.versions, file, append(earlier, content))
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
	for _, content := range versions {
		r.Machine.Write(p, file.path, content, false)
		one := *w
		one.state = w.state.fork()
		r.changed(one.state)
		states = append(states, r.run(&one, args, true)...)
	}
	r.analysis.versions = put(r.analysis.versions, file, versions)
	return states
}
