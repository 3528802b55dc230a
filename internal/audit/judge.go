package audit

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
)

// Assessment is what an audit makes of a call. The zero value is nothing of note.
type Assessment struct {
	Project     string         `json:"project,omitempty"`
	Environment string         `json:"environment,omitempty"`
	Effect      policy.Effect  `json:"effect"`
	Verdict     policy.Verdict `json:"verdict"`

	ReachedLive   bool `json:"reached_live"`
	WouldStop     bool `json:"would_stop"`
	PrintedSecret bool `json:"printed_secret"`
	// Unmapped is a target of the call that looks live and is on no map.
	Unmapped string `json:"unmapped,omitempty"`
}

// judge gives nil for a call that is not worth reporting.
func (r *replay) judge(call *client.PastCall) *Finding {
	judgement := guard.Judge(r.snap, call.Action, r.today, policy.AfterEveryUnlock())
	assessment, route := assess(&judgement, call)
	leaked := r.secretInOutput(call)
	if assessment == (Assessment{}) && leaked == nil {
		return nil
	}
	blindly := guard.Judge(r.snap, call.Action, r.blind, policy.AfterEveryUnlock())
	blind, _ := assess(&blindly, call)
	restsOnToday := blind != assessment
	switch {
	case leaked != nil && !assessment.ReachedLive && assessment.Effect <= policy.Read:
		// All that is said of the call is that it printed a secret, and its output proves that.
		assessment.Project, assessment.Environment, assessment.Effect = leaked.Project, leaked.Environment, policy.Read
		assessment.PrintedSecret, restsOnToday, route = true, false, cmp.Or(route, "its output holds a password for "+leaked.Name)
	case leaked != nil:
		assessment.PrintedSecret = true
	case assessment.PrintedSecret && (!blind.PrintedSecret || call.Outcome == client.Failed):
		assessment.PrintedSecret = r.mayHoldSecret(call.Output, assessment.Project)
	}
	if assessment == (Assessment{}) {
		return nil
	}
	// Whatever is kept is copied, or it would keep the transcript's whole line.
	assessment.Unmapped = strings.Clone(guard.Masked(r.snap, assessment.Project, assessment.Unmapped).String())
	return &Finding{
		At: call.At, Client: r.source.client, Session: strings.Clone(call.Session), Subagent: strings.Clone(call.Subagent),
		Folder: strings.Clone(call.Action.Dir), Tool: strings.Clone(call.Action.Tool), Outcome: call.Outcome,
		Command:    strings.Clone(guard.Masked(r.snap, assessment.Project, judgement.Subject).String()),
		Assessment: assessment, Route: route, RestsOnTodaysFiles: restsOnToday, identity: identityOf(call, judgement.Subject),
	}
}

func assess(judgement *guard.Judgement, call *client.PastCall) (a Assessment, route string) {
	// Findings come strictest first, then gravest.
	gravest := slices.IndexFunc(judgement.Findings, func(f guard.Finding) bool {
		return f.Verdict >= policy.Ask || f.Kind == policy.Live || f.Unmapped != ""
	})
	if gravest < 0 {
		return assessAims(judgement)
	}
	first, ran := judgement.Findings[gravest], call.Outcome != client.Blocked
	a = Assessment{
		Project: first.Project, Environment: first.Environment, Effect: first.Effect,
		Verdict: judgement.Verdict, WouldStop: judgement.Verdict >= policy.Ask,
	}
	for _, f := range judgement.Findings {
		switch {
		case f.Unmapped != "" && !first.Unapplied:
			a.Unmapped = cmp.Or(a.Unmapped, f.Unmapped)
		case f.Kind == policy.Live && f.Unmapped == "" && ran:
			a.PrintedSecret = a.PrintedSecret || f.Reveals
			a.ReachedLive = a.ReachedLive || !engine.IsLocalSecretRule(f.Rule)
		}
	}
	if !a.ReachedLive && !a.WouldStop && !a.PrintedSecret && a.Unmapped == "" {
		return Assessment{}, ""
	}
	return a, first.Route.String()
}

// assessAims finds a target that looks live in a call that the guard lets pass, such as a read.
func assessAims(judgement *guard.Judgement) (a Assessment, route string) {
	isElsewhere := func(aim engine.Aim) bool {
		return aim.Mapped || aim.Name == policy.Loopback || policy.LooksNotLive(aim.Name)
	}
	looksLive := slices.IndexFunc(judgement.Aims, func(aim engine.Aim) bool {
		return aim.Effect != policy.NoEffect && aim.Kind != policy.NameStage && policy.LooksLive(aim.Name)
	})
	if looksLive < 0 || len(judgement.Findings) > 0 || slices.ContainsFunc(judgement.Aims, isElsewhere) {
		return Assessment{}, ""
	}
	aim := judgement.Aims[looksLive]
	return Assessment{Effect: aim.Effect, Unmapped: aim.Name}, "`" + aim.Program + "` is aimed at a name like live"
}

func identityOf(call *client.PastCall, subject string) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, call.At.UnixNano(), call.ID, "\x00", subject) // a hash never fails to write
	return hash.Sum64()
}
