package config

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// The edits here each change one thing in valid TOML that ends in a newline. None of them drops a comment.

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int { return at + strings.IndexByte(text[at:], '\n') + 1 }

func insert(text string, at int, added string) string { return text[:at] + added + text[at:] }

// tableEnd gives the end of the last line of keys under a header, or before the first header for "".
func (o outline) tableEnd(text, table string) int {
	end, inside := 0, table == ""
	for _, p := range o.places {
		if p.header {
			inside = p.path == table
		}
		if inside {
			end = max(end, lineEnd(text, p.end))
		}
	}
	return end
}

// cut takes out a span but for its comments, and with it a line that is left blank.
func (o outline) cut(text string, start, end int) string {
	var kept strings.Builder
	for _, at := range o.comments {
		if start <= at && at < end {
			kept.WriteString(text[at:lineEnd(text, at)])
		}
	}
	before, after := text[:start]+kept.String(), text[end:]
	if before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n[") {
		after = strings.TrimLeft(after, " \t")
	}
	if line := lineStart(before, len(before)); strings.TrimSpace(before[line:]) == "" && after[0] == '\n' {
		return before[:line] + after[1:]
	}
	return before + after
}

// remove takes out a key, an item of a list, or a table with its keys.
func remove(text, path string) string {
	o := outlineOf(text)
	p, found := o.find(path)
	before := strings.TrimRight(text[:p.start], " \t")
	switch {
	case !found:
		return text
	case p.header:
		left := o.cut(text, p.start, o.tableEnd(text, path)-1)
		if rest := left[len(before):]; strings.HasSuffix(before, "\n\n") && (rest == "" || rest[0] == '\n') {
			return before[:len(before)-1] + rest // the blank line that set the table apart
		}
		return left
	case p.comma > 0:
		return o.cut(text, p.start, p.comma+1)
	case p.inline && strings.HasSuffix(before, ","):
		return o.cut(text, len(before)-1, p.end)
	}
	return o.cut(text, p.start, p.end)
}

// setValue replaces or adds one key.
func setValue(text, path, value string) string {
	o := outlineOf(text)
	p, found := o.find(path)
	switch {
	case !found:
		return addValue(text, o, path, value)
	case text[p.value] == '[' && value[0] == '[':
		return setItems(text, path, value)
	}
	return text[:p.value] + value + text[p.end:]
}

func addValue(text string, o outline, path, value string) string {
	line := func(table string) string { return strings.TrimPrefix(path, table+".") + " = " + value }
	own := parent(path)
	for table := own; ; table = parent(table) {
		p, found := o.find(table)
		switch {
		case found && !p.header && strings.HasPrefix(strings.TrimSpace(text[p.value+1:]), "}"):
			return insert(text, p.value+1, " "+line(table)+" ")
		case found && !p.header:
			return insert(text, p.value+1, " "+line(table)+",")
		case found:
			return insert(text, o.tableEnd(text, table), line(table)+"\n")
		case table == "":
			// A table that dotted keys have begun cannot be given a header later.
			end := o.tableEnd(text, "")
			if slices.ContainsFunc(o.places, func(p place) bool { return p.start < end && strings.HasPrefix(p.path, own+".") }) {
				return insert(text, end, path+" = "+value+"\n")
			}
			if text != "" {
				text += "\n"
			}
			return text + "[" + own + "]\n" + line(own) + "\n"
		}
	}
}

// setItems changes a list of texts item by item, so that each comment stays beside its own.
func setItems(text, path, list string) string {
	before, after := itemTexts(text, path), itemTexts("list = "+list, "list")
	for _, step := range align(before, after) {
		switch {
		case step.from == absent:
			text = insertItem(text, path, step.at, after[step.at])
		case step.removes:
			text = remove(text, item(path, step.at))
		case before[step.from] != after[step.at]:
			text = setValue(text, item(path, step.at), after[step.at])
		}
	}
	return text
}

// itemTexts gives a list's items in one spelling, whichever quotes they have.
func itemTexts(text, path string) (texts []string) {
	for _, p := range outlineOf(text).items(path) {
		var decoded struct{ Item any }
		_, _ = toml.Decode("item = "+text[p.value:p.end], &decoded) // it is part of a text that has been parsed
		texts = append(texts, inline(decoded.Item))
	}
	return texts
}

// insertItem adds to a list in brackets: on a line of its own, if that is how the list is laid out.
func insertItem(text, path string, index int, value string) string {
	o := outlineOf(text)
	list, _ := o.find(path)
	items, at, space, indent := o.items(path), list.value+1, "", "  "
	if index > 0 {
		previous := items[index-1]
		if previous.comma == 0 {
			text, previous.comma = insert(text, previous.end, ","), previous.end
		}
		at, space = previous.comma+1, " "
		if lead := text[lineStart(text, previous.start):previous.start]; strings.TrimSpace(lead) == "" {
			indent = lead
		}
	}
	switch rest := strings.TrimSpace(text[at:lineEnd(text, at)]); {
	case rest == "" || rest[0] == '#':
		return insert(text, lineEnd(text, at), indent+value+",\n")
	case index == len(items):
		return insert(text, at, space+value)
	case index == 0:
		return insert(text, at, value+", ")
	}
	return insert(text, at, " "+value+",")
}

// insertTable adds to a list of tables, in the form that the list has.
func insertTable(text, path string, index int, table any) string {
	o := outlineOf(text)
	if _, bracketed := o.find(path); bracketed {
		return insertItem(text, path, index, inline(table))
	}
	if above, found := o.find(parent(path)); found && !above.header {
		return addValue(text, o, path, "["+inline(table)+"]")
	}
	var added strings.Builder
	writeTable(&added, "[["+path+"]]", table)
	if next, found := o.find(item(path, index)); found {
		return insert(text, lineStart(text, next.start), added.String()+"\n")
	}
	if text != "" {
		text += "\n"
	}
	return text + added.String()
}

// asList spells as a list the one table that may stand for it.
func asList(text, path string) string {
	p, found := outlineOf(text).find(path)
	switch {
	case found && p.header:
		return insert(insert(text, p.end, "]"), p.start, "[")
	case found && text[p.value] == '{':
		return insert(insert(text, p.end, "]"), p.value, "[")
	}
	return text
}
