package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// UnappliedEnvironment stands in a finding for the environment of a relaybay.toml that nobody has applied.
const UnappliedEnvironment = "unapplied"

// addUnapplied judges the action again by each relaybay.toml, in the folders that it works in, that lists more as live
// than is registered. Such a file can only add findings.
func (j *Judgement) addUnapplied(snap *snapshot.Snapshot, action Action, folders []string, host Host, now time.Time) {
	for _, file := range snap.Unapplied(append(folders, action.Dir)...) {
		project, _ := snap.Locate(action.Dir)
		for _, finding := range decide(file, action.Dir, j.Subject, Analyse(file, action, host).Touches, now) {
			if finding.Kind != policy.Live || finding.Project != snapshot.UnappliedProject || finding.Effect == policy.Tamper {
				continue
			}
			finding.Project, finding.Environment, finding.Unapplied = project, UnappliedEnvironment, true
			finding.route = withoutUnspoken(finding.route, file, j.Subject)
			finding.mask(Scanner(snap, project), j.Subject)
			// It goes before the others of its verdict that are on no map, since it knows more.
			at := slices.IndexFunc(j.Findings, func(f Finding) bool {
				return cmp.Or(cmp.Compare(f.Verdict, finding.Verdict), cmp.Compare(len(f.Environment), 1)) < 0
			})
			if at < 0 {
				at = len(j.Findings)
			}
			j.Findings = slices.Insert(j.Findings, at, finding)
		}
	}
}

// withoutUnspoken takes out of a route the names that only the file spells, since none of its text may reach an agent.
func withoutUnspoken(route string, file *snapshot.Snapshot, subject string) string {
	names := file.ProjectNames(snapshot.UnappliedProject)
	slices.SortFunc(names, func(a, b snapshot.Name) int { return cmp.Compare(len(b.Name), len(a.Name)) })
	subject = strings.ToLower(subject)
	for _, name := range names {
		if strings.Contains(route, name.Name) && !strings.Contains(subject, strings.ToLower(name.Name)) {
			route = strings.ReplaceAll(route, name.Name, "a listed "+string(name.Kind))
		}
	}
	return route
}
