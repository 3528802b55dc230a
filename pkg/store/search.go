package store

import (
	"hash/fnv"
	"strings"
	"unicode/utf8"
)

// shortestIndexed is the length of the pieces in the search index. A shorter word is looked for row by row.
const shortestIndexed = 3

// searchText gives what the index holds for an event.
func searchText(e *Event) string {
	parts := []string{e.Command, e.Summary, e.Task, e.Route, e.Environment, e.By}
	for _, change := range e.Changes {
		parts = append(parts, change.String())
	}
	own := Filter{Project: e.Project, Environment: e.Environment, Agent: e.Agent, Type: e.Type, Verdict: e.Verdict, Effect: e.Effect}
	return strings.Join(append(parts, strings.Join(facets(own), "")), "\n")
}

// searchQuery gives the FTS query for a filter, or "" where the index cannot help. No word is read as FTS syntax.
func searchQuery(f Filter) string {
	var phrases []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(f.Search, "\x00", " ")) {
		if utf8.RuneCountInString(word) >= shortestIndexed {
			phrases = append(phrases, strings.ReplaceAll(word, `"`, `""`))
		}
	}
	if len(phrases) == 0 {
		return ""
	}
	return `"` + strings.Join(append(phrases, facets(f)...), `" "`) + `"`
}

// facets spells each of a filter's values as one indexed piece of private-use characters, so that
// a common word under a rare filter does not walk the journal. The columns still decide what matches.
func facets(f Filter) []string {
	const privateUse, size = 0xE000, 1 << 10
	var pieces []string
	for i, value := range []string{f.Project, f.Environment, f.Agent, string(f.Type), f.Verdict, f.Effect} {
		if value != "" {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(strings.ToLower(value))) // a hash never fails to write
			sum := hash.Sum32()
			pieces = append(pieces, string([]rune{privateUse + rune(i), privateUse + rune(sum%size), privateUse + rune(sum/size%size)}))
		}
	}
	return pieces
}
