package imports

import (
	"iter"
	"strings"
)

func isNameByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9'
}

// occurrences yields where a word stands in a text, outside longer names and lines that are comments.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			found := strings.Index(text[from:], word)
			if found < 0 {
				return
			}
			at := from + found
			from = at + len(word)
			startsInName := at > 0 && isNameByte(text[at-1]) && isNameByte(word[0])
			endsInName := from < len(text) && isNameByte(text[from]) && isNameByte(word[len(word)-1])
			if !startsInName && !endsInName && !isComment(lineBefore(text, at)) && !yield(at) {
				return
			}
		}
	}
}

func containsWord(text, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

// maxLookBack keeps the search for a line's start short in minified code.
const maxLookBack = 400

// lineBefore gives what stands before a place on its line, without the indentation.
func lineBefore(text string, at int) string {
	before := text[max(at-maxLookBack, 0):at]
	return strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
}

// lineAfter gives what stands from a place to the end of its line.
func lineAfter(text string, at int) string {
	line, _, _ := strings.Cut(text[at:min(at+maxLookBack, len(text))], "\n")
	return line
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "/*") && !strings.Contains(line, "*/") ||
		strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#[")
}

// quotedAtStart gives the string that a text starts with, and what follows it.
func quotedAtStart(text string) (content, rest string, isQuoted bool) {
	text = strings.TrimLeft(text[:min(len(text), maxLookBack)], " \t\n")
	if text == "" || !strings.Contains("'\"`", text[:1]) {
		return "", text, false
	}
	return strings.Cut(text[1:], text[:1])
}

// firstQuoted gives the first string in a text.
func firstQuoted(text string) string {
	content, _, _ := quotedAtStart(text[max(strings.IndexAny(text, "'\"`"), 0):])
	return content
}

// leadingName gives the name that a text starts with, in which the bytes of also may stand too.
func leadingName(text, also string) string {
	text = strings.TrimLeft(text, " \t")
	end := 0
	for end < len(text) && (isNameByte(text[end]) || strings.IndexByte(also, text[end]) >= 0) {
		end++
	}
	return text[:end]
}
