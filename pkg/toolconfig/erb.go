package toolconfig

import (
	"strconv"
	"strings"
)

// erbMark surrounds the number of a hidden tag. It is a private-use rune, which YAML takes as plain text.
const erbMark = "\uE003"

// ExpandERB evaluates the tags that Rails files commonly hold: ENV["A"], ENV.fetch("A", "x"), ENV.fetch("A") { "x" },
// and alternatives parted by ||. Any other tag gives nothing.
func ExpandERB(text string, getenv Getenv) string {
	return replaceERB(text, func(code string) string {
		for code != "" {
			start := strings.IndexAny(code, `"'`)
			if start < 0 {
				break
			}
			before := strings.TrimSpace(code[:start])
			var literal string
			literal, code, _ = strings.Cut(code[start+1:], code[start:start+1])
			if strings.HasSuffix(before, "ENV[") || strings.HasSuffix(strings.TrimSuffix(before, "("), "ENV.fetch") {
				literal = getenv(literal)
			} else if before != "" && !strings.ContainsAny(before[len(before)-1:], ",{|") {
				continue
			}
			if literal != "" {
				return literal
			}
		}
		return ""
	})
}

// replaceERB replaces each <%= code %> by what replace gives, and drops the tags that print nothing.
func replaceERB(text string, replace func(code string) string) string {
	if !strings.Contains(text, "<%") {
		return text
	}
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<%")
		code, after, closed := strings.Cut(rest, "%>")
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before)
		if code, prints := strings.CutPrefix(code, "="); prints {
			out.WriteString(replace(code))
		}
		text = after
	}
}

func hideERB(text string) (hidden string, tags []string) {
	hidden = replaceERB(text, func(code string) string {
		tags = append(tags, "<%="+code+"%>")
		return erbMark + strconv.Itoa(len(tags)-1) + erbMark
	})
	if len(tags) == 0 {
		return hidden, nil
	}
	// A tag alone on its line prints YAML of its own, which cannot be known.
	var kept strings.Builder
	for line := range strings.Lines(hidden) {
		if trimmed := strings.TrimSpace(line); !strings.HasPrefix(trimmed, erbMark) || !strings.HasSuffix(trimmed, erbMark) {
			kept.WriteString(line)
		}
	}
	return kept.String(), tags
}

func restoreERB(text string, tags []string) string {
	if len(tags) == 0 {
		return text
	}
	parts := strings.Split(text, erbMark)
	for i := 1; i < len(parts); i += 2 {
		if n, err := strconv.Atoi(parts[i]); err == nil && n >= 0 && n < len(tags) {
			parts[i] = tags[n]
		}
	}
	return strings.Join(parts, "")
}
