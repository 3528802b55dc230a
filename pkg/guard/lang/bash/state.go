package bash

import (
	"maps"
	"slices"
)

type status int8

const (
	succeeded status = iota
	failed
	either
)

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func (s status) not() status {
	if s == either {
		return either
	}
	return statusOf(s == failed)
}

type flow int8

const (
	running flow = iota
	continuing
	breaking
	returning
	exited
)

// state is the shell along one way through the script. A test whose outcome is unknown splits it in two,
// and the halves join again unless one of them has changed something.
type state struct {
	vars      map[string]variable
	ownsVars  bool // vars is shared with other states until the first write
	dir       string
	dirStack  []string
	args      []string
	locals    []local
	printed   []Stream // only inside a command substitution
	exportAll bool

	version int // equal in states that differ in nothing above
	status  status
	flow    flow
	// guessed says that the last test read a variable that is not set here, but may be in the agent's shell.
	guessed bool
}

// local is what a variable was before a function made it local.
type local struct {
	name   string
	before variable
	had    bool
}

// subshell copies a state that is not used again until the copy is finished with.
func (s *state) subshell() *state {
	child := *s
	child.ownsVars, child.printed = false, nil
	return &child
}

func (s *state) fork() *state {
	s.ownsVars = false
	twin := *s
	return &twin
}

func (r *runner) changed(s *state) {
	r.versions++
	s.version = r.versions
}

func (r *runner) ownVars(s *state) map[string]variable {
	if !s.ownsVars {
		if s.vars, s.ownsVars = maps.Clone(s.vars), true; s.vars == nil {
			s.vars = map[string]variable{}
		}
	}
	r.changed(s)
	return s.vars
}

// variable finds a shell variable, exported or not.
func (r *runner) variable(s *state, name string) variable {
	if v, found := s.vars[name]; found {
		return v
	}
	if value, found := r.Env.Lookup(name); found {
		return exported(value.Text, value.Origin)
	}
	return variable{}
}

func (r *runner) assign(s *state, name string, value content, origin Origin) {
	value.Exported = value.Exported || s.exportAll || r.variable(s, name).Exported
	if len(value.Str) > maxValueBytes {
		value.Str = Hole
	}
	r.ownVars(s)[name] = variable{value, origin}
}

func (r *runner) assignText(s *state, name, text string, origin Origin) {
	r.assign(s, name, textContent(text), origin)
}

// each applies step to every state that is still running.
func (r *runner) each(states []*state, step func(*state) []*state) []*state {
	if len(states) == 1 && states[0].flow == running {
		return join(step(states[0]))
	}
	var next []*state
	for _, s := range states {
		if s.flow == running {
			next = append(next, step(s)...)
		} else {
			next = append(next, s)
		}
	}
	return join(next)
}

// split sorts states by the status of their last command. One that has stopped running is among the failed.
func split(states []*state) (yes, no []*state) {
	for _, s := range states {
		switch {
		case s.flow != running || s.status == failed:
			no = append(no, s)
		case s.status == succeeded:
			yes = append(yes, s)
		default:
			other := s.fork()
			s.status, other.status = succeeded, failed
			if n := len(other.printed); n > 0 { // a command that fails prints nothing
				other.printed, other.version = other.printed[:n-1:n-1], -s.version
			}
			yes, no = append(yes, s), append(no, other)
		}
	}
	return yes, no
}

func join(states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	var kept []*state
	for _, s := range states {
		i := slices.IndexFunc(kept, func(k *state) bool { return k.version == s.version && k.flow == s.flow })
		if i < 0 {
			kept = append(kept, s)
		} else if kept[i].status != s.status {
			kept[i].status = either
		}
	}
	if len(kept) > maxStates {
		return mostVaried(kept)
	}
	return kept
}

// mostVaried keeps the states that between them hold each value of each variable, since independent
// branches multiply the states but only add to the values.
func mostVaried(states []*state) []*state {
	type fact struct{ name, text string }
	seen := map[fact]bool{}
	var kept []*state
	// The newest come first, so that what is dropped is older, and those that can still run come before the rest.
	slices.Reverse(states)
	slices.SortStableFunc(states, func(a, b *state) int { return int(a.flow - b.flow) })
	for _, s := range states {
		known := len(seen)
		seen[fact{"", s.dir}] = true
		for name, v := range s.vars {
			seen[fact{name, v.String()}] = true
		}
		if len(seen) > known && len(kept) < maxStates {
			kept = append(kept, s)
		}
	}
	return kept
}
