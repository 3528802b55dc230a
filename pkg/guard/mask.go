package guard

import (
	"slices"
	"strings"

	"relaybay/pkg/secrets"
	"relaybay/pkg/snapshot"
)

const (
	// maxKeptBytes is how much of a command is kept in the journal.
	maxKeptBytes = 8 << 10
	// maxMaskedBytes is how much is masked, so that a secret which straddles the cut is still seen whole.
	maxMaskedBytes = 4 * maxKeptBytes
)

// Masked gives a judgement's subject as it may be stored or shown: without secrets, by a project's detectors, and not too long.
func Masked(snap *snapshot.Snapshot, project, subject string) string {
	return MaskSubject(Scanner(snap, project), subject).String()
}

// Scanner gives a project's secret detectors, which leave the names on any map readable.
func Scanner(snap *snapshot.Snapshot, project string) *secrets.Scanner {
	return secrets.Load(snap.Layers(snap.Project(project)).Secrets()).Sparing(func(name string) bool {
		return len(snap.Names(name)) > 0 ||
			slices.ContainsFunc(snap.ProjectNames(project), func(own snapshot.Name) bool { return own.Name == name || own.Part == name })
	})
}

// MaskSubject masks a command, or a tool's name and its arguments in JSON, and cuts it to the length that is kept.
func MaskSubject(scanner *secrets.Scanner, subject string) secrets.Text {
	mask := scanner.Command
	if _, arguments, _ := strings.Cut(subject, " "); strings.HasPrefix(arguments, "{") {
		mask = scanner.Text
	}
	if len(subject) <= maxMaskedBytes {
		return mask(subject).Shortened(maxKeptBytes)
	}
	masked := mask(subject[:maxMaskedBytes])
	return masked.Shortened(min(len(masked.String())*3/4, maxKeptBytes))
}
