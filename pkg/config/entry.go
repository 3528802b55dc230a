package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/policy"
)

// EntryKinds lists the keys of an environment's access map, in the order in which they are shown.
var EntryKinds = []string{"stages", "hosts", "paths", "files", "containers", "ssh", "kubectl", "database", "gitops", "cloud", "mcp", "link", "sign_in"}

// ValueField is the one field of an entry that is plain text: a stage, host, path, file or container.
const ValueField = "value"

// Entry is one item of an environment's access map.
type Entry struct {
	Kind  string `json:"kind"`
	Index int    `json:"index"`
	// Value is a string, or a policy.SSH, policy.Database and so on.
	Value any `json:"value"`
}

// Entries lists an environment's access map.
func Entries(env *policy.Environment) []Entry {
	var entries []Entry
	for _, kind := range EntryKinds {
		if list := entryList(env, kind); list.Kind() == reflect.Slice {
			for i := range list.Len() {
				entries = append(entries, Entry{kind, i, list.Index(i).Interface()})
			}
		} else if !list.IsNil() {
			entries = append(entries, Entry{kind, 0, list.Elem().Interface()})
		}
	}
	return entries
}

// entryList gives the environment's field for a kind: a slice, or for sign_in a pointer.
func entryList(env *policy.Environment, kind string) reflect.Value {
	return reflect.ValueOf(env).Elem().Field(slices.Index(environmentKeys(), kind))
}

var environmentKeys = sync.OnceValue(func() []string { return keysOf(reflect.TypeFor[policy.Environment]()) })

// Path is the entry's place in its environment, as Problems name it.
func (e Entry) Path() string {
	if e.Kind == "sign_in" {
		return e.Kind
	}
	return item(e.Kind, e.Index)
}

// Text gives the whole entry as a TOML value.
func (e Entry) Text() string { return inline(e.Value) }

// Title names what the entry points at. Two versions of an entry have the same title.
func (e Entry) Title() string {
	titled := func(separator string, parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	}
	switch v := e.Value.(type) {
	case string:
		return v
	case policy.SSH:
		return cmp.Or(v.Alias, v.Host)
	case policy.Kubectl:
		return titled("/", cmp.Or(v.Context, v.Server), v.Namespace)
	case policy.Database:
		return cmp.Or(titled("/", cmp.Or(v.Host, v.PortForward), v.Name), v.Type)
	case policy.GitOps:
		return titled("#", v.Repository, v.Branch)
	case policy.Cloud:
		return titled("/", v.Provider, v.ID)
	case policy.MCP:
		return v.Server
	case policy.Link:
		return v.URL
	}
	return ""
}

// Fields gives the entry's set values by dotted key, as a form or flag holds them.
func (e Entry) Fields() map[string]string {
	fields := map[string]string{}
	visit("", reflect.ValueOf(e.Value), func(path string, leaf reflect.Value) {
		if !leaf.IsZero() || leaf.Kind() == reflect.Bool {
			fields[cmp.Or(path, ValueField)] = fmt.Sprint(leaf.Interface())
		}
	})
	return fields
}

// EntryFields lists the dotted keys that an entry of a kind can have.
func EntryFields(kind string) []string {
	element := entryList(&policy.Environment{}, kind).Type().Elem()
	if element.Kind() == reflect.String {
		return []string{ValueField}
	}
	var fields []string
	for _, key := range keysOf(element) {
		if key != "secret" {
			fields = append(fields, key)
			continue
		}
		for _, place := range keysOf(reflect.TypeFor[policy.Secret]()) {
			fields = append(fields, join(key, place))
		}
	}
	return fields
}

// NewEntry is the index with which SetEntry adds an entry.
const NewEntry = -1

// SetEntry sets fields of an entry, by dotted key; empty text clears one. Others keep their values.
func SetEntry(env *policy.Environment, kind string, index int, fields map[string]string) error {
	list, err := findEntry(env, kind, index)
	if err != nil {
		return err
	}
	target := list
	if list.Kind() == reflect.Slice {
		if index == NewEntry {
			index = list.Len()
			list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
		}
		target = list.Index(index)
	}
	var problems Problems
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		var data any = fields[key]
		if target.Kind() != reflect.String {
			data = nest(key, data)
		}
		problems.bind(Entry{Kind: kind, Index: index}.Path(), data, target)
	}
	return problems.err()
}

// AppendEntry adds an entry from the JSON of its Value.
func AppendEntry(env *policy.Environment, kind string, data []byte) (Entry, error) {
	list, err := findEntry(env, kind, NewEntry)
	if err != nil {
		return Entry{}, err
	}
	value, index := reflect.New(list.Type().Elem()), 0
	if err := json.Unmarshal(data, value.Interface()); err != nil {
		return Entry{}, err
	}
	if list.Kind() == reflect.Slice {
		index = list.Len()
		list.Set(reflect.Append(list, value.Elem()))
	} else {
		list.Set(value)
	}
	return Entry{kind, index, value.Elem().Interface()}, nil
}

// RemoveEntry takes an entry out of the access map.
func RemoveEntry(env *policy.Environment, kind string, index int) error {
	list, err := findEntry(env, kind, index)
	switch {
	case err != nil || index == NewEntry:
		return err
	case list.Kind() == reflect.Slice:
		list.Set(reflect.AppendSlice(list.Slice(0, index), list.Slice(index+1, list.Len())))
	default:
		list.SetZero()
	}
	return nil
}

// MoveEntry puts an entry at another index among those of its kind. An index out of range leaves it where it is.
func MoveEntry(env *policy.Environment, kind string, from, to int) error {
	list, err := findEntry(env, kind, from)
	if err != nil || list.Kind() != reflect.Slice || min(from, to) < 0 || to >= list.Len() {
		return err
	}
	swap := reflect.Swapper(list.Interface())
	for ; from < to; from++ {
		swap(from, from+1)
	}
	for ; from > to; from-- {
		swap(from, from-1)
	}
	return nil
}

func findEntry(env *policy.Environment, kind string, index int) (reflect.Value, error) {
	if !slices.Contains(EntryKinds, kind) {
		return reflect.Value{}, Problems{{Message: "unknown kind of entry; " + Suggest(kind, EntryKinds)}}
	}
	list := entryList(env, kind)
	if list.Kind() == reflect.Slice && (index < NewEntry || index >= list.Len()) {
		return list, Problems{{Field: item(kind, index), Message: "there is no such entry"}}
	}
	return list, nil
}

// Merge applies a change with an environment's TOML keys. Values replace, and entries are added,
// except that an entry with the title of an existing one updates it. Nothing is ever removed.
func Merge(env *policy.Environment, change map[string]any) error {
	var added policy.Environment
	if err := Bind(change, &added); err != nil {
		return err
	}
	settings := maps.Clone(change)
	maps.DeleteFunc(settings, func(key string, _ any) bool { return slices.Contains(EntryKinds, canonical(key)) })
	if err := Bind(settings, env); err != nil {
		return err
	}
	existing := map[string]int{}
	for _, entry := range Entries(env) {
		existing[entry.Kind+" "+entry.Title()] = entry.Index
	}
	for _, entry := range Entries(&added) {
		index, found := existing[entry.Kind+" "+entry.Title()]
		if !found {
			index = NewEntry
		}
		if err := SetEntry(env, entry.Kind, index, entry.Fields()); err != nil {
			return err
		}
	}
	return nil
}
