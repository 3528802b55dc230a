// Package binding fills the map's and the policy's types from decoded TOML or JSON.
// It stands apart from config so that the hook can read a relaybay.toml without linking the checks.
package binding

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// Fault is a value that does not fit. For a key that its table lacks, Key and Known are set instead of Message.
type Fault struct {
	Path, Message string
	Key           string
	Known         []string
}

// Faults lists what did not fit.
type Faults []Fault

func (fs *Faults) add(path, message string) { *fs = append(*fs, Fault{Path: path, Message: message}) }

// Fill sets all that fits, and keeps the values of keys that the data lacks. It forgives what is unambiguous:
// letter case of keys, a number written as text or the reverse, and one item where a list is expected.
func Fill(path string, data any, into reflect.Value) Faults {
	var faults Faults
	faults.bind(path, data, into)
	return faults
}

func (fs *Faults) bind(path string, data any, into reflect.Value) {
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
		fs.bind(path, data, into.Elem())
	case reflect.Struct, reflect.Map:
		fs.bindTable(path, data, into)
	case reflect.Slice:
		list := reflect.ValueOf(data)
		if list.Kind() != reflect.Slice {
			list = reflect.ValueOf([]any{data})
		}
		into.Set(reflect.MakeSlice(into.Type(), list.Len(), list.Len()))
		for i := range list.Len() {
			fs.bind(Item(path, i), list.Index(i).Interface(), into.Index(i))
		}
	default:
		fs.bindScalar(path, data, into)
	}
}

func (fs *Faults) bindTable(path string, data any, into reflect.Value) {
	keys := Keys(into.Type())
	table, ok := data.(map[string]any)
	if !ok {
		fs.add(path, "must be a table, such as { "+keys[0]+" = ... }; its keys are "+strings.Join(keys, ", "))
		return
	}
	seen := map[string]bool{}
	for _, written := range slices.Sorted(maps.Keys(table)) {
		key := Canonical(written)
		switch {
		case !slices.Contains(keys, key):
			*fs = append(*fs, Fault{Path: path, Key: key, Known: keys})
		case seen[key]:
			fs.add(Join(path, key), "is written twice, in different spellings; keep one")
		case into.Kind() == reflect.Struct:
			fs.bind(Join(path, key), table[written], into.Field(slices.Index(keys, key)))
		default:
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			name, value := reflect.ValueOf(key).Convert(into.Type().Key()), reflect.New(into.Type().Elem()).Elem()
			if old := into.MapIndex(name); old.IsValid() {
				value.Set(old)
			}
			fs.bind(Join(path, key), table[written], value)
			into.SetMapIndex(name, value)
		}
		seen[key] = true
	}
}

func (fs *Faults) bindScalar(path string, data any, into reflect.Value) {
	text, isScalar := scalarText(data)
	_, isBool := data.(bool)
	switch {
	case into.Type() == reflect.TypeFor[policy.Effect]():
		// An effect with no such name stays unset, which the rule's check reports.
		into.SetInt(int64(max(0, slices.Index(policy.EffectNames, Canonical(text)))))
	case into.Kind() == reflect.Bool:
		value, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			fs.add(path, "must be true or false")
		}
		into.SetBool(value)
	case into.Kind() == reflect.Int:
		value, err := strconv.Atoi(text)
		if !isScalar || text != "" && err != nil {
			fs.add(path, "must be a whole number")
		}
		into.SetInt(int64(value))
	case !isScalar || isBool:
		fs.add(path, "must be text in quotes")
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

// Keys lists a table's keys. For a struct they are in the order of its fields.
func Keys(table reflect.Type) []string {
	var keys []string
	switch {
	case table.Kind() == reflect.Struct:
		for field := range table.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "-" {
				keys = append(keys, key)
			}
		}
	case table.Key() == reflect.TypeFor[policy.Kind]():
		for _, kind := range policy.Kinds {
			keys = append(keys, string(kind))
		}
	default:
		keys = []string{string(policy.Default)}
		for _, capability := range policy.Capabilities {
			keys = append(keys, string(capability))
		}
	}
	return keys
}

// Canonical gives the one spelling of a key or of a word from a fixed list.
func Canonical(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "-", "_")
}

// Join gives the path of a table's key.
func Join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// Item gives the path of a list's item.
func Item(path string, index int) string { return path + "[" + strconv.Itoa(index) + "]" }
