package config

import (
	"reflect"
	"slices"
	"strings"

	"relaybay/pkg/config/binding"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Bind fills a policy type from decoded TOML or JSON, or from text that a person typed.
// See binding.Fill for what it forgives.
func Bind(data, into any) error {
	var problems Problems
	problems.bind("", data, reflect.ValueOf(into).Elem())
	return problems.err()
}

func (ps *Problems) bind(path string, data any, into reflect.Value) {
	for _, fault := range binding.Fill(path, data, into) {
		if fault.Known != nil {
			ps.add(join(fault.Path, printableKey(fault.Key)), "unknown key; %s", Suggest(fault.Key, fault.Known))
		} else {
			ps.add(fault.Path, "%s", fault.Message)
		}
	}
}

func keysOf(table reflect.Type) []string { return binding.Keys(table) }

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

func canonical(word string) string { return binding.Canonical(word) }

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
