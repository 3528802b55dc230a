// Package lexicon holds sets of words as constants, so that a table costs nothing until it is asked.
package lexicon

import (
	"strings"

	"relaybay/pkg/policy"
)

// Set is a list of words parted by white space.
type Set string

// Has reports whether word is in the set.
func (s Set) Has(word string) bool {
	if word == "" {
		return false
	}
	for text, from := string(s), 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		start := from + at
		from = start + len(word)
		if (start == 0 || text[start-1] <= ' ') && (from == len(text) || text[from] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
	}
}

// In reports whether word is in a list parted by white space.
func In(list, word string) bool { return Set(list).Has(word) }

// HasPrefixOf reports whether word starts with one of the set.
func (s Set) HasPrefixOf(word string) bool {
	for at := 0; at < len(s) && word != ""; at++ {
		next := strings.IndexByte(string(s[at:]), word[0])
		if next < 0 {
			break
		}
		at += next
		end := at
		for end < len(s) && s[end] > ' ' {
			end++
		}
		if end > at && (at == 0 || s[at-1] <= ' ') && strings.HasPrefix(word, string(s[at:end])) {
			return true
		}
		at = end
	}
	return false
}

// Effects sorts words by what they do.
type Effects struct{ Read, Write, Unknown, Destroy Set }

// Of gives the effect of word, and Unknown and false if it is not listed.
func (e *Effects) Of(word string) (policy.Effect, bool) { return e.find(word, Set.Has) }

// OfPrefix is like Of, for lists of how words start. The gravest list that matches wins.
func (e *Effects) OfPrefix(word string) (policy.Effect, bool) { return e.find(word, Set.HasPrefixOf) }

func (e *Effects) find(word string, holds func(Set, string) bool) (policy.Effect, bool) {
	switch {
	case holds(e.Destroy, word):
		return policy.Destroy, true
	case holds(e.Unknown, word):
		return policy.Unknown, true
	case holds(e.Write, word):
		return policy.Write, true
	case holds(e.Read, word):
		return policy.Read, true
	}
	return policy.Unknown, false
}

// Fold gives the one spelling of deleteMany, delete_many and delete_many!.
func Fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(name, "!?"), "_", ""))
}
