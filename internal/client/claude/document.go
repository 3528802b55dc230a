package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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

// parseDocument takes strict JSON only: Claude Code drops a whole file for one comment or trailing comma.
func parseDocument(text string) (*document, error) {
	d := &document{newline: "\n", indent: "  ", wasEmpty: map[string]string{}}
	if strings.TrimSpace(text) == "" {
		d.wasEmpty[""], text = text, "{}\n"
	}
	if err := json.Unmarshal([]byte(text), &struct{}{}); err != nil {
		return nil, explainJSON(text, err)
	}
	d.set(text)
	members, isObject := d.root.Value.(*hujson.Object)
	switch {
	case !isObject:
		return nil, errNotObject
	case strings.Contains(text, "\r\n"):
		d.newline = "\r\n"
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

// lastIndex finds a key as Claude Code does: of two members with one name, the last counts.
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

// decode fills into from the value at a path, and reports whether there is one of the right type.
func (d *document) decode(into any, path ...string) bool {
	value := d.find(path...)
	return value != nil && json.Unmarshal([]byte(d.text[value.StartOffset:value.EndOffset]), into) == nil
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
		d.splice(end, end, ","+text)
		return nil
	}
	if _, known := d.wasEmpty[strings.Join(path, ".")]; !known {
		d.wasEmpty[strings.Join(path, ".")] = d.text[container.StartOffset:container.EndOffset]
	}
	d.splice(container.StartOffset+1, container.EndOffset-1, text+d.newline+outer)
	return nil
}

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

// String gives the text. A file that was blank, and holds nothing again, is blank again.
func (d *document) String() string {
	if before, wasThere := d.wasEmpty[""]; wasThere && strings.TrimSpace(before) == "" && len(items(&d.root)) == 0 {
		return before
	}
	return d.text
}
