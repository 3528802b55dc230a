package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// maxStatementBytes bounds the statements that one finding keeps.
const maxStatementBytes = 2 << 10

// decide gives each touch its verdict, strictest first.
func decide(snap *snapshot.Snapshot, dir, subject string, touches []engine.Touch, now time.Time) []Finding {
	findings := []Finding{}
	for _, touch := range touches {
		if finding, counts := decideOne(snap, dir, touch, now); counts {
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(len(a.Unmapped), len(b.Unmapped)), cmp.Compare(b.Effect, a.Effect),
			cmp.Compare(b.exposure(), a.exposure()))
	})
	findings = withoutLesser(findings)
	for i := range findings {
		findings[i].mask(Scanner(snap, findings[i].Project), subject)
	}
	return findings
}

func decideOne(snap *snapshot.Snapshot, dir string, touch engine.Touch, now time.Time) (f Finding, counts bool) {
	f = Finding{
		Project: touch.Project, Capability: touch.Capability, Effect: touch.Effect, Rule: touch.Rule, route: touch.Route,
		Reveals: touch.Reveals, statement: touch.Statement, Unmapped: touch.Unmapped.Name, unmapped: touch.Unmapped,
	}
	if touch.Environment == "" {
		f.Project, _ = snap.Locate(dir)
	}
	project := snap.Project(f.Project)
	layers, env := snap.Layers(project), environment(project, touch.Environment)
	switch {
	case touch.Effect == policy.Tamper:
		if f.Mode = layers.Mode(); f.Mode.Value != policy.ModeOff {
			f.Verdict = policy.Deny
		}
		return f, true
	case f.Unmapped != "":
		f.Decision = layers.DecideUnmapped(touch.Effect)
		counts = f.Verdict != policy.Pass
	case env != nil && touch.Reveals:
		f.Environment, f.Kind = env.Name, env.Kind
		f.Decision, counts = layers.DecideReveal(env, touch.Capability, now), true
	case env != nil:
		f.Environment, f.Kind = env.Name, env.Kind
		f.Decision, counts = layers.Decide(env, touch.Capability, touch.Effect, now), true
	}
	if layers.Disables(touch.Rule) {
		f.Verdict, f.SecondPerson, f.Disabled = policy.Pass, false, true
	}
	return f, counts
}

// withoutLesser keeps one finding for each rule, target and capability, with the statements of them all,
// and leaves out a passing read where the call does more to the same environment.
func withoutLesser(sorted []Finding) []Finding {
	type place struct{ project, environment, unmapped string }
	type key struct {
		place
		rule       string
		capability policy.Capability
		reveals    bool
	}
	kept, first, changed := sorted[:0], map[key]int{}, map[place]bool{}
	for _, f := range sorted {
		at := place{f.Project, f.Environment, f.Unmapped}
		if i, seen := first[key{at, f.Rule, f.Capability, f.Reveals}]; seen {
			kept[i].addStatement(f.statement)
		} else if f.Effect != policy.Read || f.Verdict != policy.Pass || !changed[at] || f.Reveals {
			first[key{at, f.Rule, f.Capability, f.Reveals}] = len(kept)
			kept = append(kept, f)
		}
		changed[at] = changed[at] || f.Effect > policy.Read || f.Reveals
	}
	return kept
}

// exposure puts a read that reveals before one that does not.
func (f *Finding) exposure() int {
	if f.Reveals {
		return 1
	}
	return 0
}

func (f *Finding) addStatement(statement string) {
	if len(f.statement)+len(statement) < maxStatementBytes && !strings.Contains(f.statement, statement) {
		f.statement = strings.TrimPrefix(f.statement+"; "+statement, "; ")
	}
}

func environment(project *policy.Project, name string) *policy.Environment {
	if project == nil {
		return nil
	}
	i := slices.IndexFunc(project.Environments, func(env policy.Environment) bool { return strings.EqualFold(env.Name, name) })
	if i < 0 {
		return nil
	}
	return &project.Environments[i]
}
