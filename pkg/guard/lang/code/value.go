package code

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
)

const (
	hole = string(query.Hole)
	// maxPath bounds how much of a long chain of members is remembered.
	maxPath = 256
)

// value is what is known of an expression.
type value struct {
	// text is a string or number, or the base address of a client.
	text   string
	isText bool
	// path is how it was reached, such as "requests.Session.post", and family what its module is.
	path   string
	family family
	// items are the members of a list or mapping, or the arguments of a call.
	items []item
	// given is what the run's arguments or settings make of it, if isGiven. It is empty for what is false or unset.
	given   string
	isGiven bool
	// isImported says that it is a module or a name in one, and holdsWayIn that it was made from a client, a variable or an address.
	isImported, holdsWayIn bool
}

// item has no key in a list, or as a positional argument.
type item struct {
	key string
	value
}

func textOf(text string) value { return value{text: text, isText: true, family: offline} }

// String gives the text, or a hole if it is not known.
func (v value) String() string {
	if v.isText {
		return v.text
	}
	return hole
}

func (v value) exists() bool {
	return v.isText || v.path != "" || v.items != nil || v.family != unresolved
}

// texts gives the items of a list, or the value itself.
func (v value) texts() []string {
	if v.items == nil {
		return []string{v.String()}
	}
	var texts []string
	for _, one := range v.items {
		if one.key == "" {
			texts = append(texts, one.texts()...)
		}
	}
	return texts
}

// name gives the last part of the path.
func (v value) name() string { return v.path[strings.LastIndexByte(v.path, '.')+1:] }

// at gives the positional item n.
func (v value) at(n int) value {
	for _, one := range v.items {
		if one.key == "" {
			n--
			if n < 0 {
				return one.value
			}
		}
	}
	return value{}
}

// field gives the first item with one of keys, in any letter case.
func (v value) field(keys lexicon.Set) value {
	if i := slices.IndexFunc(v.items, func(one item) bool { return keys.Has(strings.ToLower(one.key)) }); i >= 0 {
		return v.items[i].value
	}
	return value{}
}

// option gives a keyword argument, or a field of a mapping that is passed as one.
func (v value) option(keys lexicon.Set) value {
	found := v.field(keys)
	for n := 0; n < 3 && !found.exists(); n++ {
		found = v.at(n).field(keys)
	}
	return found
}

func firstOf(values ...value) value {
	if i := slices.IndexFunc(values, value.exists); i >= 0 {
		return values[i]
	}
	return value{}
}

// encode writes v as JSON would, within the reader's bounds.
func (r *reader) encode(v value) string {
	if v.items == nil || !r.enter() {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(r.charged(v.String())) + `"`
	}
	defer r.leave()
	parts, brackets := make([]string, len(v.items)), "[]"
	for i, one := range v.items {
		parts[i] = r.encode(one.value)
		if one.key != "" {
			parts[i], brackets = strconv.Quote(one.key)+":"+parts[i], "{}"
		}
	}
	return brackets[:1] + strings.Join(parts, ",") + brackets[1:]
}

// fill puts arguments in the place of %s, {} and {name}.
func (r *reader) fill(format string, arguments value) value {
	var out strings.Builder
	for next := 0; r.spend(len(arguments.items)); {
		at := strings.IndexAny(format, "%{")
		if at < 0 || at+1 == len(format) {
			break
		}
		name, _, closed := strings.Cut(format[at+1:min(len(format), at+maxPath)], "}")
		length := len(name) + 2
		if format[at] == '%' && format[at+1] == '(' {
			name, _, closed = strings.Cut(format[at+2:min(len(format), at+maxPath)], ")s")
			length = len(name) + len("%()s")
		} else if format[at] == '%' {
			name, closed, length = "", strings.ContainsRune("sd", rune(format[at+1])), 2
		}
		if !closed || strings.HasSuffix(format[:at], "$") || strings.ContainsAny(name, " \"\n") {
			out.WriteString(format[:at+1])
			format = format[at+1:]
			continue
		}
		name, field, hasField := strings.Cut(strings.ToLower(name), ".")
		argument := arguments.field(lexicon.Set(name))
		if n, err := strconv.Atoi(name); err == nil {
			argument = arguments.at(n)
		} else if name == "" {
			argument = arguments.at(next)
			next++
		}
		if hasField {
			argument = argument.field(lexicon.Set(field))
		}
		out.WriteString(format[:at] + r.charged(argument.String()))
		format = format[at+length:]
	}
	return textOf(out.String() + format)
}
