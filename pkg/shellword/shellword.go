// Package shellword writes text so that a POSIX shell reads it back as it was.
package shellword

import "strings"

// Quote writes words as a shell would need them, parted by spaces.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsAny(word, " \t\r\n\"'`\\$&|;<>()*?[]{}#~!") {
			quoted[i] = SingleQuoted(word)
		}
	}
	return strings.Join(quoted, " ")
}

// SingleQuoted quotes a word whatever it holds, so that it is read as no keyword or assignment either.
func SingleQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// InDoubleQuotes escapes text that will stand between double quotes, beside something that the shell should expand.
func InDoubleQuotes(text string) string {
	for _, special := range []string{`\`, `"`, "$", "`"} {
		text = strings.ReplaceAll(text, special, `\`+special)
	}
	return text
}
