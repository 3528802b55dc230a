package powershell

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/powershell/syntax"
)

type kind uint8

const (
	isNull kind = iota
	isText
	isTruth
	isList
	isTable
	isBlock
	// isOutput is all that a program prints, which is split into lines only where somebody looks at them.
	isOutput
)

// value is what is known of a PowerShell value. Numbers are text, and what cannot be known is text with a hole in it.
type value struct {
	kind kind
	text string
	// items are those of a list, or the values of a table's keys.
	items  []value
	keys   []string
	block  *syntax.Block
	stream bash.Stream
}

func textOf(text string) value { return value{kind: isText, text: text} }

func unknown() value { return textOf(bash.Hole) }

func truth(holds bool) value { return value{kind: isTruth, text: strconv.FormatBool(holds)} }

// listOf gives several values as a list, but one as itself and none as null, as PowerShell does with output.
func listOf(values []value) value {
	switch len(values) {
	case 0:
		return value{}
	case 1:
		return values[0]
	}
	return value{kind: isList, items: values}
}

func textsOf(texts []string) value {
	list := value{kind: isList}
	for _, text := range texts {
		list.items = append(list.items, textOf(text))
	}
	return list
}

func linesOf(stream bash.Stream) []value {
	if stream == nil {
		return nil
	}
	return []value{{kind: isOutput, stream: stream}}
}

func streamOf(values []value) bash.Stream {
	var parts []bash.Stream
	for _, v := range values {
		if v.kind == isOutput {
			parts = append(parts, v.stream)
		} else {
			parts = append(parts, func() string { return v.joined("\n") + "\n" })
		}
	}
	return bash.Concat(parts...)
}

// String gives the value as it stands inside a string.
func (v value) String() string { return v.joined(" ") }

func (v value) joined(separator string) string {
	switch v.kind {
	case isList:
		return strings.Join(v.texts(), separator)
	case isTable:
		return bash.Hole
	case isBlock:
		return v.block.Source
	case isOutput:
		return strings.TrimRight(v.stream.Read(), "\r\n")
	}
	return v.text
}

func (v value) texts() []string {
	var texts []string
	for _, item := range v.list() {
		texts = append(texts, item.String())
	}
	return texts
}

// list gives what a pipeline or a loop would take one by one.
func (v value) list() []value {
	switch v.kind {
	case isNull:
		return nil
	case isList:
		return v.items
	case isOutput:
		return textsOf(strings.SplitN(v.String(), "\n", maxRounds)).items
	}
	return []value{v}
}

// flattened gives values with a program's output as its lines.
func flattened(values []value) []value {
	var items []value
	for _, v := range values {
		items = append(items, v.list()...)
	}
	return items
}

func (v value) isKnown() bool { return v.kind == isTable || !bash.HasHole(v.String()) }

// holds reports whether a known value counts as true.
func (v value) holds() bool {
	if v.kind == isTruth {
		return v.text == "true"
	}
	return v.String() != "" && v.text != "0"
}

// field gives the value of a table's key, in any letter case.
func (v value) field(key string) (value, bool) {
	for i, own := range slices.Backward(v.keys) {
		if strings.EqualFold(own, key) {
			return v.items[i], true
		}
	}
	return value{}, false
}

func (v value) with(key string, item value) value {
	return value{kind: isTable, keys: append(slices.Clip(v.keys), key), items: append(slices.Clip(v.items), item)}
}

// size is about the bytes that the value takes, which is what building it is charged.
func (v value) size() int {
	size := len(v.text)
	for _, item := range v.items {
		size += stepCost + item.size()
	}
	return size
}

// json gives the value as ConvertTo-Json would, except that numbers are strings.
func (v value) json() string {
	var parts []string
	for i, item := range v.items {
		if parts = append(parts, item.json()); v.kind == isTable {
			parts[i] = textOf(v.keys[i]).json() + ":" + parts[i]
		}
	}
	switch v.kind {
	case isTable:
		return "{" + strings.Join(parts, ",") + "}"
	case isList:
		return "[" + strings.Join(parts, ",") + "]"
	case isTruth:
		return v.text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(v.String()) + `"`
}

// slashed gives a path with the slashes that the rest of the guard uses.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }
