package toolconfig

import (
	"slices"
	"strings"
)

// GitConfig holds git's settings in the order read. Keys look like "remote.origin.url".
type GitConfig struct {
	entries []gitEntry
	hasUser bool
}

type gitEntry struct{ key, value string }

// Get gives the last value of key, or "".
func (c *GitConfig) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// All gives every value of key.
func (c *GitConfig) All(key string) []string {
	key = canonicalGitKey(key)
	var values []string
	for _, entry := range c.entries {
		if entry.key == key {
			values = append(values, entry.value)
		}
	}
	return values
}

// Set replaces the values of key, in memory only.
func (c *GitConfig) Set(key, value string) {
	key = canonicalGitKey(key)
	c.entries = slices.DeleteFunc(c.entries, func(entry gitEntry) bool { return entry.key == key })
	c.Add(key, value)
}

// Add gives key one more value, in memory only.
func (c *GitConfig) Add(key, value string) {
	c.entries = append(c.entries, gitEntry{canonicalGitKey(key), value})
}

// Remotes lists the names of the remotes that have an address, in file order.
func (c *GitConfig) Remotes() []string {
	var names []string
	for _, entry := range c.entries {
		if name, ok := between(entry.key, "remote.", ".url"); ok {
			names = append(names, name)
		}
	}
	return unique(names)
}

// rewrite applies the longest matching url.<base>.insteadOf, or pushInsteadOf.
func (c *GitConfig) rewrite(url, suffix string) (string, bool) {
	result, longest := url, -1
	for _, entry := range c.entries {
		if base, ok := between(entry.key, "url.", suffix); ok && len(entry.value) > longest && strings.HasPrefix(url, entry.value) {
			result, longest = base+url[len(entry.value):], len(entry.value)
		}
	}
	return result, longest >= 0
}

// canonicalGitKey lowers the section and the name. The subsection between them keeps its case.
func canonicalGitKey(key string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func parseGitConfig(text string, set func(key, value string)) {
	section := ""
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, " \t\r\n") {
		end := strings.IndexAny(text, "]=#;\n")
		if end < 0 {
			end = len(text)
		}
		switch {
		case text[0] == '[':
			var header string
			header, text = gitValue(text[1:], ']')
			name, subsection, _ := strings.Cut(header, " ")
			section = strings.TrimSuffix(strings.ToLower(name)+"."+strings.TrimSpace(subsection), ".")
		case end < len(text) && text[end] == '=':
			name := strings.ToLower(strings.TrimSpace(text[:end]))
			var value string
			value, text = gitValue(text[end+1:], '\n')
			set(section+"."+name, value)
		default:
			if name := strings.TrimSpace(text[:end]); name != "" {
				set(section+"."+strings.ToLower(name), "true")
			}
			_, text, _ = strings.Cut(text, "\n")
		}
	}
}

// gitValue reads up to an unquoted closer, a comment or the end of the line.
func gitValue(text string, closer byte) (value, rest string) {
	var out []byte
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == closer && !inQuotes:
			return strings.TrimSpace(string(out)), text[i+1:]
		case (c == '#' || c == ';') && !inQuotes:
			_, rest, _ = strings.Cut(text[i:], "\n")
			return strings.TrimSpace(string(out)), rest
		case c == '"':
			inQuotes = !inQuotes
		case c == '\\' && i+1 < len(text):
			i++
			if text[i] != '\n' {
				out = append(out, unescape(text[i]))
			}
		default:
			out = append(out, c)
		}
	}
	return strings.TrimSpace(string(out)), ""
}

// unescape gives the byte that a backslash and c stand for.
func unescape(c byte) byte {
	if i := strings.IndexByte("nrt", c); i >= 0 {
		return "\n\r\t"[i]
	}
	return c
}

func between(text, prefix, suffix string) (string, bool) {
	rest, hasPrefix := strings.CutPrefix(text, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasPrefix && hasSuffix
}

// unique drops repeats and keeps the order.
func unique(names []string) []string {
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
