package guard

import (
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/snapshot"
)

const (
	// maxKeptBytes is how much of a command is kept in the journal.
	maxKeptBytes = 8 << 10
	// maxMaskedBytes is how much is masked, so that a secret which straddles the cut is still seen whole.
	maxMaskedBytes = 4 * maxKeptBytes
)

// Masked gives text as it may be stored or shown: without secrets, by a project's detectors, and not too long.
func Masked(snap *snapshot.Snapshot, project, text string) string {
	scanner, err := secrets.New(snap.Layers(snap.Project(project)).Secrets())
	if err != nil { // detectors are checked when they are saved
		scanner, _ = secrets.New(policy.Secrets{})
	}
	masked := scanner.Mask(text[:min(len(text), maxMaskedBytes)])
	if len(masked) > maxKeptBytes || len(text) > maxMaskedBytes {
		return strings.ToValidUTF8(masked[:min(len(masked)*3/4, maxKeptBytes)], "") + "…"
	}
	return masked
}
