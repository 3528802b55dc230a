package config

import (
	"slices"
	"strings"
)

// The TOML library does not say where a key stands, least of all in a list of tables.
// An outline does, for text that the library has already accepted.
type outline struct {
	places []place
	// comments holds where each comment starts.
	comments []int
}

// place is a table header, a key with its value, or an item of a list.
type place struct {
	path   string
	header bool
	// inline is set inside { } or [ ].
	inline bool
	// start is where the header, key or item begins; value and end bound its value.
	start, value, end int
	// comma is where the comma after an inline one stands, or zero.
	comma int
}

type outliner struct {
	outline
	text string
	at   int
	// lists counts the [[headers]] seen for each path.
	lists map[string]int
}

func outlineOf(text string) outline {
	o := outliner{text: text, lists: map[string]int{}}
	table := ""
	for o.skipBlank() {
		if o.text[o.at] == '[' {
			table = o.header()
		} else {
			o.pair(table, false)
		}
	}
	return o.outline
}

func (o outline) find(path string) (place, bool) {
	i := slices.IndexFunc(o.places, func(p place) bool { return p.path == path })
	if i < 0 {
		return place{}, false
	}
	return o.places[i], true
}

// items gives the items of a list, in order.
func (o outline) items(list string) []place {
	return slices.DeleteFunc(slices.Clone(o.places), func(p place) bool { return parent(p.path) != list || !strings.HasSuffix(p.path, "]") })
}

func (o *outliner) header() string {
	start, isList := o.at, strings.HasPrefix(o.text[o.at:], "[[")
	o.skipAny("[")
	keys, path := o.keys(), ""
	o.skipAny("]")
	for i, key := range keys {
		path = join(path, key)
		if isList && i == len(keys)-1 {
			o.lists[path]++
		}
		if count := o.lists[path]; count > 0 {
			path = item(path, count-1)
		}
	}
	o.places = append(o.places, place{path: path, header: true, start: start, value: o.at, end: o.at})
	return path
}

func (o *outliner) pair(table string, inline bool) {
	start := o.at
	path := join(table, strings.Join(o.keys(), "."))
	o.at++ // the "="
	o.value(path, start, inline)
}

func (o *outliner) keys() []string {
	var keys []string
	for o.skipBlank() {
		start := o.at
		if !o.skipQuoted() {
			o.skipUntil(" \t.=]")
		}
		keys = append(keys, canonical(strings.Trim(o.text[start:o.at], `"'`)))
		if !o.skipBlank() || o.text[o.at] != '.' {
			break
		}
		o.at++
	}
	return keys
}

func (o *outliner) value(path string, start int, inline bool) {
	if !o.skipBlank() {
		return
	}
	index := len(o.places)
	o.places = append(o.places, place{path: path, inline: inline, start: start, value: o.at})
	switch opener := o.text[o.at]; {
	case opener == '[' || opener == '{':
		o.at++
		for i := 0; o.skipBlank() && o.text[o.at] != ']' && o.text[o.at] != '}'; i++ {
			member := len(o.places)
			if opener == '[' {
				o.value(item(path, i), o.at, true)
			} else {
				o.pair(path, true)
			}
			if o.skipBlank() && o.text[o.at] == ',' {
				o.places[member].comma = o.at
				o.at++
			}
		}
		o.at++
	case !o.skipQuoted():
		o.at++
		o.skipUntil(",]}#\r\n")
		o.at = len(strings.TrimRight(o.text[:o.at], " \t"))
	}
	o.places[index].end = o.at
}

func (o *outliner) skipQuoted() bool {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if !strings.HasPrefix(o.text[o.at:], quote) {
			continue
		}
		for o.at += len(quote); o.at < len(o.text) && !strings.HasPrefix(o.text[o.at:], quote); o.at++ {
			if quote[0] == '"' && o.text[o.at] == '\\' {
				o.at++
			}
		}
		o.skipAny(quote[:1])
		return true
	}
	return false
}

// skipBlank passes spaces and comments, and reports whether any text is left.
func (o *outliner) skipBlank() bool {
	for o.skipAny(" \t\r\n"); o.at < len(o.text) && o.text[o.at] == '#'; o.skipAny(" \t\r\n") {
		o.comments = append(o.comments, o.at)
		o.skipUntil("\n")
	}
	return o.at < len(o.text)
}

func (o *outliner) skipAny(characters string) {
	for o.at < len(o.text) && strings.IndexByte(characters, o.text[o.at]) >= 0 {
		o.at++
	}
}

func (o *outliner) skipUntil(characters string) {
	for o.at < len(o.text) && strings.IndexByte(characters, o.text[o.at]) < 0 {
		o.at++
	}
}

// locate gives each problem the file and line of its field, or else of the nearest table around it.
func locate(problems Problems, file, text string) Problems {
	// One item may stand for a list, so the first item's index does not count.
	plain := strings.NewReplacer("[0]", "").Replace
	lines, line, counted := map[string]int{}, 1, 0
	for _, p := range outlineOf(text).places {
		line, counted = line+strings.Count(text[counted:p.start], "\n"), p.start
		for path := plain(p.path); path != "" && lines[path] == 0; path = parent(path) {
			lines[path] = line
		}
		if key := p.path[strings.LastIndexByte(p.path, '.')+1:]; printableKey(key) != key && !strings.HasSuffix(key, "]") {
			lines[plain(strings.TrimSuffix(p.path, key))+printableKey(key)] = line
		}
	}
	located := make(Problems, len(problems))
	for i, problem := range problems {
		problem.File = file
		for path := plain(problem.Field); path != "" && problem.Line == 0; path = parent(path) {
			problem.Line = lines[path]
		}
		located[i] = problem
	}
	return located
}

func parent(path string) string { return path[:max(0, strings.LastIndexAny(path, ".["))] }
