package guard

import (
	"slices"

	"relaybay/pkg/secrets"
	"relaybay/pkg/snapshot"
)

// Masked gives a judgement's subject as it may be stored or shown: without secrets, by a project's detectors, and not too long.
func Masked(snap *snapshot.Snapshot, project, subject string) string {
	return Scanner(snap, project).Subject(subject).String()
}

// Scanner gives a project's secret detectors, which leave the names on any map readable.
func Scanner(snap *snapshot.Snapshot, project string) *secrets.Scanner {
	return secrets.Load(snap.Layers(snap.Project(project)).Secrets()).Sparing(func(name string) bool {
		return len(snap.Names(name)) > 0 ||
			slices.ContainsFunc(snap.ProjectNames(project), func(own snapshot.Name) bool { return own.Name == name || own.Part == name })
	})
}
