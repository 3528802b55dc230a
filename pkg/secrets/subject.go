package secrets

import "strings"

const (
	// maxKeptBytes is how much of a command is kept in the journal.
	maxKeptBytes = 8 << 10
	// maxMaskedBytes is how much is masked, so that a secret which straddles the cut is still seen whole.
	maxMaskedBytes = 4 * maxKeptBytes
)

// Subject masks a command, or a tool's name and its arguments in JSON, and cuts it to the length that is kept.
func (s *Scanner) Subject(subject string) Text {
	mask := s.Command
	if _, arguments, _ := strings.Cut(subject, " "); strings.HasPrefix(arguments, "{") {
		mask = s.Text
	}
	if len(subject) <= maxMaskedBytes {
		return mask(subject).Shortened(maxKeptBytes)
	}
	masked := mask(subject[:maxMaskedBytes])
	return masked.Shortened(min(len(masked.String())*3/4, maxKeptBytes))
}
