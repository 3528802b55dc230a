package guard

import (
	"slices"
	"strings"

	"relaybay/pkg/secrets"
	"relaybay/pkg/snapshot"
)

// Masked gives a judgement's subject as it may be stored or shown: without secrets, by a project's detectors, and not too long.
func Masked(snap *snapshot.Snapshot, project, subject string) secrets.Text {
	return Scanner(snap, project).Subject(subject)
}

// Scanner gives a project's secret detectors, which leave the names on any map readable.
func Scanner(snap *snapshot.Snapshot, project string) *secrets.Scanner {
	return secrets.Load(snap.Layers(snap.Project(project)).Secrets()).Sparing(func(name string) bool {
		return len(snap.Names(name)) > 0 || snap.Project(name) != nil || slices.ContainsFunc(snap.ProjectNames(project),
			func(own snapshot.Name) bool { return own.Name == name || own.Part == name || own.Environment == name })
	})
}

// mask makes a finding's text from its touch's, which repeats words of the subject and of the scripts that it runs.
func (f *Finding) mask(scanner *secrets.Scanner, subject string) {
	hide := func(text string) string { return withoutRecasedKeys(scanner, text, subject) }
	f.Route, f.Rule = scanner.Text(hide(f.route)), strings.ReplaceAll(hide(f.Rule), "."+secrets.Masked, "")
	if f.statement != "" {
		f.Statement = scanner.Subject(hide(f.statement))
	}
	if f.Unmapped != "" {
		f.Unmapped = scanner.Mask(hide(f.Unmapped))
		f.unmapped.Name, f.unmapped.Part = scanner.Mask(hide(f.unmapped.Name)), scanner.Mask(hide(f.unmapped.Part))
	}
}

// withoutRecasedKeys masks the long words that are masked as the subject spells them. Hosts and verbs
// are put in one letter case, in which a key looks less random.
func withoutRecasedKeys(scanner *secrets.Scanner, text, subject string) string {
	const shortestKey = 16
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }) {
		if len(word) < shortestKey {
			continue
		}
		folded := strings.ToLower(subject)
		if at := strings.Index(folded, strings.ToLower(word)); at >= 0 && len(folded) == len(subject) {
			if typed := subject[at : at+len(word)]; typed != word && scanner.Mask(typed) != typed {
				text = strings.ReplaceAll(text, word, secrets.Masked)
			}
		}
	}
	return text
}
