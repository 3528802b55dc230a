package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/pretty"
)

// document is JSON text that is edited by splicing, so that every byte outside an edit stays as it was.
type document struct {
	text string
	root hujson.Value
	// newline and indent are the file's own; both are empty in a file written on one line.
	newline, indent string
	// wasEmpty holds the text of each object or array that was empty before an entry went in, by its path.
	wasEmpty map[string]string
}

func parseDocument(text string, format Format) (*document, error) {
	d := &document{newline: "\n", indent: "  ", wasEmpty: map[string]string{}}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if format == Text {
		d.text = text
		return d, nil
	}
	if strings.TrimSpace(text) == "" {
		d.wasEmpty[""], text = text, "{}"+d.newline
	}
	plain := []byte(text)
	if format == JSONWithComments {
		plain = pretty.Spec(plain) // which keeps every offset
	}
	if err := json.Unmarshal(plain, &struct{}{}); err != nil {
		return nil, explainJSON(text, format, err)
	}
	d.set(text)
	members, isObject := d.root.Value.(*hujson.Object)
	if !isObject {
		return nil, errNotObject
	}
	if len(members.Members) > 0 {
		if first := members.Members[0].Name; bytes.ContainsRune(first.BeforeExtra, '\n') {
			d.indent = d.indentAt(first.StartOffset)
		} else {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

func (d *document) set(text string) {
	d.text = text
	d.root, _ = hujson.Parse([]byte(text)) // checked on entry, and every edit keeps it valid
}

func (d *document) splice(from, to int, text string) { d.set(d.text[:from] + text + d.text[to:]) }

// indentAt gives the indentation of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// item is an array's element or an object's member.
type item struct {
	key   string
	start int
	value *hujson.Value
}

func items(container *hujson.Value) []item {
	var all []item
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			member := &c.Members[i]
			all = append(all, item{member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, item{fmt.Sprint(i), c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// lastIndex finds a key as clients do: of two members with one name, the last counts.
func lastIndex(all []item, key string) int {
	for i, it := range slices.Backward(all) {
		if it.key == key {
			return i
		}
	}
	return -1
}

// find follows keys and array indexes, and gives nil where there is nothing.
func (d *document) find(path ...string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		all := items(value)
		i := lastIndex(all, key)
		if i < 0 {
			return nil
		}
		value = all[i].value
	}
	return value
}

// Decode fills into from the value at a path, and reports whether there is one of the right type.
func (d *document) Decode(into any, path ...string) bool {
	value := d.find(path...)
	return value != nil && json.Unmarshal(pretty.Spec([]byte(d.text[value.StartOffset:value.EndOffset])), into) == nil
}

// put adds a member to the object at a path, making the objects on the way.
func (d *document) put(path []string, key string, value any) error {
	if d.find(path...) == nil {
		return d.put(path[:len(path)-1], path[len(path)-1], map[string]any{key: value})
	}
	return d.insert(path, '{', key, value)
}

// push adds an element to the array at a path, making it if need be.
func (d *document) push(path []string, value any) error {
	if d.find(path...) == nil {
		return d.put(path[:len(path)-1], path[len(path)-1], []any{value})
	}
	return d.insert(path, '[', "", value)
}

func (d *document) insert(path []string, kind hujson.Kind, key string, value any) error {
	container := d.find(path...)
	if container.Value.Kind() != kind {
		return fmt.Errorf("%q should start with %c", strings.Join(path, "."), kind)
	}
	outer, siblings := d.indentAt(container.StartOffset), items(container)
	if d.newline == "" {
		outer = ""
	}
	text, err := d.render(key, value, outer+d.indent)
	if err != nil {
		return err
	}
	text = d.newline + outer + d.indent + text
	if len(siblings) > 0 {
		end := siblings[len(siblings)-1].value.EndOffset
		remark := d.remarkAt(end)
		d.splice(end, end+len(remark), ","+remark+text)
		return nil
	}
	if d.hasComment(container.StartOffset, container.EndOffset) {
		d.splice(container.StartOffset+1, container.StartOffset+1, text)
		return nil
	}
	if _, known := d.wasEmpty[strings.Join(path, ".")]; !known {
		d.wasEmpty[strings.Join(path, ".")] = d.text[container.StartOffset:container.EndOffset]
	}
	d.splice(container.StartOffset+1, container.EndOffset-1, text+d.newline+outer)
	return nil
}

// remarkAt gives the comment that ends a line, if only that follows an offset.
func (d *document) remarkAt(offset int) string {
	line, _, _ := strings.Cut(d.text[offset:], "\n")
	if line = strings.TrimSuffix(line, "\r"); d.newline == "" || !strings.HasPrefix(strings.TrimLeft(line, " \t"), "//") {
		return ""
	}
	return line
}

// hasComment looks at a stretch between values.
func (d *document) hasComment(from, to int) bool { return strings.Contains(d.text[from:to], "/") }

func (d *document) render(key string, value any, margin string) (string, error) {
	var text strings.Builder
	if key != "" {
		text.WriteString(string(hujson.String(key)) + ": ")
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, d.indent)
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", d.newline), err
}

// remove undoes put or push. A container left empty goes too, unless it was there before.
func (d *document) remove(path ...string) {
	parent := path[:len(path)-1]
	container := d.find(parent...)
	siblings := items(container)
	i := lastIndex(siblings, path[len(path)-1])
	before, wasThere := d.wasEmpty[strings.Join(parent, ".")]
	switch {
	case i < 0:
	case d.removeAmongComments(container, siblings, i):
	case i > 0:
		d.splice(siblings[i-1].value.EndOffset, siblings[i].value.EndOffset, "")
	case len(siblings) > 1:
		d.splice(siblings[0].start, siblings[1].start, "")
	case wasThere && strings.TrimSpace(before) != "":
		d.splice(container.StartOffset, container.EndOffset, before)
	case len(parent) == 0:
		d.splice(container.StartOffset, container.EndOffset, "{}")
	default:
		d.remove(parent...)
	}
}

// removeAmongComments takes out an item, its comma and the space before it, if a comment stands beside it that must stay.
func (d *document) removeAmongComments(container *hujson.Value, siblings []item, i int) bool {
	start, end := siblings[i].start, siblings[i].value.EndOffset
	previous, next := container.StartOffset+1, container.EndOffset-1
	if i > 0 {
		previous = siblings[i-1].value.EndOffset
	}
	if i+1 < len(siblings) {
		next = siblings[i+1].start
	}
	if !d.hasComment(previous, start) && !d.hasComment(end, next) {
		return false
	}
	before, after := strings.TrimRight(d.text[previous:start], " \t\r\n"), d.text[end:next]
	// A comment to the end of the line must not swallow what follows it.
	swallows := endsInLineComment(before) && !strings.HasPrefix(after, d.newline)
	extra := len(siblings[i].value.AfterExtra)
	if commaFollows := strings.HasPrefix(after[min(extra, len(after)):], ","); commaFollows && (i == 0 || i+1 < len(siblings) || swallows) {
		after = after[:extra] + after[extra+1:]
	} else if i > 0 {
		extra = len(siblings[i-1].value.AfterExtra)
		before = before[:extra] + before[extra+1:]
	}
	if swallows && !strings.HasPrefix(after, d.newline) {
		before += d.newline
	}
	d.splice(previous, next, before+after)
	return true
}

func endsInLineComment(between string) bool {
	return strings.Contains(between[strings.LastIndexByte(between, '\n')+1:], "//")
}

// isBlank reports whether nothing is left that a person wrote.
func (d *document) isBlank() bool {
	text := strings.Join(strings.Fields(d.text), "")
	return text == "" || text == "{}"
}

// String gives the text. A file that was blank, and holds nothing again, is blank again.
func (d *document) String() string {
	if before, wasThere := d.wasEmpty[""]; wasThere && strings.TrimSpace(before) == "" && d.isBlank() {
		return before
	}
	return d.text
}
