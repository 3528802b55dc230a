package guard

import (
	"slices"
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
	if action.Kind == Unjudged {
		return judgement
	}
	analysis := Analyse(snap, action, host)
	judgement.Subject, judgement.GitHub, judgement.Aims = action.subject(), analysis.Forge, analysis.Aims
	judgement.Findings = decide(snap, action.Dir, judgement.Subject, analysis.Touches, now)
	judgement.addUnapplied(snap, action, analysis.Folders, host, now)
	for _, finding := range judgement.Findings {
		if finding.Kind == policy.Live || finding.Effect == policy.Tamper {
			judgement.Effect = max(judgement.Effect, finding.Effect)
		}
		judgement.Reveals = judgement.Reveals || finding.Reveals
	}
	if len(judgement.Findings) > 0 && judgement.Findings[0].Verdict != policy.Pass {
		judgement.Verdict = judgement.Findings[0].Verdict
		first := &judgement.Findings[0]
		judgement.Reason = Scanner(snap, first.Project).Message(explain(snap, first, now) + alsoReveals(judgement.Findings))
	}
	return judgement
}

// JudgeUndecoded answers a call whose arguments the client's adapter could not read.
func JudgeUndecoded(snap *snapshot.Snapshot, dir string, cause error) Judgement {
	judgement := Judgement{Findings: []Finding{}}
	if !snap.Empty && snap.Layers(snap.ProjectAt(dir)).Mode().Value != policy.ModeOff {
		judgement.Verdict, judgement.Reason = policy.Ask, Scanner(snap, "").Text("this call cannot be judged: "+cause.Error()+". Check that it is safe for live.")
	}
	return judgement
}

// LiveDefaults says in which ways a folder points at live before any command names a target.
func LiveDefaults(snap *snapshot.Snapshot, dir string, host Host, now time.Time) []string {
	traced, root := start(snap, dir, host, "")
	programs.FollowDefaults(root)
	var routes []string
	for _, touch := range traced.Touches {
		for _, f := range decide(snap, dir, "", []engine.Touch{touch}, now) {
			if f.Kind == policy.Live && f.Mode.Value != policy.ModeOff {
				routes = append(routes, "this folder already points at live ("+f.Project+" "+f.Environment+"): "+f.Route.String())
			}
		}
	}
	return slices.Compact(routes)
}
