package bash

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assigned works out the value of NAME=word, NAME+=word, NAME=(words) or NAME[key]=word.
func (w *words) assigned(assign *syntax.Assign) content {
	old := w.variable(w.state, assign.Name.Value).content
	keyed := old.Kind == associative
	value := content{Set: true, Kind: indexed}
	if assign.Append || assign.Index != nil {
		value.List, value.Map = slices.Clip(old.List), maps.Clone(old.Map)
	}
	set := func(index syntax.ArithmExpr, word *syntax.Word) {
		if keyed && index != nil {
			value.Kind, value.Map = associative, put(value.Map, w.literal(w.key(index)), w.literal(word))
		} else if word != nil && len(value.List) <= maxRounds {
			value.List = append(value.List, w.fields(word)...)
		}
	}
	switch {
	case assign.Array != nil:
		for _, element := range assign.Array.Elems {
			set(element.Index, element.Value)
		}
	case assign.Index != nil:
		set(assign.Index, assign.Value)
	default:
		value = textContent(w.literal(assign.Value))
		if assign.Append {
			value.Str = w.charged(old.String()) + value.Str
		}
	}
	return value
}

// key gives the index of an associative array as a word, since the parser reads [db-live] as a subtraction.
func (w *words) key(index syntax.ArithmExpr) *syntax.Word {
	if word, isWord := index.(*syntax.Word); isWord {
		return word
	}
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: w.frame.source(index.Pos(), index.End())}}}
}

// declare follows export, local, declare, typeset and readonly.
func (r *runner) declare(w *words, clause *syntax.DeclClause) {
	how := clause.Variant.Value
	w.state.status = succeeded
	if names, lists := listedVariables(clause); lists {
		r.print(w.state, w.frame, r.external(w, append([]string{"printenv"}, names...)))
		return
	}
	for _, assign := range clause.Args {
		if assign.Name == nil {
			how = r.declareWords(w, how, w.fields(assign.Value))
			continue
		}
		r.declareOne(w, how, assign.Name.Value, func() content {
			if assign.Naked {
				return content{}
			}
			return w.assigned(assign)
		})
	}
}

// listedVariables reports whether a declaration only prints variables, as `export` and `declare -p NAME` do, and gives their names.
func listedVariables(clause *syntax.DeclClause) (names []string, lists bool) {
	for i, arg := range clause.Args {
		switch {
		case i == 0 && arg.Name == nil && (arg.Value.Lit() == "-p" || arg.Value.Lit() == "-x" && len(clause.Args) == 1):
		case i > 0 && arg.Name != nil && arg.Naked:
			names = append(names, arg.Name.Value)
		default:
			return nil, false
		}
	}
	return names, clause.Variant.Value != "local"
}

// declareWords takes words that came from an expansion. It gives how with any options added.
func (r *runner) declareWords(w *words, how string, args []string) string {
	for _, arg := range args {
		name, text, assigns := strings.Cut(arg, "=")
		if strings.HasPrefix(arg, "-") {
			how += arg
		} else if syntax.ValidName(name) {
			r.declareOne(w, how, name, func() content {
				return content{Set: assigns, Str: text}
			})
		}
	}
	return how
}

func (r *runner) declareOne(w *words, how, name string, given func() content) {
	s := w.state
	how, options, _ := strings.Cut(how, "-")
	if fn, defined := r.funcs[name]; defined && how == "export" && strings.Contains(options, "f") {
		r.exportedFuncs = put(maps.Clone(r.exportedFuncs), name, fn)
		return
	}
	if how != "export" && strings.Contains(options, "f") { // it prints the function, often for a remote shell
		if fn, defined := r.funcs[name]; defined {
			r.print(s, w.frame, Text(name+"() "+frame{text: fn.text}.source(fn.body.Pos(), fn.body.End())+"\n"))
		}
		return
	}
	if how == "local" {
		r.makeLocal(s, name)
	}
	if strings.Contains(options, "A") {
		r.assign(s, name, content{Kind: associative}, w.frame.origin)
	}
	v := variable{given(), w.origin()}
	if !v.Set && (how != "local" || strings.Contains(options, "A")) {
		v = r.variable(s, name)
	}
	if how != "export" && strings.Contains(options, "n") {
		v.Kind = nameRef
	}
	v.Exported = v.Exported || how == "export" || strings.Contains(options, "x")
	r.assign(s, name, v.content, v.origin)
	if how == "export" && strings.Contains(options, "n") {
		v.Exported = false
		s.vars[name] = v
	}
}

// read follows read, mapfile and readarray.
func (r *runner) read(w *words, how string, args []string) {
	s, in := w.state, w.frame.in
	array := how != "read"
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		array = array || strings.HasSuffix(option, "a")
		args = args[1:]
		if how == "read" && len(args) > 0 && strings.ContainsAny(option[len(option)-1:], "pdntuN") {
			args = args[1:]
		}
	}
	if len(args) == 0 {
		args = []string{"REPLY"}
	}
	if in.stream == nil {
		in = &input{} // each question to a terminal has its own answer
	}
	line, more := in.line()
	s.status = statusOf(more)
	if !more {
		return
	}
	if line == Hole {
		s.status = either
	}
	var fields []string
	switch {
	case how != "read":
		for ; more; line, more = in.line() {
			fields = append(fields, line)
		}
	case array:
		fields = readFields(line, w.separators(), 0)
	default:
		fields = readFields(line, w.separators(), len(args))
	}
	if array {
		r.assign(s, args[0], content{Set: true, Kind: indexed, List: fields}, w.frame.origin)
		return
	}
	for i, name := range args {
		text := ""
		if i < len(fields) {
			text = fields[i]
		} else if HasHole(line) {
			text = Hole
		}
		r.assignText(s, name, text, w.frame.origin)
	}
}

// getopts follows one option at a time; of bundled ones it sees the first.
func (r *runner) getopts(w *words, args []string) {
	s := w.state
	next, _ := strconv.Atoi(r.variable(s, "OPTIND").Str)
	next = max(next, 1)
	if len(args) < 2 || next >= len(s.args) || len(s.args[next]) < 2 || s.args[next][0] != '-' || s.args[next] == "--" {
		s.status = failed
	} else {
		letter, value := s.args[next][1:2], s.args[next][2:]
		next++
		if strings.Contains(args[0], letter+":") && value == "" && next < len(s.args) {
			value = s.args[next]
			next++
		}
		r.assignText(s, args[1], letter, w.frame.origin)
		r.assignText(s, "OPTARG", value, Origin{})
	}
	r.assignText(s, "OPTIND", strconv.Itoa(next), w.frame.origin)
}
