package secrets

import (
	"regexp"
	"strings"
	"sync/atomic"
	"unicode"
)

// evidence says how much a detector's match proves by itself.
type evidence int

const (
	// byShape: nothing but a secret has this form.
	byShape evidence = iota
	// byPlace: a secret goes here, so whatever is not a reference is one.
	byPlace
	// byHint: a secret may go here, but so may a name or a word. It is masked, and refused if it looks made up.
	byHint
)

// detector finds one kind of secret. The first group of its pattern that matches is the secret.
type detector struct {
	id, finds string
	// The pattern is compiled only for text that holds one of keywords and one of with. Both are lists parted by "|".
	// Keywords with a capital are matched as written, the others in any letter case.
	keywords, with string
	pattern        string
	evidence       evidence
	compiled       atomic.Pointer[regexp.Regexp]
}

func (d *detector) mayMatch(text, lower string) bool {
	return holdsAny(text, lower, d.keywords) && holdsAny(text, lower, d.with)
}

func holdsAny(text, lower, keywords string) bool {
	for keyword := range strings.SplitSeq(keywords, "|") {
		within := lower
		if keyword != "" && keyword[0] >= 'A' && keyword[0] <= 'Z' {
			within = text
		}
		if strings.Contains(within, keyword) {
			return true
		}
	}
	return false
}

func (d *detector) regexp() *regexp.Regexp {
	if d.compiled.Load() == nil {
		d.compiled.Store(regexp.MustCompile(d.pattern))
	}
	return d.compiled.Load()
}

func (d *detector) masks(value string) bool {
	switch d.evidence {
	case byShape:
		return value != ""
	case byPlace:
		return !isReference(value)
	default:
		return !isReference(value) && !isProse(value)
	}
}

func (d *detector) refuses(value string) bool {
	switch d.evidence {
	case byShape:
		return true
	case byPlace:
		return !isLocation(value) && !isPlaceholder(value)
	default:
		return !isLocation(value) && !isPlaceholder(value) && looksMadeUp(value)
	}
}

// isReference reports whether value stands for a secret without being one: $VAR, ${VAR}, $(command), <name>, {{ name }}.
func isReference(value string) bool {
	value = strings.Trim(value, `\"'`)
	if strings.Trim(value, "*.…•") == "" || strings.HasPrefix(value, Masked) {
		return true
	}
	if name, ok := strings.CutPrefix(value, "${"); ok {
		_, fallback, _ := strings.Cut(name, ":-")
		return fallback == "" || fallback[0] == '$' || fallback[0] == '}'
	}
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return strings.HasPrefix(name, "(") || isVariableName(name) || isVariableName(strings.ToUpper(name)) && !hasDigit(name)
	}
	if value[0] == '<' && (strings.HasSuffix(value, ">") || !hasDigit(value)) || value[0] == '%' && strings.HasSuffix(value, "%") {
		return true
	}
	return hasAnyPrefix(value, "{{|`|os.environ|os.getenv|process.env.|ENV[|env(")
}

// isLocation reports whether value says where a secret is kept: a path, a vault address or a variable's name.
func isLocation(value string) bool {
	if hasAnyPrefix(value, "~/|./|../|op://|vault:|env:|file:|arn:|ssm:|ref+|https://|http://|secret/|kv/|projects/") {
		return true
	}
	if strings.Contains(value, "/") && (value == strings.ToLower(value) || hasAnyPrefix(value, "/Users/|/home/|/etc/|/run/|/var/")) {
		return true
	}
	return isVariableName(value) && strings.Contains(value, "_")
}

func isPlaceholder(value string) bool {
	lower := strings.ToLower(strings.Trim(value, "[]{}.,;"))
	switch lower {
	case "password", "pass", "passwd", "pwd", "secret", "token", "key", "redacted", "masked", "hidden", "placeholder",
		"true", "false", "yes", "no", "none", "null", "required", "optional", "todo":
		return true
	}
	return strings.Trim(lower, "x") == "" || hasAnyPrefix(lower, "your-|your_")
}

// isProse reports whether value is a word that commonly follows "password is" or "token:" in a sentence.
func isProse(value string) bool {
	word := strings.ToLower(strings.TrimRight(value, ".,;:!?)"))
	switch word {
	case "a", "an", "the", "in", "on", "at", "not", "no", "never", "kept", "held", "set", "see", "ask", "from", "under", "only",
		"stored", "saved", "managed", "rotated", "required", "needed", "shared", "expired", "missing", "wrong", "invalid",
		"available", "read", "use", "used", "sent", "for", "to", "with", "is", "and", "or", "true", "false", "1password":
		return true
	}
	return false
}

// looksMadeUp tells a password or key from a word, a number or a name such as shop-db-2.
func looksMadeUp(value string) bool {
	value = strings.TrimRight(value, ".,;:)")
	if len(value) < 6 || strings.Contains(value, " ") || !strings.ContainsFunc(value, unicode.IsLetter) {
		return false
	}
	if strings.ContainsAny(value, "!#$%^&*+") {
		return true
	}
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./:@", r) }) {
		if len(part) >= 5 && hasDigit(part) && strings.ContainsFunc(part, unicode.IsLetter) || len(part) >= 20 {
			return true
		}
	}
	return hasDigit(value) && value != strings.ToLower(value) && value != strings.ToUpper(value)
}

func isVariableName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func hasAnyPrefix(text, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, "|") {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
