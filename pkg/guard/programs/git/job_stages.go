package git

import (
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig/pipeline"
)

// Where a job's steps do not show its target, what the job is called does.

// namedEnvironments gives the project's environments whose own name, or one of whose stages, is a word of some names.
func namedEnvironments(c *engine.Call, names ...string) []engine.Target {
	words := pipeline.Words(names...)
	targets := lookup.StagesAmong(engine.Aside(c), append(words, names...), engine.Found{})
	for _, environment := range environments(c) {
		at := slices.Index(words, environment.Environment)
		if at >= 0 && environment.Environment != "test" && (at == 0 || !lexicon.In("non not no pre", words[at-1])) {
			targets = append(targets, environment)
		}
	}
	if policy.LooksNotLive(strings.Join(names, " ")) { // as in prod-preview
		return slices.DeleteFunc(targets, func(t engine.Target) bool { return isNamedLive(c, t) })
	} else if len(targets) == 0 && policy.LooksLive(strings.Join(names, " ")) {
		return liveEnvironments(c)
	}
	return targets
}

func environments(c *engine.Call) []engine.Target {
	var all []engine.Target
	for _, kind := range [...]policy.NameKind{policy.NameStage, policy.NameHost, policy.NameCloud, policy.NameContext, policy.NameSSHAlias} {
		for _, name := range c.Map().Own(kind) {
			if target := targetOf(name.Project, name.Environment); !slices.Contains(all, target) {
				all = append(all, target)
			}
		}
	}
	return all
}

func isNamedLive(c *engine.Call, environment engine.Target) bool {
	return policy.LooksLive(environment.Environment) || slices.ContainsFunc(c.Map().Own(policy.NameStage), func(stage reach.Name) bool {
		return stage.Environment == environment.Environment && policy.LooksLive(stage.Name)
	})
}

func liveEnvironments(c *engine.Call) []engine.Target {
	return slices.DeleteFunc(environments(c), func(t engine.Target) bool { return !isNamedLive(c, t) })
}

// namedInJob gives the environments that a job's names speak of: those of its settings for a stage, of the job, of its workflow,
// of its secrets or of the branch. IsSettled is also true where they speak of a stage that is on no map.
func namedInJob(c *engine.Call, job pipeline.Job, event pipeline.Event) (targets []engine.Target, isSettled bool) {
	line, _, _ := strings.Cut(event.Ref, "/") // fix/prod-login says nothing of a stage
	own := job.Labels[max(len(job.Labels)-2, 0):]
	for _, names := range [][]string{{job.Environment}, stageSettings(job, event), own, job.Labels, job.Secrets, {line}} {
		names = slices.DeleteFunc(pipeline.Words(names...), lexicon.Set("test tests").Has) // as in "Test and deploy"
		if targets := namedEnvironments(c, names...); len(targets) > 0 || policy.LooksNotLive(strings.Join(names, " ")) ||
			policy.HintsAtOtherStage(strings.Join(names, " ")) {
			return targets, true
		}
	}
	return nil, false
}

// stageSettings gives the values that a run's inputs, or else a job's own settings, have under a name such as environment.
func stageSettings(job pipeline.Job, event pipeline.Event) (values []string) {
	picksStage := func(name string) bool {
		return lexicon.HasWord(name, "env environment stage destination cluster") && !lexicon.HasWord(name, "node rails mix rack app file path name var vars")
	}
	for _, name := range slices.Sorted(maps.Keys(event.Inputs)) {
		if picksStage(name) || lexicon.HasWord(name, "target tier") {
			values = append(values, event.Inputs[name])
		}
	}
	for _, step := range job.Steps {
		for _, setting := range slices.Concat(step.With, step.Env) {
			isName := len(lexicon.Words(setting.Value)) == 1 || lexicon.HasWord(setting.Name, "cluster") && !strings.Contains(setting.Value, " ")
			if len(event.Inputs) == 0 && picksStage(setting.Name) && isName {
				values = append(values, setting.Value)
			}
		}
	}
	if at := slices.IndexFunc(values, policy.LooksLive); at >= 0 && len(event.Inputs) == 0 && job.Environment == "" && deploysEach(job) {
		return values[at : at+1]
	}
	return values
}

// hintedTargets gives what a deploy may change whose steps show no environment. With no hint at all, the deploy of a default branch or a tag is the live one.
func hintedTargets(c *engine.Call, job pipeline.Job, event pipeline.Event, report engine.Report) []engine.Target {
	if targets, isSettled := namedInJob(c, job, event); isSettled {
		return targets
	}
	line, _, _ := strings.Cut(event.Ref, "/")
	showsTarget := slices.ContainsFunc(report.Aims, func(aim engine.Aim) bool {
		return aim.Effect > policy.Read && !aim.Possible && aim.Kind != policy.NameStage && aim.Name != engine.DefaultProfile &&
			aim.Name != policy.Loopback && !policy.LooksLive(aim.Name)
	})
	isMainLine := event.Ref == event.DefaultBranch || lexicon.In("main master trunk release stable deploy", line)
	if showsTarget || event.Kind == pipeline.Opened || event.Kind == pipeline.Push && !isMainLine {
		return nil
	}
	return liveEnvironments(c)
}

// isForOtherStage reports whether a job's names speak of a stage, and not of live. A job that declares its environment is taken at its word.
func isForOtherStage(c *engine.Call, job pipeline.Job, event pipeline.Event) bool {
	job.Secrets = nil // one job may name those of every stage
	targets, isSettled := namedInJob(c, job, event)
	return !policy.LooksLive(event.Ref) && !slices.ContainsFunc(targets, func(t engine.Target) bool { return isNamedLive(c, t) }) &&
		(isSettled || policy.LooksNotLive(job.Environment))
}

// sureChanges keeps what a job for some other stage plainly changes. Its secrets aim the rest: a program that is merely handed
// live's address, one that calls its only deployment production, or one whose target both stages share.
func sureChanges(c *engine.Call, report engine.Report) []engine.Touch {
	isLive := func(touch engine.Touch) bool { return isNamedLive(c, targetOf(touch.Project, touch.Environment)) }
	return slices.DeleteFunc(slices.Clone(report.Touches), func(touch engine.Touch) bool {
		program, _, _ := strings.Cut(touch.Rule, ".")
		isAimed := slices.ContainsFunc(report.Aims, func(aim engine.Aim) bool {
			return aim.Program == program && aim.Mapped && aim.Kind != policy.NameStage && strings.Contains(touch.Route, aim.Name)
		})
		isShared := slices.ContainsFunc(report.Touches, func(other engine.Touch) bool { return other.Rule == touch.Rule && !isLive(other) })
		return isLive(touch) && (touch.Effect == policy.Unknown || !isAimed || isShared)
	})
}

// asksOnlyToLook reports whether a run's inputs ask for a plan or a dry run.
func asksOnlyToLook(inputs map[string]string) bool {
	for name, value := range inputs {
		if lexicon.HasWord(name, "dry dryrun") && value == "true" ||
			lexicon.HasWord(name, "action command mode operation") && lexicon.In("plan diff preview validate check dry-run", value) {
			return true
		}
	}
	return false
}

// deploysEach reports whether a job has several steps that deploy, as it has where it goes to staging and then to live.
func deploysEach(job pipeline.Job) bool {
	return len(slices.DeleteFunc(slices.Clone(job.Steps), func(step pipeline.Step) bool { return !step.Deploys() })) > 1
}
