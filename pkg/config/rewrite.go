package config

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// setting is one value of a policy, as TOML, under its dotted key. The text is empty where it is unset.
type setting struct{ key, text string }

// settingsOf lists every setting that a policy can have, other than its rules and detectors.
func settingsOf(p *policy.Policy) []setting {
	var all []setting
	add := func(key string, value any) {
		if reflect.ValueOf(value).IsZero() {
			value = nil
		}
		all = append(all, setting{key, inline(value)})
	}
	add("guard.mode", p.Guard.Mode)
	add("guard.confirm_destroy", p.Guard.ConfirmDestroy)
	add("guard.presume_live", p.Guard.PresumeLive)
	add("guard.protect_secrets", p.Guard.ProtectSecrets)
	add("guard.disable_rules", p.Guard.DisableRules)
	for _, kind := range policy.Kinds {
		for _, capability := range LevelKeys() {
			add("levels."+string(kind)+"."+string(capability), p.Levels[kind][capability])
		}
	}
	add("secrets.disable", p.Secrets.Disable)
	add("secrets.excuse", p.Secrets.Excuse)
	teamSettings(p, add)
	return all
}

// PolicyKeys lists the dotted keys that `policy set` takes.
func PolicyKeys() []string {
	var keys []string
	for _, s := range settingsOf(&policy.Policy{}) {
		keys = append(keys, s.key)
	}
	return keys
}

// RewritePolicy edits the text of a valid policy.toml so that it says what a checked policy says.
// Order and layout stay as the person left them, and so does every comment, even one beside what is removed.
func RewritePolicy(text string, after policy.Policy) (string, error) {
	before, err := ParsePolicy("policy.toml", text)
	if err != nil {
		return "", err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	old := settingsOf(&before)
	for i, wanted := range settingsOf(&after) {
		if wanted.text == "" && wanted != old[i] {
			text = remove(text, wanted.key)
		} else if wanted != old[i] {
			text = setValue(text, wanted.key, wanted.text)
		}
	}
	text = rewriteTables(text, "rule", before.Rules, after.Rules, func(r policy.Rule) string { return r.ID })
	text = rewriteTables(text, "secrets.detector", before.Secrets.Detectors, after.Secrets.Detectors,
		func(d policy.Detector) string { return d.ID })
	if result, err := ParsePolicy("policy.toml", text); err != nil || FormatPolicy(result) != FormatPolicy(after) {
		return "", errors.New("policy.toml is laid out in a way that this change would spoil; edit the file by hand")
	}
	return text, nil
}

// rewriteTables edits, removes and adds the tables of a list, such as the rules.
func rewriteTables[T any](text, path string, before, after []T, id func(T) string) string {
	if reflect.DeepEqual(before, after) {
		return text
	}
	ids := func(tables []T) (ids []string) {
		for _, table := range tables {
			ids = append(ids, id(table))
		}
		return ids
	}
	text = asList(text, path)
	for _, step := range align(ids(before), ids(after)) {
		switch {
		case step.from == absent:
			text = insertTable(text, path, step.at, after[step.at])
		case step.removes:
			text = remove(text, item(path, step.at))
		default:
			text = rewriteTable(text, item(path, step.at), reflect.ValueOf(before[step.from]), reflect.ValueOf(after[step.at]))
		}
	}
	return text
}

func rewriteTable(text, path string, before, after reflect.Value) string {
	for i, key := range keysOf(before.Type()) {
		switch value := after.Field(i); {
		case reflect.DeepEqual(before.Field(i).Interface(), value.Interface()):
		case value.IsZero():
			text = remove(text, join(path, key))
		default:
			text = setValue(text, join(path, key), inline(value.Interface()))
		}
	}
	return text
}

// step is one move in turning a list into another. The items before at are as they should be.
type step struct {
	// from is the item's index in the old list, or absent for a new one.
	from, at int
	removes  bool
}

const absent = -1

// align matches two lists by their keys. An item that gives way to a new one in the same place is changed, not removed,
// so that a renamed rule stays where it is, among its comments.
func align(before, after []string) (steps []step) {
	for from, at := 0, 0; from < len(before) || at < len(after); {
		goes := from < len(before) && !slices.Contains(after[at:], before[from])
		comes := at < len(after) && !slices.Contains(before[from:], after[at])
		switch {
		case goes && !comes:
			steps = append(steps, step{from, at, true})
			from++
		case goes, !comes && before[from] == after[at]:
			steps = append(steps, step{from, at, false})
			from, at = from+1, at+1
		default:
			steps = append(steps, step{absent, at, false})
			at++
		}
	}
	return steps
}
