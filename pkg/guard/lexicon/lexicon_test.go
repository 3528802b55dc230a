package lexicon

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestASetHoldsTheFieldsOfItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, word := rapid.StringMatching(`([abé]{1,4}[ \n\t]{1,2}){0,20}[ab]?`).Draw(t, "text"), rapid.StringMatching(`[abé ]{0,4}`).Draw(t, "word")
		if got := Set(text).Has(word); got != slices.Contains(strings.Fields(text), word) {
			t.Errorf("Has gives %v", got)
		}
		startsWord := func(field string) bool { return strings.HasPrefix(word, field) }
		if got := Set(text).HasPrefixOf(word); got != slices.ContainsFunc(strings.Fields(text), startsWord) {
			t.Errorf("HasPrefixOf gives %v", got)
		}
	})
}
