package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/toolconfig/pipeline"
)

// jobTargets gives the environments that a CI job changes: the one that it declares, and those that its steps are seen to change.
// A deploy whose target lies in a secret is told by what it is called.
func jobTargets(c *engine.Call, repo checkout, job pipeline.Job, event pipeline.Event) []engine.Target {
	if job.HasNoWayIn() && !namesLive(c, job) { // following a whole test suite would take most of a push's time
		return nil
	}
	onlyLooks := job.OnlyLooks() || asksOnlyToLook(event.Inputs)
	deploys := job.Deploys() && !onlyLooks
	report := engine.InCheckout(c, repo.Root, func(there *engine.Call) { followSteps(there, job, event) })
	if isForOtherStage(c, job, event) {
		report.Touches = sureChanges(c, report)
	}
	targets, how := changedBy(report, deploys || event.Kind == pipeline.Dispatch && job.IsChore() && !onlyLooks), ", which changes "
	if deploys || event.Kind != pipeline.Opened && !onlyLooks { // for a pull request, a job may declare one only to plan against it
		targets = append(declaredTargets(c, job), targets...)
	}
	if len(targets) == 0 && hasOwnEnvironment(job) && repo.NamesLiveEnvironment() && !policy.LooksLive(strings.Join(job.Labels, " ")) {
		return nil // live goes by its name here, so this is some other stage
	}
	if len(targets) == 0 && deploys {
		targets, how = hintedTargets(c, job, event, report), ", which deploys to a target that cannot be told, and may change "
	} else if len(targets) == 0 && !onlyLooks && job.IsChore() && job.HoldsKeysToData() && engine.SaysItChanges(strings.Join(job.Labels, " ")) {
		targets, how = hintedTargets(c, job, event, report), ", which is given the keys to a database, and may change "
	} else if len(targets) == 0 && (report.ChangesUnmapped || job.HandsOver() && engine.SaysItChanges(job.ID)) && event.Kind != pipeline.Opened && !onlyLooks {
		targets, _ = namedInJob(c, job, event)
		how = ", which changes a target that cannot be told, and is meant for "
	}
	how = "would start the job " + plainName(job.ID) + " of " + plainName(path.Base(job.File)) + how
	for i, target := range targets {
		targets[i].How = how + cmp.Or(target.Environment, target.Name.Name)
		if target.Kind == "" && target.How != "" { // a step was seen to
			targets[i].How += ": " + target.How
		}
	}
	return targets
}

// namesLive reports whether a job's own text holds a name of live's, or one like it. An open address needs no secret.
func namesLive(c *engine.Call, job pipeline.Job) bool {
	var texts []string
	for _, step := range job.Steps {
		texts = append(texts, step.Run)
		for _, setting := range slices.Concat(step.With, step.Env) {
			texts = append(texts, setting.Value)
		}
	}
	text := strings.Join(texts, "\n")
	return slices.ContainsFunc(pipeline.Words(text), policy.LooksLive) || len(c.Map().Live(c.Map().Scan(text))) > 0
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
	const passedOn = "/runner/variables" // a step sets variables for later ones by writing them there
	there.Set([]string{"GITHUB_REF_NAME=" + event.Ref, "GITHUB_REF=" + event.FullRef(), "GITHUB_WORKSPACE=" + there.Dir, "GITHUB_ENV=" + passedOn})
	for _, step := range job.Steps {
		next := *there
		next.Dir = there.Path(step.Dir)
		next.Env = next.Env.With(settledVariables(there, passedOn)...)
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

// settledVariables gives those of a file. One that both sides of an unknown condition set may be whatever either names.
func settledVariables(c *engine.Call, file string) []bash.Value {
	text, _ := c.ReadFile(file)
	values := slices.DeleteFunc(c.Dotenv(file), func(v bash.Value) bool { return bash.HasHole(v.Text) })
	for i, v := range values {
		if strings.Count("\n"+text, "\n"+v.Name+"=") > 1 {
			values[i].Text = bash.Hole
			engine.Mention(c, text)
		}
	}
	return values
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
			if lexicon.HasWord(input.Name, "env environment stage") && !bash.HasHole(input.Value) {
				targets = append(targets, c.Stage(engine.Found{Text: input.Value})...)
			}
			c.Reach(policy.Write, targets)
		}
	}
}

func targetOf(project, environment string) engine.Target {
	return engine.Target{Name: reach.Name{Project: project, Environment: environment}}
}

// changedBy gives the environments that a job's steps change. A program that is merely handed a name, or an image that is
// pushed, counts only in a deploy or a chore, since builds and checks do that all the time.
func changedBy(report engine.Report, unknownCounts bool) []engine.Target {
	var targets []engine.Target
	for _, touch := range report.Touches {
		target := targetOf(touch.Project, touch.Environment)
		isDoubtful := touch.Effect == policy.Unknown || lexicon.In("docker.push docker.build docker.buildx", touch.Rule)
		changes := touch.Effect > policy.Read && touch.Effect != policy.Tamper && (!isDoubtful || unknownCounts)
		if changes && touch.Environment != "" && !slices.ContainsFunc(targets, func(t engine.Target) bool { return t.Name == target.Name }) {
			target.How = touch.Route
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
