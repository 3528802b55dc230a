package config

import (
	"errors"
	"reflect"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// mapField is the text of one field of a map, with what its place implies written around it: a scanner sees text alone.
type mapField struct {
	before, text, after string
	scanner             *secrets.Scanner
}

func fieldAt(path, text string, scanner *secrets.Scanner) mapField {
	field := mapField{text: text, scanner: scanner}
	switch key := path[strings.LastIndexByte(path, '.')+1:]; {
	case key == "id" && strings.Contains(path, "cloud["): // providers make their ids up
		field.scanner = scanner.Sparing(func(name string) bool { return name == text })
	case key == "env" && text != strings.ToUpper(text) && !strings.Contains(text, "_"): // a value typed for the variable's name
		field.before = "secret="
	case key == "user" && strings.Contains(text, ":") && !isRedshiftUser(text):
		field.before, field.after = "db://", "@host"
	case (key == "host" || key == "alias" || key == "port_forward" || strings.HasPrefix(key, "hosts[")) &&
		strings.Contains(text, ":") && !strings.Contains(text, "://"):
		field.before = "db://"
	}
	return field
}

// secret gives the detector that finds a secret in the field, or "".
func (f mapField) secret() (detector string) {
	if refusal, found := errors.AsType[*secrets.Refusal](f.scanner.Check("", f.before+f.text+f.after)); found {
		return refusal.Detector
	}
	return ""
}

func (f mapField) redacted() string {
	return strings.TrimSuffix(strings.TrimPrefix(f.scanner.Redact(f.before+f.text+f.after), f.before), f.after)
}

// Redact masks the secrets in an environment, a rule or any other part of a map, in place, and reports whether it held one.
// A stored map can hold one that a detector has since learnt to find.
func Redact(part any, scanner *secrets.Scanner) (changed bool) {
	visit("", reflect.ValueOf(part), func(path string, leaf reflect.Value) {
		// Other things refer to an environment by its name.
		if leaf.Kind() != reflect.String || leaf.Len() == 0 || path == "name" {
			return
		}
		if masked := fieldAt(path, leaf.String(), scanner).redacted(); masked != leaf.String() {
			leaf.SetString(masked)
			changed = true
		}
	})
	return changed
}

// StoredFaults gives what is wrong with a stored environment that an earlier release took: the fields from which
// Redact has taken a secret, marked Secret, and those that do not hold what they say.
func StoredFaults(env *policy.Environment) Problems {
	var ps Problems
	visit("", reflect.ValueOf(env), func(path string, leaf reflect.Value) {
		if leaf.Kind() == reflect.String && strings.Contains(leaf.String(), secrets.Masked) {
			ps = append(ps, Problem{Field: path, Secret: true, Message: "holds a secret, which is masked and no longer served"})
		}
	})
	for _, entry := range Entries(env) {
		if !strings.Contains(entry.Text(), secrets.Masked) {
			ps.checkEntry(entry.Path(), Clone(env), entry)
		}
	}
	return ps
}
