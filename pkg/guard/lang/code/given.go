package code

import (
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// A value is given when the arguments or settings of the run decide it. Only such a value decides a condition:
// any other may have been changed on a path that was not taken here.

func givenText(text string) value {
	v := textOf(text)
	v.isGiven, v.given = true, text
	return v
}

func givenTruth(holds bool) value {
	if holds {
		return value{family: offline, isGiven: true, given: "true"}
	}
	return value{family: offline, isGiven: true}
}

// truth gives whether a value counts as true, and whether that is known. The languages differ on "0".
func (v value) truth() (holds, isKnown bool) {
	return v.given != "", v.isGiven && v.items == nil && v.given != "0" && v.given != "0.0"
}

// literal gives the text that a value is sure to have.
func (v value) literal() (string, bool) {
	if v.isGiven {
		return v.given, v.isText
	}
	return v.text, v.isText && !strings.Contains(v.text, hole) && !strings.Contains(v.text, "${")
}

func (v value) unsure() value {
	v.isGiven, v.given = false, ""
	return v
}

func negated(v value) value {
	if holds, isKnown := v.truth(); isKnown {
		return givenTruth(!holds)
	}
	return value{}
}

// both gives `left && right`.
func both(left, right value) value {
	leftHolds, leftIsKnown := left.truth()
	if rightHolds, rightIsKnown := right.truth(); leftIsKnown && !leftHolds || rightIsKnown && !rightHolds {
		return givenTruth(false)
	}
	if leftIsKnown {
		return right
	}
	return right.unsure()
}

func equal(left, right value) value {
	a, aIsSure := left.literal()
	b, bIsSure := right.literal()
	if aIsSure && bIsSure && (left.isGiven || right.isGiven) {
		return givenTruth(a == b)
	}
	if left.isGiven && left.path == unset.path && bIsSure && b != "" {
		return givenTruth(false)
	}
	return value{}
}

func contains(list, member value) value {
	if list.items == nil || !list.isGiven && (!member.isGiven || len(list.items) == 0) {
		return value{}
	}
	wanted, isSure := member.literal()
	isFound := false
	for _, one := range list.items {
		text, isLiteral := one.literal()
		isSure, isFound = isSure && isLiteral && one.key == "", isFound || text == wanted
	}
	if !isSure {
		return value{}
	}
	return givenTruth(isFound)
}

// comparison reads an operand and what it is compared with.
func (r *reader) comparison() value {
	if r.peek(0).Is("not") && r.language != JavaScript && r.enter() {
		defer r.leave()
		r.at++
		return negated(r.comparison())
	}
	left := r.operand()
	switch isPython := r.language == Python && left.isText; {
	case r.accept("=="):
		right := r.operand()
		return firstOf(equal(left, right), r.isOtherSubcommand(left, right))
	case r.accept("!="):
		return negated(equal(left, r.operand()))
	case r.language == Python && left.isGiven && r.peek(0).Is("is") && (r.peek(1).Is("None") || r.peek(2).Is("None") && r.peek(1).Is("not")):
		r.at++
		isNegated := r.accept("not")
		if r.at++; left.path != unset.path && left.given == "" {
			return value{}
		}
		return givenTruth(left.path == unset.path != isNegated)
	case isPython && r.accept("in"):
		return contains(r.operand(), left)
	case isPython && r.peek(0).Is("not") && r.peek(1).Is("in"):
		r.at += 2
		return negated(contains(r.operand(), left))
	}
	return left
}

// arguments gives the list of the program's arguments, after some words of the interpreter's own.
func (r *reader) arguments(before int) value {
	list := value{family: offline, items: []item{}, isGiven: true}
	for range before {
		list.items = append(list.items, item{value: textOf(r.run.Entry.Path)})
	}
	for _, arg := range r.run.Args {
		list.items = append(list.items, item{value: givenText(arg)})
	}
	return list
}

// ownSetting gives the values by which a program learns how it was started and where it lies.
func (r *reader) ownSetting(path string) (value, bool) {
	if !r.knowsArgs {
		return value{}, false
	}
	switch path {
	case "process.argv", "Bun.argv":
		return r.arguments(2), true
	case "sys.argv", "$argv":
		return r.arguments(1), true
	case "Deno.args", "ARGV":
		return r.arguments(0), true
	case "__name__":
		if r.isModule {
			return givenText(stem(r.file.Path)), true
		}
		return givenText("__main__"), true
	case "__filename", "__file__", "__FILE__", "import.meta.filename":
		return textOf(r.file.Path), true
	case "__dirname", "__dir__", "import.meta.dirname", "import.meta.dir":
		return textOf(r.file.Path + "/.."), true
	}
	return value{}, false
}

// givenCall follows the ways to look into the arguments and settings.
func (r *reader) givenCall(c call) (value, bool) {
	name, first, list := c.callee.name(), c.arguments.at(0), c.receiver
	switch {
	case name == "in_array":
		return contains(c.arguments.at(1), first), true
	case first.isGiven && lexicon.In("Set set Boolean bool", c.callee.path):
		return first, true
	case lexicon.In("includes include? has", name) && list.items != nil && (list.isGiven || first.isGiven):
		return contains(list, first), true
	case name == "add_parser" && first.isText && r.isUnchosen(scan.Token{Kind: scan.String, Text: first.text}):
		return value{path: unchosenParser, family: offline}, true
	case !list.isGiven:
	case lexicon.In("push unshift append extend insert", name):
		r.forgetArguments()
		return value{}, true
	case name == "slice" && len(c.arguments.items) == 1:
		if from, err := strconv.Atoi(first.text); err == nil && from >= 0 && list.items != nil {
			list.items = list.items[min(from, len(list.items)):]
			return list, true
		}
	case lexicon.In("lower toLowerCase downcase", name) && list.isText:
		list.given = strings.ToLower(list.given)
		return list, true
	}
	return value{}, false
}

// forgetArguments is for a program that adds to its own.
func (r *reader) forgetArguments() {
	r.knowsArgs = false
	for name, v := range r.values {
		if v.items != nil && r.spend(1) {
			r.values[name] = v.unsure()
		}
	}
}

// argumentAt gives one of the arguments, unless the program takes some out of the list.
func (r *reader) argumentAt(list value, n int) value {
	for name := range strings.FieldsSeq("shift pop splice unshift array_shift parse! remove") {
		if r.timesNamed(name) > 0 {
			return value{}
		}
	}
	if n >= len(list.items) {
		return unset
	}
	return list.at(n)
}

// asTruth takes true or false, spelled out as an argument, for given: it holds for the whole call.
func asTruth(v value) value {
	if lexicon.In("true True false False", v.path) {
		return givenTruth(v.path[0]|0x20 == 't')
	}
	return v
}

// omits reports whether the arguments of a call are sure to leave out a parameter. One that cannot be told may be a whole list.
func (v value) omits(parameter string, position int) bool {
	positional := 0
	for _, one := range v.items {
		if one.key == parameter || one.key == "" && !one.exists() {
			return false
		} else if one.key == "" {
			positional++
		}
	}
	return v.items != nil && position >= positional
}
