package recipe

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// function expands $(name text). These decide for themselves what of text to expand.
func (m *makefile) function(name, text string) string {
	switch name {
	case "if":
		arguments := append(splitArguments(text, 3), "", "")
		if strings.TrimSpace(m.expand(arguments[0])) != "" {
			return m.expand(arguments[1])
		}
		return m.expand(arguments[2])
	case "or", "and":
		value := ""
		for _, argument := range splitArguments(text, math.MaxInt) {
			value = strings.TrimSpace(m.expand(argument))
			if (value != "") == (name == "or") {
				break
			}
		}
		return value
	case "foreach":
		arguments := append(splitArguments(text, 3), "", "")
		variable, list := strings.TrimSpace(m.expand(arguments[0])), m.expand(arguments[1])
		return m.eachWord(list, func(word string) string {
			return m.withBound([]string{variable}, []string{word}, arguments[2])
		})
	case "call":
		return m.call(splitArguments(text, math.MaxInt))
	}
	count := 1
	if lexicon.Set("subst patsubst wordlist").Has(name) {
		count = 3
	} else if lexicon.Set("findstring filter filter-out word addprefix addsuffix").Has(name) {
		count = 2
	}
	var arguments [3]string
	for i, argument := range splitArguments(text, count) {
		arguments[i] = m.expand(argument)
	}
	return m.textFunction(name, arguments[0], arguments[1], arguments[2])
}

func (m *makefile) call(arguments []string) string {
	// The numbers past the last argument are bound too, to hide those of an outer call.
	const hidden = 9
	names := make([]string, len(arguments)+hidden)
	values := make([]string, len(names))
	for i := range names {
		names[i] = strconv.Itoa(i)
		if i < len(arguments) {
			values[i] = m.expand(arguments[i])
		}
	}
	variable, _ := m.lookup(strings.TrimSpace(values[0]))
	return m.withBound(names, values, variable.value)
}

// withBound expands text with names bound for the while. It opens no scope, so that what an $(eval) assigns outlives it.
func (m *makefile) withBound(names, values []string, text string) string {
	variables := m.scope.variables
	for i, name := range names {
		if old, defined := variables[name]; defined {
			defer func() { variables[name] = old }()
		} else {
			defer delete(variables, name)
		}
		m.bind(name, values[i])
	}
	return m.expand(text)
}

// textFunction applies a function to expanded arguments. $(error) is among those that give nothing: its condition may be unknown here.
func (m *makefile) textFunction(name, a, b, c string) string {
	switch name {
	case "shell":
		return m.shell(a)
	case "eval":
		m.evaluate(a)
	case "value":
		variable, _ := m.lookup(a)
		return variable.value
	case "origin":
		variable, _ := m.lookup(a)
		return variable.origin
	case "subst":
		return m.replaceAll(c, a, b)
	case "patsubst":
		return m.substitute(strings.TrimSpace(a), b, c)
	case "findstring":
		if strings.Contains(b, a) {
			return a
		}
	case "filter", "filter-out":
		patterns := strings.Fields(a)
		return strings.Join(slices.DeleteFunc(strings.Fields(b), func(word string) bool {
			matches := func(pattern string) bool { _, ok := matchPercent(pattern, word); return ok }
			return !m.spend(len(patterns)) || slices.ContainsFunc(patterns, matches) != (name == "filter")
		}), " ")
	case "addprefix":
		return m.eachWord(b, func(word string) string { return a + word })
	case "addsuffix":
		return m.eachWord(b, func(word string) string { return word + a })
	case "strip":
		return m.eachWord(a, verbatim)
	case "sort":
		return strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(a))), " ")
	case "words":
		return strconv.Itoa(len(strings.Fields(a)))
	case "word":
		return wordRange(a, a, b)
	case "wordlist":
		return wordRange(a, b, c)
	case "firstword":
		return wordRange("1", "1", a)
	case "lastword":
		last := strconv.Itoa(len(strings.Fields(a)))
		return wordRange(last, last, a)
	case "dir", "notdir", "basename", "suffix", "abspath", "realpath", "wildcard":
		return m.fileNames(name, a)
	}
	return ""
}

// evaluate parses text as part of the makefile. In a recipe, what it assigns is global.
func (m *makefile) evaluate(text string) {
	inner := m.scope
	for m.scope.outer != nil {
		m.scope = m.scope.outer
	}
	m.parse(text)
	m.scope = inner
}

func (m *makefile) fileNames(function, names string) string {
	return strings.TrimSpace(m.eachWord(names, func(name string) string {
		dir, file := path.Split(name)
		switch function {
		case "dir":
			return cmp.Or(dir, "./")
		case "notdir":
			return file
		case "basename":
			return strings.TrimSuffix(name, path.Ext(name))
		case "suffix":
			return path.Ext(name)
		case "wildcard":
			found := m.glob(name)
			for i := range found {
				if relative, err := hostpath.Rel(m.dir, found[i]); err == nil && !hostpath.IsAbs(name) {
					found[i] = relative
				}
			}
			return strings.Join(found, " ")
		}
		return toolconfig.Absolute(m.dir, name)
	}))
}

func (m *makefile) substitute(pattern, replacement, text string) string {
	return m.eachWord(text, func(word string) string {
		if stem, matches := matchPercent(pattern, word); matches {
			return strings.Replace(replacement, "%", stem, 1)
		}
		return word
	})
}

func (m *makefile) eachWord(text string, change func(word string) string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if !m.spend(stepCost / 8) {
			return ""
		}
		words[i] = m.charged(change(word))
	}
	return strings.Join(words, " ")
}

// wordRange gives the words numbered first to last, counting from one.
func wordRange(first, last, text string) string {
	words := strings.Fields(text)
	from, _ := strconv.Atoi(strings.TrimSpace(first))
	to, _ := strconv.Atoi(strings.TrimSpace(last))
	to = min(to, len(words))
	if from < 1 || from > to {
		return ""
	}
	return strings.Join(words[from-1:to], " ")
}
