package secrets

import "strings"

// Masked stands in for a secret.
const Masked = "[masked]"

// Text is text whose secrets have been masked. Only a Scanner makes one, so a field of this type cannot be
// given a command as it was typed.
type Text struct{ masked string }

func (t Text) String() string { return t.masked }

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t.masked == "" }

// And adds another statement after a semicolon, unless the text holds it already.
func (t Text) And(other Text) Text {
	if strings.Contains(t.masked, other.masked) {
		return t
	}
	return Text{strings.TrimPrefix(t.masked+"; "+other.masked, "; ")}
}

// Shortened cuts the text to about a number of bytes. Cutting comes after masking, so that no secret is cut out of its place.
func (t Text) Shortened(limit int) Text {
	if len(t.masked) <= limit {
		return t
	}
	return Text{strings.ToValidUTF8(t.masked[:limit], "") + "…"}
}

// MarshalText writes the text as a plain string.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.masked), nil }

// UnmarshalText reads back what MarshalText wrote. Whoever stores text from another process masks it again.
func (t *Text) UnmarshalText(masked []byte) error {
	t.masked = string(masked)
	return nil
}
