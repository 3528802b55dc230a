package git

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig/pipeline"
)

// jobTargets gives the environments that a CI job changes: the one that it declares, and those that its steps are seen to change.
// A deploy whose target lies in a secret is told by what it is called.
func jobTargets(c *engine.Call, repo checkout, job pipeline.Job, event pipeline.Event) []engine.Target {
	deploys := job.Deploys()
	report := engine.InCheckout(c, repo.Root, func(there *engine.Call) { followSteps(there, job, event) })
	targets, how := changedBy(report, deploys || event.Kind == pipeline.Dispatch && job.IsChore()), ", which changes "
	if deploys || event.Kind != pipeline.Opened && !job.OnlyLooks() { // for a pull request, a job may declare one only to plan against it
		targets = append(declaredTargets(c, job), targets...)
	}
	if len(targets) == 0 && hasOwnEnvironment(job) && repo.NamesLiveEnvironment() {
		return nil // live goes by its name here, so this is some other stage
	}
	if len(targets) == 0 && deploys {
		targets, how = hintedTargets(c, job, event, report), ", which deploys to a target that cannot be told, and may change "
	} else if len(targets) == 0 && report.ChangesUnmapped && event.Kind != pipeline.Opened && !job.OnlyLooks() {
		targets, _ = namedInJob(c, job, event)
		how = ", which changes a target that cannot be told, and is meant for "
	}
	how = "would start the job " + plainName(job.ID) + " of " + plainName(path.Base(job.File)) + how
	for i, target := range targets {
		targets[i].How = how + cmp.Or(target.Environment, target.Name.Name)
	}
	return targets
}

func hasOwnEnvironment(job pipeline.Job) bool {
	return job.Environment != "" && !bash.HasHole(job.Environment) && !strings.Contains(job.Environment, "pages")
}

// plainName gives a name from a repository's file for a message, if it is a short one and cannot be taken for a sentence.
func plainName(name string) string {
	if len(name) > 40 || len(lexicon.Words(name)) > 5 || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > 'z' || r == '`' }) {
		return "…"
	}
	return "`" + name + "`"
}

func followSteps(there *engine.Call, job pipeline.Job, event pipeline.Event) {
	for _, step := range job.Steps {
		next := *there
		next.Dir = there.Path(step.Dir)
		next.Set([]string{"GITHUB_REF_NAME=" + event.Ref, "GITHUB_WORKSPACE=" + there.Dir})
		for _, variable := range step.Env {
			if variable.Value != pipeline.Unknown { // a secret is there in test jobs too, and says nothing of where it leads
				next.Env = next.Env.With(bash.Value{Name: variable.Name, Text: variable.Value, Origin: bash.Origin{Name: path.Base(job.File)}})
			}
		}
		switch {
		case step.Uses != "":
			followAction(&next, step)
		case strings.HasPrefix(step.Shell, "pwsh") || strings.HasPrefix(step.Shell, "powershell"):
			next.Start("pwsh", "-Command", step.Run)
		case strings.HasPrefix(step.Shell, "python"):
			next.Start("python", "-c", step.Run)
		default:
			next.Shell(step.Run)
		}
	}
}

// followAction follows the actions that only wrap a command as that command, and takes any other that deploys to change what it is given.
func followAction(c *engine.Call, step pipeline.Step) {
	c.Dir = c.Path(step.Input("workingDirectory", "working-directory", "entryPoint", "work-dir"))
	option := func(flag string, inputs ...string) string {
		if value := step.Input(inputs...); value != "" && value != pipeline.Unknown {
			return " " + shellword.Quote(flag, value)
		}
		return ""
	}
	switch name := path.Base(step.Uses); {
	case name == "wrangler-action":
		for command := range strings.Lines(cmp.Or(step.Input("command"), "deploy")) {
			c.Shell("wrangler " + strings.TrimSpace(command) + option("--env", "environment"))
		}
	case name == "vercel-action":
		c.Shell("vercel " + step.Input("vercel-args"))
	case name == "action-hosting-deploy" && step.Input("channelId") == "live":
		c.Shell("firebase deploy" + option("--project", "projectId"))
	case step.Uses == "pulumi/actions":
		c.Shell("pulumi " + step.Input("command") + option("--stack", "stack-name"))
	case step.Input("args") != "" && strings.Contains(step.Uses, "flyctl"):
		c.Shell("flyctl " + step.Input("args"))
	case name == "ssh-action":
		for host := range strings.SplitSeq(step.Input("host"), ",") {
			c.Start("ssh", host, step.Input("script"))
		}
	case step.Deploys():
		for _, input := range step.With {
			targets := engine.NamedIn(c, engine.Found{Text: input.Value})
			if hasWord(input.Name, "env environment stage") && !bash.HasHole(input.Value) {
				targets = append(targets, c.Stage(engine.Found{Text: input.Value})...)
			}
			c.Reach(policy.Write, targets)
		}
	}
}

func hasWord(name string, words lexicon.Set) bool {
	return slices.ContainsFunc(lexicon.Words(name), words.Has)
}

func targetOf(project, environment string) engine.Target {
	return engine.Target{Name: reach.Name{Project: project, Environment: environment}}
}

// changedBy gives the environments that a job's steps change. A program that is merely handed a name counts only in a deploy
// or a chore, since builds and checks are handed the live site's address all the time.
func changedBy(report engine.Report, unknownCounts bool) []engine.Target {
	var targets []engine.Target
	for _, touch := range report.Touches {
		target := targetOf(touch.Project, touch.Environment)
		changes := touch.Effect == policy.Write || touch.Effect == policy.Destroy || touch.Effect == policy.Unknown && unknownCounts
		if changes && touch.Environment != "" && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func declaredTargets(c *engine.Call, job pipeline.Job) []engine.Target {
	if job.Environment == "" {
		return nil
	}
	targets := namedEnvironments(c, job.Environment)
	if len(targets) == 0 && !bash.HasHole(job.URL) {
		targets = engine.Aside(c).Address(engine.Found{Text: job.URL}, 0)
	}
	if len(targets) == 0 && !bash.HasHole(job.Environment) { // one that is on no map may still be named like live
		return c.Stage(engine.Found{Text: strings.ReplaceAll(job.Environment, " ", "-")})
	}
	return targets
}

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
		return hasWord(name, "env environment stage destination") && !hasWord(name, "node rails mix rack file path name var vars")
	}
	for _, name := range slices.Sorted(maps.Keys(event.Inputs)) {
		if picksStage(name) {
			values = append(values, event.Inputs[name])
		}
	}
	for _, step := range job.Steps {
		for _, setting := range slices.Concat(step.With, step.Env) {
			if len(event.Inputs) == 0 && picksStage(setting.Name) && len(lexicon.Words(setting.Value)) == 1 {
				values = append(values, setting.Value)
			}
		}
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
		return aim.Effect > policy.Read && !aim.Possible && aim.Kind != policy.NameStage && aim.Name != engine.DefaultProfile && !policy.LooksLive(aim.Name)
	})
	isMainLine := event.Ref == event.DefaultBranch || lexicon.In("main master trunk release stable deploy", line)
	if showsTarget || event.Kind == pipeline.Opened || event.Kind == pipeline.Push && !isMainLine {
		return nil
	}
	return liveEnvironments(c)
}
