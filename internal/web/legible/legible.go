// Package legible spells out control characters. Escaping keeps an agent's text from being markup,
// but one of these could still make a command read differently from what it runs.
package legible

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func hidden(r rune) bool {
	return unicode.IsControl(r) && !unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
}

// Text gives a text as a page shows it.
func Text(text string) string {
	var shown strings.Builder
	for at := strings.IndexFunc(text, hidden); at >= 0; at = strings.IndexFunc(text, hidden) {
		r, size := utf8.DecodeRuneInString(text[at:])
		fmt.Fprintf(&shown, `%s\u%04x`, text[:at], r)
		text = text[at+size:]
	}
	return shown.String() + text
}
