package client

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"relaybay/pkg/guard/tamper"
)

// InOneSpelling is the gjson path that gives a value with its keys sorted and no spaces.
const InOneSpelling = `@pretty:{"sortKeys":true}|@ugly`

// HookEntries gives each of relaybay's entries under "hooks" in a JSON file, with its event and matcher, in one spelling.
// An event may list entries, or groups of them. With byPosition, an entry that has moved in its list is another entry.
func HookEntries(text string, byPosition bool) []string {
	if !tamper.HoldsHook(text) || !gjson.Valid(text) {
		return nil
	}
	var entries []string
	for event, list := range Last(gjson.Parse(text), "hooks").ForEach {
		for i, group := range list.Array() {
			members := []gjson.Result{group}
			if inner := group.Get("hooks"); inner.IsArray() {
				members = inner.Array()
			}
			for j, entry := range members {
				if !tamper.HoldsHook(entry.Raw) {
					continue
				}
				parts := []string{event.Str, group.Get("matcher").Str, entry.Get(InOneSpelling).Raw}
				if byPosition {
					parts = append(parts, strconv.Itoa(i), strconv.Itoa(j))
				}
				entries = append(entries, strings.Join(parts, " "))
			}
		}
	}
	return entries
}

// Last gives a member of an object as clients read it: of two with one name, the last counts.
func Last(object gjson.Result, key string) (member gjson.Result) {
	for name, value := range object.ForEach {
		if name.Str == key {
			member = value
		}
	}
	return member
}

// WithoutComments gives plain JSON for a client that allows comments in its files.
func WithoutComments(text string) string { return string(pretty.Spec([]byte(text))) }
