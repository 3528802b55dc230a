package config

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Bind fills a policy type from decoded TOML or JSON, or from text that a person typed.
// Keys that the data lacks keep their values. It forgives what is unambiguous: letter case of keys,
// a number written as text or the reverse, and one item where a list is expected.
func Bind(data, into any) error {
	var problems Problems
	problems.bind("", data, reflect.ValueOf(into).Elem())
	return problems.err()
}

func (ps *Problems) bind(path string, data any, into reflect.Value) {
	if data == nil {
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		if data == "" {
			into.SetZero()
			return
		}
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		ps.bind(path, data, into.Elem())
	case reflect.Struct, reflect.Map:
		ps.bindTable(path, data, into)
	case reflect.Slice:
		list := reflect.ValueOf(data)
		if list.Kind() != reflect.Slice {
			list = reflect.ValueOf([]any{data})
		}
		into.Set(reflect.MakeSlice(into.Type(), list.Len(), list.Len()))
		for i := range list.Len() {
			ps.bind(item(path, i), list.Index(i).Interface(), into.Index(i))
		}
	default:
		ps.bindScalar(path, data, into)
	}
}

func (ps *Problems) bindTable(path string, data any, into reflect.Value) {
	keys := keysOf(into.Type())
	table, ok := data.(map[string]any)
	if !ok {
		ps.add(path, "must be a table, such as { %s = ... }; its keys are %s", keys[0], strings.Join(keys, ", "))
		return
	}
	seen := map[string]bool{}
	for _, written := range slices.Sorted(maps.Keys(table)) {
		key := canonical(written)
		switch {
		case !slices.Contains(keys, key):
			ps.add(join(path, printableKey(key)), "unknown key; %s", Suggest(key, keys))
		case seen[key]:
			ps.add(join(path, key), "is written twice, in different spellings; keep one")
		case into.Kind() == reflect.Struct:
			ps.bind(join(path, key), table[written], into.Field(slices.Index(keys, key)))
		default:
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			name, value := reflect.ValueOf(key).Convert(into.Type().Key()), reflect.New(into.Type().Elem()).Elem()
			if old := into.MapIndex(name); old.IsValid() {
				value.Set(old)
			}
			ps.bind(join(path, key), table[written], value)
			into.SetMapIndex(name, value)
		}
		seen[key] = true
	}
}

func (ps *Problems) bindScalar(path string, data any, into reflect.Value) {
	text, isScalar := scalarText(data)
	_, isBool := data.(bool)
	switch {
	case into.Type() == reflect.TypeFor[policy.Effect]():
		// An effect with no such name stays unset, which the rule's check reports.
		into.SetInt(int64(max(0, slices.Index(policy.EffectNames, canonical(text)))))
	case into.Kind() == reflect.Bool:
		value, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			ps.add(path, "must be true or false")
		}
		into.SetBool(value)
	case into.Kind() == reflect.Int:
		value, err := strconv.Atoi(text)
		if !isScalar || text != "" && err != nil {
			ps.add(path, "must be a whole number")
		}
		into.SetInt(int64(value))
	case !isScalar || isBool:
		ps.add(path, "must be text in quotes")
	default:
		into.SetString(text)
	}
}

func scalarText(data any) (text string, ok bool) {
	switch value := data.(type) {
	case string:
		return strings.TrimSpace(value), true
	case bool:
		return strconv.FormatBool(value), true
	case int64:
		return strconv.FormatInt(value, 10), true
	case float64:
		// JSON has no integers. A fraction or a very large number has lost its spelling, so it must be quoted.
		return strconv.FormatFloat(value, 'f', 0, 64), value == float64(int64(value)) && value < 1<<53
	}
	return "", false
}

// keysOf lists a table's keys. For a struct they are in the order of its fields.
func keysOf(table reflect.Type) []string {
	var keys []string
	switch {
	case table.Kind() == reflect.Struct:
		for field := range table.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "-" {
				keys = append(keys, key)
			}
		}
	case table.Key() == reflect.TypeFor[policy.Kind]():
		keys = names(policy.Kinds)
	default:
		keys = names(LevelKeys())
	}
	return keys
}

// LevelKeys lists the keys of a table of levels: default, then the capabilities.
func LevelKeys() []policy.Capability {
	return append([]policy.Capability{policy.Default}, policy.Capabilities...)
}

func names[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// canonical gives the one spelling of a key or of a word from a fixed list.
func canonical(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "-", "_")
}

// printableKey hides a key that is not a plain word, since a pasted secret can land on either side of the "=".
func printableKey(key string) string {
	if len(key) > 24 || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "" || builtInScanner().Mask(key) != key {
		return "…"
	}
	return key
}

func builtInScanner() *secrets.Scanner {
	scanner, _ := secrets.New(policy.Secrets{}) // only an owner's pattern can fail to compile
	return scanner
}

// visit calls each for every text, number and flag in a value, with its path. It may change them.
func visit(path string, value reflect.Value, each func(path string, leaf reflect.Value)) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			visit(path, value.Elem(), each)
		}
	case reflect.Struct:
		for i, key := range keysOf(value.Type()) {
			visit(join(path, key), value.Field(i), each)
		}
	case reflect.Slice:
		for i := range value.Len() {
			visit(item(path, i), value.Index(i), each)
		}
	case reflect.Map:
		for _, key := range keysOf(value.Type()) {
			name := reflect.ValueOf(key).Convert(value.Type().Key())
			if old := value.MapIndex(name); old.IsValid() {
				element := reflect.New(old.Type()).Elem()
				element.Set(old)
				visit(join(path, key), element, each)
				value.SetMapIndex(name, element)
			}
		}
	default:
		each(path, value)
	}
}

// SetField sets one value by its dotted key, such as "levels.ssh" or "secret.env". Empty text clears it.
func SetField(into any, key string, value any) error { return Bind(nest(key, value), into) }

func nest(key string, value any) any {
	for _, part := range slices.Backward(strings.Split(key, ".")) {
		value = map[string]any{part: value}
	}
	return value
}
