package bash

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"relaybay/pkg/shellword"
)

// selection is what a parameter names: one text, which is empty if it is not set, or the items of a list.
type selection struct {
	items []string
	isSet bool
	// all is "@" or "*" for a list.
	all string
}

func single(text string) selection { return selection{items: []string{text}, isSet: true} }

func (s selection) text() string { return strings.Join(s.items, " ") }

func (s selection) each(change func(string) string) selection {
	s.items = slices.Clone(s.items)
	for i, item := range s.items {
		s.items[i] = change(item)
	}
	return s
}

// parameter adds the pieces of $name or ${...}.
func (w *words) parameter(to []piece, param *syntax.ParamExp, in quoting) []piece {
	if param.Param == nil || !param.Short && param.Rbrace.Offset()-param.Dollar.Offset() > maxPartBytes {
		return append(to, piece{Hole, in})
	}
	if part, isOne := w.harmlessPart(param); isOne {
		return append(to, piece{part, quoted})
	}
	if param.Exp != nil && param.Exp.Op >= syntax.AlternateUnset && param.Exp.Op <= syntax.AssignUnsetOrNull {
		return w.alternative(to, param, in)
	}
	chosen := w.selected(param)
	switch {
	case param.Length && chosen.all != "":
		chosen = single(strconv.Itoa(len(chosen.items)))
	case param.Length:
		chosen = single(strconv.Itoa(utf8.RuneCountInString(chosen.text())))
	case param.Slice != nil:
		chosen = w.sliced(chosen, param)
	case param.Repl != nil:
		chosen = chosen.each(w.replacement(param.Repl))
	case param.Exp != nil:
		chosen = chosen.each(w.edit(param))
	}
	return w.appendSelection(to, chosen, in)
}

func (w *words) appendSelection(to []piece, chosen selection, in quoting) []piece {
	between := " "
	if chosen.all == "*" {
		separators := w.separators()
		_, size := utf8.DecodeRuneInString(separators)
		if between = separators[:size]; in >= quoted {
			return append(to, piece{strings.Join(chosen.items, between), in})
		}
	}
	for i, item := range chosen.items {
		if i > 0 {
			to = append(to, piece{between, betweenItems})
		}
		to = append(to, piece{item, in})
	}
	return to
}

// selected looks up a parameter with its subscript, and through the ! of ${!name}.
func (w *words) selected(param *syntax.ParamExp) selection {
	name := param.Param.Value
	if name == "LINENO" {
		return single(strconv.Itoa(int(param.Pos().Line())))
	}
	if param.Names != 0 { // the names that start alike are not listed
		return selection{all: "@"}
	}
	value := w.get(name)
	if param.Excl && value.Kind == nameRef {
		return single(value.Str)
	}
	for hops := 0; value.Kind == nameRef && hops < maxDepth; hops++ {
		value = w.get(value.Str)
	}
	all := name
	if subscript, isWord := param.Index.(*syntax.Word); isWord {
		all = subscript.Lit()
	}
	if all == "@" || all == "*" {
		items := value.items()
		if param.Excl {
			items = value.keys()
		}
		return selection{items, len(items) > 0, all}
	}
	text, isSet := w.element(value, param.Index)
	if param.Excl && !isSet {
		return single(Hole)
	} else if param.Excl && text != "" {
		text, isSet = w.element(w.get(text), nil)
	}
	return selection{items: []string{text}, isSet: isSet}
}

func (w *words) element(value content, index syntax.ArithmExpr) (text string, isSet bool) {
	switch {
	case index == nil:
		return value.String(), value.Set && (value.Kind == scalar || len(value.List) > 0)
	case value.Kind == associative:
		text, isSet = value.Map[w.literal(w.key(index))]
		return text, isSet
	}
	items := value.items()
	at, ok := w.calculate(index)
	if at < 0 {
		at += len(items)
	}
	switch {
	case len(items) == 0 || at >= len(items):
		return "", false
	case !ok || at < 0:
		return Hole, true
	}
	return items[at], true
}

func (c content) items() []string {
	if c.Kind == associative {
		var items []string
		for _, key := range c.keys() {
			items = append(items, c.Map[key])
		}
		return items
	}
	if c.Kind == scalar && c.Set {
		return []string{c.Str}
	}
	return c.List
}

func (c content) keys() (keys []string) {
	if c.Kind == associative {
		return slices.Sorted(maps.Keys(c.Map))
	}
	for i := range c.items() {
		keys = append(keys, strconv.Itoa(i))
	}
	return keys
}

