package bash

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
)

const (
	maxChoices   = 4        // texts that one statement's substitutions may give
	maxPartBytes = 64 << 10 // one ${...} or $((...)), which is followed by recursion
	maxRemembers = 16       // variables noted for one statement
)

// words expands the words of one statement.
type words struct {
	*runner
	state  *state
	frame  frame
	source string
	offset uint

	read      []Value  // the variables that were expanded
	probed    []string // names read with a default, for which being unset is an answer
	sawAbsent bool     // one that people keep in their profile was not set
	metUnset  bool
	gaps      []int // where an unset variable left no word, counted from the last word

	choice, choices int    // which of a substitution's possible texts to take, and how many there are
	before          *state // the state to start the other choices from
}

// get reads a variable or a special parameter, and takes note of that.
func (w *words) get(name string) content {
	args := w.state.args
	if n, err := strconv.Atoi(name); err == nil {
		if n >= len(args) || n < 0 {
			return content{}
		}
		return textContent(w.charged(args[n]))
	}
	v := w.variable(w.state, name)
	switch name {
	case "@", "*":
		v.content = content{Set: true, Kind: indexed, List: args[1:]}
	case "#":
		return textContent(strconv.Itoa(len(args) - 1))
	case "PWD":
		return textContent(w.state.dir)
	case "?", "$", "!", "RANDOM", "SECONDS":
		return textContent(Hole)
	case "UID", "EUID", "PPID", "OSTYPE", "HOSTNAME", "BASH_VERSION": // Bash sets these itself
		if !v.Set {
			return textContent(Hole)
		}
	case "BASH_SOURCE":
		if !v.Set {
			return textContent(args[0])
		}
	case "IFS":
		if !v.Set {
			return textContent(blanks)
		}
		return v.content
	case "HOME":
		return v.content
	}
	if _, own := w.state.vars[name]; !v.Set && !own {
		w.metUnset = w.metUnset || !slices.Contains(w.probed, name)
		w.sawAbsent = w.sawAbsent || isPersonal(name)
		if standIn := w.Machine.Absent(w.state.dir, name); standIn != "" && !slices.Contains(w.probed, name) {
			return textContent(standIn)
		}
	}
	if v.Str != "" && len(w.read) < maxRemembers {
		w.read = append(w.read, Value{name, v.Str, v.origin})
	}
	for _, item := range v.List {
		w.analysis.bytes -= len(item) + 16
	}
	if w.charged(v.Str) != v.Str {
		return textContent(Hole)
	}
	return v.content
}

// isPersonal tells a variable that people keep in their shell's profile from a switch such as FORCE, which they do not.
func isPersonal(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return lexicon.In("TOKEN KEY SECRET PASS PASSWORD PGPASSWORD URL URI DSN HOST PROFILE KUBECONFIG ID USER REGION CREDENTIALS", word)
	})
}

// charged counts text against the analysis, so that expansions which feed on each other end in a hole.
func (w *words) charged(text string) string {
	w.analysis.bytes -= len(text)
	if w.analysis.bytes < 0 && (len(text) > 256 || text == "") {
		return Hole
	}
	return text
}

// origin names where a value made of these words comes from: a copy keeps the origin of what it copies.
func (w *words) origin() Origin {
	if n := len(w.read); n > 0 && w.read[n-1].Origin.isOwn() {
		return w.read[n-1].Origin
	}
	return w.frame.origin
}

// separators gives the characters at which fields are split.
func (w *words) separators() string { return w.get("IFS").String() }

// plain gives the text of a word that has nothing to expand, which most have not.
func plain(word *syntax.Word) (string, bool) {
	if len(word.Parts) == 1 {
		switch part := word.Parts[0].(type) {
		case *syntax.Lit:
			return part.Value, !strings.ContainsAny(part.Value, `\{~`)
		case *syntax.SglQuoted:
			return part.Value, !part.Dollar
		}
	}
	return "", false
}

func (w *words) fields(list ...*syntax.Word) []string {
	fields := make([]string, 0, len(list))
	var gaps []int
	for _, word := range list {
		if text, isPlain := plain(word); isPlain {
			fields = append(fields, text)
			continue
		}
		before := len(fields)
		fields = w.appendFields(fields, word, len(list))
		if len(fields) == before && w.metUnset && before > 0 {
			gaps = append(gaps, before)
		}
	}
	w.gaps = nil
	for _, at := range gaps {
		w.gaps = append(w.gaps, len(fields)-at)
	}
	return fields
}

// appendFields adds the fields of one word. Once the budget is spent, a hole stands for those past the first few.
func (w *words) appendFields(fields []string, word *syntax.Word, few int) []string {
	for word := range braceWords(*word) {
		w.analysis.bytes -= len(word.Parts)
		for field := range splitFields(w.expand(nil, word, bare), w.separators()) {
			if w.analysis.bytes -= len(field) + 16; w.analysis.bytes < 0 && len(fields) > few {
				return append(fields, Hole)
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// gapsIn places the gaps in a command's arguments, which may have lost their first words to `command` or `exec`.
func (w *words) gapsIn(args []string) (gaps []int) {
	for _, fromEnd := range w.gaps {
		if fromEnd > 0 && fromEnd < len(args) {
			gaps = append(gaps, len(args)-fromEnd)
		}
	}
	return gaps
}

func (w *words) path(word *syntax.Word) string {
	return w.process(w.state, w.frame).Path(w.literal(word))
}

// globbed expands file patterns. Only a loop needs it: a program's model expands the names that it opens.
func (w *words) globbed(items []string) []string {
	var names []string
	for _, item := range items {
		var found []string
		if strings.ContainsAny(item, "*?[") {
			found = w.Machine.Glob(w.process(w.state, w.frame).Path(item))
		}
		for i, name := range found {
			if !hostpath.IsAbs(item) {
				found[i] = strings.TrimPrefix(name, w.state.dir+"/")
			}
		}
		if len(found) == 0 {
			found = []string{item}
		}
		names = append(names, found...)
	}
	return names
}
