package bash

import (
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/guard/lexicon"

	"mvdan.cc/sh/v3/syntax"
)

func (r *runner) forClause(w *words, clause *syntax.ForClause) []*state {
	states := []*state{w.state}
	name, items := "", []string{Hole}
	if loop, overWords := clause.Loop.(*syntax.WordIter); overWords {
		name, items = loop.Name.Value, w.state.args[1:]
		if loop.InPos.IsValid() {
			items = w.globbed(w.fields(loop.Items...))
		}
	}
	if len(items) > maxRetries && onlyCounts(name, w.frame.source(clause.DoPos, clause.DonePos)) && strings.Trim(strings.Join(items, ""), "0123456789") == "" {
		items = []string{items[0], items[1], items[len(items)-1]}
	}
	if len(items) > maxRounds { // one hole stands for the rest
		items = append(items[:maxRounds:maxRounds], Hole)
	}
	for _, item := range items {
		states = r.round(r.each(states, func(s *state) []*state {
			if name != "" {
				r.assignText(s, name, item, w.frame.origin)
			}
			return []*state{s}
		}), w.frame, clause.Do)
	}
	return resume(states, breaking)
}

// maxRetries is how many turns are followed of a loop that waits for something. More would show nothing new.
const maxRetries = 3

// onlyCounts reports whether a loop's body does no more with its variable than to report it or to sleep by it.
func onlyCounts(name, body string) bool {
	for line := range strings.Lines(body) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		isIdle := lexicon.In("echo printf sleep", first) && !strings.ContainsAny(line, "|;&")
		if !isIdle && slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }), name) {
			return false
		}
	}
	return true
}

// whileClause goes round for as long as the condition is known to hold and a round changes something.
// Under a condition that is not known, once is enough to see what the body does.
func (r *runner) whileClause(states []*state, f frame, clause *syntax.WhileClause) []*state {
	var done []*state
	for round := 0; len(states) > 0 && round < maxRounds; round++ {
		before, offset := states[0].version, f.in.offset
		states = r.list(states, f, clause.Cond...)
		certain := len(states) == 1 && states[0].status != either
		for _, s := range states {
			if clause.Until {
				s.status = s.status.not()
			}
		}
		looping, finished := split(states)
		done = append(done, finished...)
		states = r.round(looping, f, clause.Do)
		if idle := len(states) > 0 && states[0].version == before && f.in.offset == offset; idle || !certain && round > 0 {
			break
		}
		if round == maxRounds-2 && f.in.offset > offset { // one hole stands for the lines that are left
			f.in = &input{stream: Unseen}
		}
	}
	return resume(append(done, states...), breaking)
}

func (r *runner) round(states []*state, f frame, body []*syntax.Stmt) []*state {
	return r.joinAlike(resume(r.list(states, f, body...), continuing))
}

func resume(states []*state, from flow) []*state {
	for _, s := range states {
		if s.flow == from {
			s.flow = running
		}
	}
	return join(slices.Clip(states))
}
