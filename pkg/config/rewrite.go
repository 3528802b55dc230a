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
// Comments, order and layout stay as the person left them.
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
		if wanted != old[i] {
			text = setValue(text, wanted.key, wanted.text)
		}
	}
	text = rewriteList(text, "rule", before.Rules, after.Rules, func(r policy.Rule) string { return r.ID })
	text = rewriteList(text, "secrets.detector", before.Secrets.Detectors, after.Secrets.Detectors,
		func(d policy.Detector) string { return d.ID })
	if result, err := ParsePolicy("policy.toml", text); err != nil || FormatPolicy(result) != FormatPolicy(after) {
		return "", errors.New("policy.toml is laid out in a way that this change would spoil; edit the file by hand")
	}
	return text, nil
}

// rewriteList edits, removes and appends the tables of a list, matching them by id.
func rewriteList[T any](text, path string, before, after []T, id func(T) string) string {
	if reflect.DeepEqual(before, after) {
		return text
	}
	if p, found := outlineOf(text).find(path); found && !p.header {
		return setValue(text, path, inline(after))
	}
	// Tables are kept while they are in the new order; from the first one that is not, they are written again.
	kept := 0
	for _, old := range before {
		at := item(path, kept)
		if kept == len(after) || id(after[kept]) != id(old) {
			text = removeTable(text, at)
			continue
		}
		was, is := reflect.ValueOf(old), reflect.ValueOf(after[kept])
		for i, key := range keysOf(was.Type()) {
			if value := is.Field(i); value.IsZero() {
				text = setValue(text, join(at, key), "")
			} else if !reflect.DeepEqual(was.Field(i).Interface(), value.Interface()) {
				text = setValue(text, join(at, key), inline(value.Interface()))
			}
		}
		kept++
	}
	var out strings.Builder
	out.WriteString(text)
	for _, table := range after[kept:] {
		writeTable(&out, "[["+path+"]]", table)
	}
	return out.String()
}

func (o outline) find(path string) (place, bool) {
	i := slices.IndexFunc(o, func(p place) bool { return p.path == path })
	if i < 0 {
		return place{}, false
	}
	return o[i], true
}

// tableEnd gives the end of the last line of keys under a header, or before the first header for "".
func (o outline) tableEnd(text, table string) int {
	end, inside := 0, table == ""
	for _, p := range o {
		if p.header {
			inside = p.path == table
		}
		if inside {
			end = max(end, lineEnd(text, p.end))
		}
	}
	return end
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int { return at + strings.IndexByte(text[at:], '\n') + 1 }

func removeTable(text, path string) string {
	places := outlineOf(text)
	header, found := places.find(path)
	if !found {
		return text
	}
	before := text[:lineStart(text, header.start)]
	if strings.HasSuffix(before, "\n\n") {
		before = before[:len(before)-1]
	}
	return before + text[places.tableEnd(text, path):]
}

// setValue replaces, adds or, for an empty value, removes one key.
func setValue(text, path, value string) string {
	places := outlineOf(text)
	p, found := places.find(path)
	switch {
	case found && value != "":
		return text[:p.value] + value + text[p.end:]
	case found && p.inline:
		return text[:p.start] + strings.TrimLeft(text[p.end:], " \t,")
	case found:
		if rest := strings.TrimLeft(text[p.end:], " \t"); strings.HasPrefix(rest, "#") {
			return text[:p.start] + rest
		}
		return text[:lineStart(text, p.start)] + text[lineEnd(text, p.end):]
	case value == "":
		return text
	}
	return addValue(text, places, path, value)
}

func addValue(text string, places outline, path, value string) string {
	insert := func(at int, added string) string { return text[:at] + added + text[at:] }
	line := func(table string) string { return strings.TrimPrefix(path, table+".") + " = " + value }
	own := parent(path)
	for table := own; ; table = parent(table) {
		p, found := places.find(table)
		switch {
		case found && !p.header && strings.HasPrefix(strings.TrimSpace(text[p.value+1:]), "}"):
			return insert(p.value+1, " "+line(table)+" ")
		case found && !p.header:
			return insert(p.value+1, " "+line(table)+",")
		case found:
			return insert(places.tableEnd(text, table), line(table)+"\n")
		case table == "":
			// A table that dotted keys have begun cannot be given a header later.
			end := places.tableEnd(text, "")
			if slices.ContainsFunc(places, func(p place) bool { return p.start < end && strings.HasPrefix(p.path, own+".") }) {
				return insert(end, path+" = "+value+"\n")
			}
			if text != "" {
				text += "\n"
			}
			return text + "[" + own + "]\n" + line(own) + "\n"
		}
	}
}
