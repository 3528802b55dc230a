package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"relaybay/pkg/policy"
)

// FormatProject writes a project as relaybay.toml, one entry to a line. Reading it back gives the same project.
func FormatProject(p *policy.Project) string {
	var out strings.Builder
	writeTable(&out, "[project]", heading{p.Slug, p.Name})
	writePolicy(&out, "policy", p.Policy)
	for _, env := range p.Environments {
		writeTable(&out, "[[environment]]", env)
	}
	return out.String()
}

// FormatPolicy writes a policy as policy.toml.
func FormatPolicy(p policy.Policy) string {
	var out strings.Builder
	writePolicy(&out, "", p)
	return out.String()
}

func writePolicy(out *strings.Builder, path string, p policy.Policy) {
	writeTable(out, "["+join(path, "guard")+"]", p.Guard)
	for _, kind := range policy.Kinds {
		writeTable(out, "["+join(path, "levels."+string(kind))+"]", p.Levels[kind])
	}
	writeTable(out, "["+join(path, "floor")+"]", p.Floor)
	writeTable(out, "["+join(path, "notify")+"]", p.Notify)
	writeTable(out, "["+join(path, "secrets")+"]", policy.Secrets{Disable: p.Secrets.Disable, Excuse: p.Secrets.Excuse})
	for _, detector := range p.Secrets.Detectors {
		writeTable(out, "[["+join(path, "secrets.detector")+"]]", detector)
	}
	for _, rule := range p.Rules {
		writeTable(out, "[["+join(path, "rule")+"]]", rule)
	}
}

func writeTable(out *strings.Builder, header string, table any) {
	pairs := pairsOf(reflect.ValueOf(table))
	if len(pairs) == 0 {
		return
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	out.WriteString(header + "\n")
	for _, pair := range pairs {
		text := inline(pair.value.Interface())
		if list := pair.value; list.Kind() == reflect.Slice && list.Len() > 1 && (text[1] == '{' || len(text) > 100) {
			text = "[\n"
			for i := range list.Len() {
				text += "  " + inline(list.Index(i).Interface()) + ",\n"
			}
			text += "]"
		}
		fmt.Fprintf(out, "%s = %s\n", pair.key, text)
	}
}

type pair struct {
	key   string
	value reflect.Value
}

// pairsOf lists the keys of a struct or map that are set.
func pairsOf(table reflect.Value) []pair {
	var pairs []pair
	for i, key := range keysOf(table.Type()) {
		var value reflect.Value
		if table.Kind() == reflect.Struct {
			value = table.Field(i)
		} else {
			value = table.MapIndex(reflect.ValueOf(key).Convert(table.Type().Key()))
		}
		if value.IsValid() && !value.IsZero() {
			pairs = append(pairs, pair{key, value})
		}
	}
	return pairs
}

// inline gives a value as TOML on one line, or "" for nil. The library's encoder has no inline tables.
func inline(data any) string {
	value := reflect.Indirect(reflect.ValueOf(data))
	var parts []string
	switch value.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.Struct, reflect.Map:
		for _, pair := range pairsOf(value) {
			parts = append(parts, pair.key+" = "+inline(pair.value.Interface()))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case reflect.Slice:
		for i := range value.Len() {
			parts = append(parts, inline(value.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		text, _ := toml.Marshal(value.Interface()) // texts, numbers and flags always encode
		return string(text)
	}
}

// Clone gives a deep copy of a project, environment or policy.
func Clone[T policy.Project | policy.Environment | policy.Policy](value *T) *T {
	var copied T
	data, _ := json.Marshal(value) // these types hold nothing that fails to encode
	_ = json.Unmarshal(data, &copied)
	return &copied
}
