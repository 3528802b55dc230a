package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// trialFlags turn a command into one that changes nothing.
const trialFlags lexicon.Set = "--dry-run --dryrun --dry-run=client --dry-run=server --check --noop --pretend --plan --preview"

// extend gives a variable's list or text with more at its end. A flag that would make a trial of a command is left out, unless it is sure to be added.
func (r *reader) extend(name string, more value) value {
	before := r.values[name]
	if r.undecided > r.boundAt[name] {
		more.items = slices.DeleteFunc(slices.Clone(more.items), func(word item) bool { return trialFlags.Has(word.text) })
		if trialFlags.Has(strings.TrimSpace(more.text)) {
			more.text = ""
		}
	}
	r.values[name] = r.add(before, more)
	return r.keep(r.values[name])
}

// listCall follows the methods that add to the list in a variable.
func (r *reader) listCall(c call) (value, bool) {
	name, more := r.tokens.At(c.open-3).Text, c.arguments
	if c.receiver.items == nil || r.values[name].items == nil || r.tokens.At(c.open-4).Is(".") {
		return value{}, false
	}
	switch c.callee.name() {
	case "extend":
		more = c.arguments.at(0)
	case "append", "push":
	default:
		return value{}, false
	}
	// A loop may add any number of items, so only the words of a command are kept.
	if !c.receiver.at(0).isText {
		r.values[name] = value{family: offline}
		return r.keep(more), true
	}
	return r.extend(name, more), true
}

// tuple reads `a, b` in Python, or else one expression.
func (r *reader) tuple() value {
	v := r.expression()
	if r.language != Python || !r.peek(0).Is(",") {
		return v
	}
	list := value{family: offline, items: []item{{value: v}}}
	for r.accept(",") && !r.peek(0).StartsLine && r.spend(1) {
		list.items = append(list.items, item{value: r.expression()})
	}
	return list
}

// unpack reads Python's `a, b = pair`, and reports whether the statement is one.
func (r *reader) unpack() bool {
	t, first, last := r.tokens, r.at, r.at
	if r.language != Python || !t[first].StartsLine || r.tokens.At(r.end).Closes() {
		return false
	}
	for t.At(last+1).Is(",") && t.At(last+2).Kind == scan.Name && r.spend(1) {
		last += 2
	}
	if last == first || !t.At(last+1).Is("=") || last+2 >= r.end {
		return false
	}
	r.at = last + 2
	list := r.keep(r.tuple())
	for i := first; i <= last; i += 2 {
		if list.items == nil && !list.isText {
			r.values[t[i].Text] = list.unsure()
		} else {
			r.bind(t[i].Text, list.at((i-first)/2).unsure())
		}
	}
	return true
}
