package guard

import (
	"strings"

	"relaybay/pkg/guard/lang/bash"
)

// Edited gives a file's text after edits.
func Edited(text string, edits []Edit) string {
	for _, edit := range edits {
		text = edit.applyTo(text)
	}
	return text
}

// applyTo follows the clients that forgive a model its indentation. What is found nowhere may still match
// by some looser rule of theirs, so the new text is then taken to land in an unknown place.
func (e Edit) applyTo(text string) string {
	switch {
	case e.Old == "":
		return text + e.New
	case strings.Contains(text, e.Old) && e.All:
		return strings.ReplaceAll(text, e.Old, e.New)
	case strings.Contains(text, e.Old):
		return strings.Replace(text, e.Old, e.New, 1)
	}
	flat, old := withoutIndentation(text), strings.TrimSpace(withoutIndentation(e.Old))
	if old != "" && strings.Contains(flat, old) {
		return Edit{Old: old, New: e.New, All: e.All}.applyTo(flat)
	}
	return text + bash.Hole + e.New
}

func withoutIndentation(text string) string {
	var flat strings.Builder
	for line := range strings.Lines(text) {
		flat.WriteString(strings.TrimSpace(line) + "\n")
	}
	return flat.String()
}
