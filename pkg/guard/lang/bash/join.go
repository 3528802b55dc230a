package bash

import (
	"maps"
	"slices"
	"strings"
)

// fewStates are cheap enough to follow apart, whatever they differ in.
const fewStates = 3

// joinAlike also joins the states that have come to hold the same, as they do once a function's locals are gone, or that
// differ only in what they have counted. A count then cannot be told. It costs too much to do after each statement.
func (r *runner) joinAlike(states []*state) []*state {
	if states = join(states); len(states) <= fewStates {
		return states
	}
	var kept []*state
	for _, s := range states {
		at := slices.IndexFunc(kept, s.isAlike)
		if at < 0 {
			kept = append(kept, s)
			continue
		}
		into := kept[at]
		for name, v := range s.vars {
			if v.Str != into.vars[name].Str {
				v.Str = Hole
				r.ownVars(into)[name] = v
			}
		}
		if into.status != s.status {
			into.status = either
		}
	}
	return kept
}

func (s *state) isAlike(other *state) bool {
	sameLocal := func(a, b local) bool {
		return a.name == b.name && a.had == b.had && a.before.Str == b.before.Str && a.before.isAlike(b.before)
	}
	return s.flow == other.flow && s.dir == other.dir && s.exportAll == other.exportAll && s.guessed == other.guessed &&
		len(s.printed)+len(other.printed) == 0 && slices.Equal(s.args, other.args) && slices.Equal(s.dirStack, other.dirStack) &&
		slices.EqualFunc(s.locals, other.locals, sameLocal) && maps.EqualFunc(s.vars, other.vars, variable.isAlike)
}

func (v variable) isAlike(other variable) bool {
	return (v.Str == other.Str || isCount(v.Str) && isCount(other.Str)) && v.Set == other.Set && v.Exported == other.Exported &&
		v.Kind == other.Kind && v.origin == other.origin && slices.Equal(v.List, other.List) && maps.Equal(v.Map, other.Map)
}

// isCount leaves out the longer numbers, which are ports and accounts.
func isCount(text string) bool {
	return text == Hole || text != "" && len(text) < len("5432") && strings.Trim(text, "0123456789") == ""
}
