package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/programs"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Judge works out what an action would do and what the policy says about it. Nothing is executed.
// The judgement holds only if snap.Err() is nil afterwards.
func Judge(snap *snapshot.Snapshot, action Action, host Host, now time.Time) Judgement {
	judgement := Judgement{Findings: []Finding{}}
	if action.Kind == Unjudged || snap.Empty && snap.Unapplied(action.Dir) == nil {
		return judgement
	}
	analysis := Analyse(snap, action, host)
	judgement.Subject, judgement.GitHub = action.subject(), analysis.Forge
	judgement.Findings = decide(snap, action.Dir, analysis.Touches, now)
	judgement.addUnapplied(snap, action, analysis.Folders, host, now)
	for _, finding := range judgement.Findings {
		if finding.Kind == policy.Live || finding.Effect == policy.Tamper {
			judgement.Effect = max(judgement.Effect, finding.Effect)
		}
	}
	if len(judgement.Findings) > 0 && judgement.Findings[0].Verdict != policy.Pass {
		judgement.Verdict = judgement.Findings[0].Verdict
		if first := &judgement.Findings[0]; first.Unapplied {
			judgement.Reason = explainUnapplied(first)
		} else {
			judgement.Reason = explain(snap, first, now)
		}
	}
	return judgement
}

// JudgeUndecoded answers a call whose arguments the client's adapter could not read.
func JudgeUndecoded(snap *snapshot.Snapshot, dir string, cause error) Judgement {
	judgement := Judgement{Findings: []Finding{}}
	if !snap.Empty && snap.Layers(snap.ProjectAt(dir)).Mode().Value != policy.ModeOff {
		judgement.Verdict, judgement.Reason = policy.Ask, "this call cannot be judged: "+cause.Error()+". Check that it is safe for live."
	}
	return judgement
}

// decide gives each touch its verdict, strictest first.
func decide(snap *snapshot.Snapshot, dir string, touches []engine.Touch, now time.Time) []Finding {
	findings := []Finding{}
	for _, touch := range touches {
		finding := Finding{Project: touch.Project, Capability: touch.Capability, Effect: touch.Effect, Rule: touch.Rule, Route: touch.Route}
		if touch.Effect == policy.Tamper {
			finding.Project, _ = snap.Locate(dir)
			finding.Mode = snap.Layers(snap.Project(finding.Project)).Mode()
			if finding.Mode.Value != policy.ModeOff {
				finding.Verdict = policy.Deny
			}
			findings = append(findings, finding)
			continue
		}
		project := snap.Project(touch.Project)
		layers, env := snap.Layers(project), environment(project, touch.Environment)
		if env != nil && !layers.Disables(touch.Rule) {
			finding.Environment, finding.Kind = env.Name, env.Kind
			finding.Decision = layers.Decide(env, touch.Capability, touch.Effect, now)
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(b.Effect, a.Effect))
	})
	findings = withoutLesser(findings)
	for i := range findings {
		findings[i].Route = Masked(snap, findings[i].Project, findings[i].Route)
	}
	return findings
}

// withoutLesser keeps one finding for each rule, environment and capability,
// and leaves out a passing read where the call does more to the same environment.
func withoutLesser(sorted []Finding) []Finding {
	type key struct {
		project, environment, rule string
		capability                 policy.Capability
	}
	seen, changed := map[key]bool{}, map[key]bool{}
	return slices.DeleteFunc(sorted, func(f Finding) bool {
		exact, place := key{f.Project, f.Environment, f.Rule, f.Capability}, key{project: f.Project, environment: f.Environment}
		lesser := seen[exact] || f.Effect == policy.Read && f.Verdict == policy.Pass && changed[place]
		seen[exact], changed[place] = true, changed[place] || f.Effect > policy.Read
		return lesser
	})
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

// LiveDefaults says in which ways a folder points at live before any command names a target.
func LiveDefaults(snap *snapshot.Snapshot, dir string, host Host, now time.Time) []string {
	traced, root := start(snap, dir, host, "")
	programs.FollowDefaults(root)
	var routes []string
	for _, touch := range traced.Touches {
		for _, f := range decide(snap, dir, []engine.Touch{touch}, now) {
			if f.Kind == policy.Live && f.Mode.Value != policy.ModeOff {
				routes = append(routes, "this folder already points at live ("+f.Project+" "+f.Environment+"): "+f.Route)
			}
		}
	}
	return slices.Compact(routes)
}
