package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"relaybay/internal/client"
)

// Tables is the part of a TOML file that is some tables of relaybay's, at its end.
// They carry no marks, since a client that rewrites the file may put tables of its own between any two.
type Tables struct {
	Text string
	// Owns reports whether a table, by its dotted name and its text, is one of them.
	Owns func(name, body string) bool
}

// table is where a table lies: from its header's line to the end of its last value's.
type table struct {
	name       string
	start, end int
}

func (t Tables) owned(text string) ([]table, error) {
	if _, err := decodeTOML(text); err != nil {
		return nil, err
	}
	var tables []table
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind != unstable.Table && node.Kind != unstable.ArrayTable {
			continue
		}
		var keys []string
		offset := 0
		for key := node.Key(); key.Next(); {
			keys, offset = append(keys, string(key.Node().Data)), int(key.Node().Raw.Offset)
		}
		start := strings.LastIndexByte(text[:offset], '\n') + 1
		if n := len(tables); n > 0 {
			tables[n-1].end = start
		}
		tables = append(tables, table{strings.Join(keys, "."), start, len(text)})
	}
	for i, found := range tables {
		tables[i].end = found.start + lengthWithoutTrailer(text[found.start:found.end])
	}
	return slices.DeleteFunc(tables, func(found table) bool { return !t.Owns(found.name, text[found.start:found.end]) }), nil
}

// lengthWithoutTrailer leaves off the blank lines and comments at a table's end, which belong to what follows.
func lengthWithoutTrailer(body string) (length int) {
	offset := 0
	for line := range strings.Lines(body) {
		offset += len(line)
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			length = offset
		}
	}
	return length
}

func (t Tables) isIn(f *File, _ *receipt) bool {
	owned, _ := t.owned(f.text)
	return len(owned) > 0
}

func (t Tables) add(f *File, r *receipt) error {
	wanted := strings.ReplaceAll(strings.TrimSpace(t.Text), "\n", f.newline)
	if strings.Contains(f.text, wanted) && t.isIn(f, r) {
		return nil
	}
	if err := t.remove(f, r); err != nil {
		return err
	}
	switch {
	case f.text == "":
		f.text = wanted + f.newline
	case strings.HasSuffix(f.text, "\n"):
		f.text += f.newline + wanted + f.newline
	default:
		f.text += f.newline + f.newline + wanted
	}
	if _, err := decodeTOML(f.text); err != nil {
		return fmt.Errorf("it sets inline what relaybay would add as a table, %s", strings.Fields(t.Text)[0])
	}
	return nil
}

func (t Tables) remove(f *File, _ *receipt) error {
	owned, err := t.owned(f.text)
	for _, found := range slices.Backward(owned) {
		before := f.text[:found.start]
		if rest := strings.TrimSuffix(before, f.newline); rest == "" || strings.HasSuffix(rest, "\n") {
			before = rest // the blank line that add put there
		}
		if f.text[found.end-1] != '\n' {
			before = strings.TrimSuffix(before, f.newline)
		}
		f.text = before + f.text[min(found.end, len(f.text)):]
	}
	return err
}

func decodeTOML(text string) (json.RawMessage, error) {
	values := map[string]any{}
	err := toml.Unmarshal([]byte(text), &values)
	if broken, found := errors.AsType[*toml.DecodeError](err); found {
		line, _ := broken.Position()
		return nil, fmt.Errorf("line %d is not TOML", line)
	}
	if err != nil {
		return nil, errors.New("it is not TOML")
	}
	return json.Marshal(values)
}

// ReadTOML is ReadHooks for a TOML file. What it gives can be looked into like a JSON file, but not edited.
func (s *Survey) ReadTOML(path string, scope client.Scope) *File {
	f := s.Read(path, Text, scope)
	values, err := decodeTOML(f.text)
	if err != nil {
		s.Warn("mend the file", "%v", f.refuse(err))
	}
	f.document, _ = parseDocument(string(values), JSON) // which json.Marshal wrote, or is empty
	s.Hooks = append(s.Hooks, f.Hooks()...)
	return f
}