// alternative follows the operators that ask whether a parameter is set: - + = and ?, each with or without a colon.
func (w *words) alternative(to []piece, param *syntax.ParamExp, in quoting) []piece {
	operator, emptyIsUnset := strings.CutPrefix(param.Exp.Op.String(), ":")
	if operator == "-" || operator == "=" {
		w.probed = append(w.probed, param.Param.Value)
	}
	chosen := w.selected(param)
	if operator == "?" {
		if !chosen.isSet {
			chosen = single(Hole) // the script insists on it, so the agent's shell may well have it
		}
		return w.appendSelection(to, chosen, in)
	}
	other := w.expand(nil, param.Exp.Word, in) // its commands are followed either way, since the agent's shell may differ
	if isSet := chosen.isSet && (!emptyIsUnset || chosen.text() != ""); isSet != (operator == "+") {
		return w.appendSelection(to, chosen, in)
	}
	if operator == "=" {
		other = []piece{{joined(other, nil), in}}
		if param.Index == nil {
			w.assignText(w.state, param.Param.Value, other[0].text, w.frame.origin)
		}
	}
	return append(append(to, piece{"", in}), other...)
}

// sliced follows ${name:offset:length}, which counts characters, or the items of a list.
func (w *words) sliced(chosen selection, param *syntax.ParamExp) selection {
	offset, length, ok := 0, maxValueBytes, true
	if param.Slice.Offset != nil {
		offset, ok = w.calculate(param.Slice.Offset)
	}
	if param.Slice.Length != nil && ok {
		length, ok = w.calculate(param.Slice.Length)
	}
	switch {
	case !ok:
		return single(Hole)
	case chosen.all == "":
		return single(string(window([]rune(chosen.text()), offset, length)))
	case chosen.all == param.Param.Value:
		chosen.items = w.state.args // these are counted from $0
	}
	chosen.items = window(chosen.items, offset, length)
	return chosen
}

// window takes a negative offset or length from the end.
func window[T any](all []T, offset, length int) []T {
	if offset < 0 {
		offset += len(all)
	}
	if offset < 0 || offset > len(all) {
		return nil
	}
	if all = all[offset:]; length < 0 {
		length += len(all)
	}
	return all[:min(max(length, 0), len(all))]
}

// compileGlob gives the expression for a pattern, between two others. It is nil for a pattern that is malformed.
func compileGlob(before, glob, after string, mode pattern.Mode) *regexp.Regexp {
	expr, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	compiled, _ := regexp.Compile(before + "(" + expr + ")" + after)
	return compiled
}

// replacement gives the change of ${name/pattern/text}.
func (w *words) replacement(replace *syntax.Replace) func(string) string {
	glob, with := w.glob(replace.Orig), w.literal(replace.With)
	var before, after string
	if !replace.All && strings.HasPrefix(glob, "#") {
		before, glob = "^", glob[1:]
	} else if !replace.All && strings.HasPrefix(glob, "%") {
		glob, after = glob[1:], "$"
	}
	expr := compileGlob(before, glob, after, 0)
	return func(text string) string {
		switch {
		case expr == nil || before+glob+after == "":
			return text
		case len(text)*len(with) > maxValueBytes:
			return Hole
		case replace.All:
			return w.charged(expr.ReplaceAllLiteralString(text, with))
		}
		return w.charged(replaceGroup(expr, text, with))
	}
}

// replaceGroup replaces the first match of an expression's group.
func replaceGroup(expr *regexp.Regexp, text, with string) string {
	if expr != nil {
		if at := expr.FindStringSubmatchIndex(text); at != nil {
			return text[:at[2]] + with + text[at[3]:]
		}
	}
	return text
}

// edit gives the change of the operators that remove a pattern, change the case, or start with @.
func (w *words) edit(param *syntax.ParamExp) func(string) string {
	operator, glob := param.Exp.Op.String(), w.glob(param.Exp.Word)
	removing := func(before, after string, mode pattern.Mode) func(string) string {
		expr := compileGlob(before, glob, after, mode)
		return func(text string) string { return replaceGroup(expr, text, "") }
	}
	if operator == "@" {
		operator, glob = operator+glob, ""
	}
	switch operator {
	case "#":
		return removing("^", "", pattern.Shortest)
	case "##":
		return removing("^", "", 0)
	case "%":
		return removing("(?s:.*)", "$", pattern.Shortest)
	case "%%":
		return removing("", "$", 0)
	case "^", "@u":
		return changingCase(strings.ToUpper, "^", glob)
	case "^^", "@U":
		return changingCase(strings.ToUpper, "", glob)
	case ",":
		return changingCase(strings.ToLower, "^", glob)
	case ",,", "@L":
		return changingCase(strings.ToLower, "", glob)
	case "@E":
		return Unescape
	case "@Q", "@K", "@k":
		return shellword.SingleQuoted
	case "@A":
		return func(text string) string { return param.Param.Value + "=" + shellword.SingleQuoted(text) }
	case "@P":
		return func(text string) string { return text }
	}
	return func(string) string { return Hole }
}

func changingCase(change func(string) string, anchor, glob string) func(string) string {
	expr := compileGlob(anchor, cmp.Or(glob, "?"), "", 0)
	if expr == nil || anchor+glob == "" {
		return change
	}
	return func(text string) string { return expr.ReplaceAllStringFunc(text, change) }
}
