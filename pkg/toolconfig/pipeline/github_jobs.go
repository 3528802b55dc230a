package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// githubRun gathers the jobs that one event starts.
type githubRun struct {
	*Pipelines
	jobs []Job
	// tried counts the jobs and actions that have been looked at.
	tried int
}

func (p *Pipelines) githubJobs(event Event) []Job {
	var given []toolconfig.Variable
	for name, value := range event.Inputs {
		given = append(given, toolconfig.Variable{Name: name, Value: value})
	}
	run := &githubRun{Pipelines: p}
	started := map[string]bool{}
	var start func(w workflow, trigger, cause string)
	start = func(w workflow, trigger, cause string) {
		started[w.file] = true
		c := context{event: event, trigger: trigger, cause: cause, secrets: new([]string)}
		if trigger == "workflow_dispatch" {
			c = c.withInputs(w.Get("on", trigger, "inputs"), given)
		}
		run.workflow(w, c, Job{File: w.file}, 0)
		for _, next := range p.workflows {
			if !started[next.file] && next.follows(w, event) {
				start(next, "workflow_run", trigger)
			}
		}
	}
	for _, w := range p.workflows {
		if trigger := w.startedBy(event); trigger != "" {
			start(w, trigger, "")
		}
	}
	return run.jobs
}

// workflow adds the jobs of a workflow whose conditions may hold, each after those that it needs.
func (r *githubRun) workflow(w workflow, c context, outer Job, depth int) {
	outer.Labels = append(slices.Clip(outer.Labels), strings.TrimSuffix(path.Base(w.file), path.Ext(w.file)), w.Get("name").Text())
	c.env, c.results, c.outputs = nil, map[string]string{}, map[string]string{}
	c = c.withEnv(w.Get("env"))
	outer.SharedVariables = len(c.env)
	var runs func(id string) bool
	runs = func(id string) bool {
		key, job := strings.ToLower(id), w.Get("jobs", id)
		if result, decided := c.results[key]; decided {
			return result != "skipped"
		}
		c.results[key] = wentWell
		condition, ready := job.Get("if").Text(), true
		for _, needed := range job.Get("needs").Texts() {
			ready = runs(needed) && ready
		}
		if !ready && !overridesSkip(condition) || !c.allows(condition) {
			c.results[key] = "skipped"
			return false
		}
		for name, output := range job.Get("outputs").Entries() {
			c.outputs[strings.ToLower(id+".outputs."+name)] = c.withEnv(job.Get("env")).fill(output.Text())
		}
		for _, turn := range c.turns(job.Get("strategy", "matrix")) {
			inTurn := c
			inTurn.matrix, inTurn.secrets = turn, new([]string)
			r.job(w, id, inTurn, outer, depth)
		}
		return true
	}
	for _, id := range w.Get("jobs").Keys() {
		runs(id)
	}
}

// overridesSkip reports whether a condition lets its job run although one that it needs was skipped.
func overridesSkip(condition string) bool {
	return strings.Contains(condition, "always()") || strings.Contains(condition, "cancelled()") || strings.Contains(condition, "failure()")
}

func (r *githubRun) job(w workflow, id string, c context, job Job, depth int) {
	if r.tried++; r.tried > maxJobs {
		return
	}
	settings := w.Get("jobs", id)
	job.ID, job.Labels = id, append(slices.Clip(job.Labels), id, strings.TrimSpace(c.fill(settings.Get("name").Text())+" "+c.matrixStage()))
	c = c.withEnv(settings.Get("env"))
	if uses := settings.Get("uses").Text(); uses != "" {
		with := c.variables(settings.Get("with"))
		c.variables(settings.Get("secrets")) // for their names
		job.Secrets = slices.Concat(job.Secrets, *c.secrets)
		if i := slices.IndexFunc(r.workflows, func(other workflow) bool { return "./"+other.file == uses }); i < 0 {
			job.Steps = []Step{{Uses: actionName(uses), With: with}}
			r.jobs = append(r.jobs, job)
		} else if called := r.workflows[i]; depth < maxNesting {
			r.workflow(called, c.withInputs(called.Get("on", "workflow_call", "inputs"), with), job, depth+1)
		}
		return
	}
	environment := settings.Get("environment")
	job.Environment, job.URL = c.fill(cmp.Or(environment.Text(), environment.Get("name").Text())), c.fill(environment.Get("url").Text())
	byDefault := func(key string) string {
		return c.fill(cmp.Or(settings.Get("defaults", "run", key).Text(), w.Get("defaults", "run", key).Text()))
	}
	defaults := Step{Shell: byDefault("shell"), Dir: byDefault("working-directory")}
	if defaults.Shell == "" && strings.HasPrefix(c.fill(settings.Get("runs-on").Text()), "windows") {
		defaults.Shell = "pwsh"
	}
	system, _, _ := strings.Cut(c.fill(settings.Get("runs-on").Text()), "-")
	job.IsHosted = hasAny([]string{system}, "ubuntu windows macos") && strings.HasPrefix(w.file, ".github/") && !strings.Contains(w.text, "id-token")
	job.Steps = r.appendSteps(nil, settings.Get("steps"), c, defaults, 0)
	job.Secrets = slices.Concat(job.Secrets, *c.secrets)
	r.jobs = append(r.jobs, job)
}

func actionName(uses string) string {
	name, _, _ := strings.Cut(strings.ToLower(uses), "@")
	return name
}

// appendSteps adds the steps whose conditions may hold, with those of the repository's own composite actions in their place.
func (r *githubRun) appendSteps(steps []Step, list toolconfig.Document, outer context, defaults Step, depth int) []Step {
	for _, item := range list.Items() {
		if len(steps) >= maxSteps || !outer.allows(item.Get("if").Text()) {
			continue
		}
		c, uses := outer.withEnv(item.Get("env")), item.Get("uses").Text()
		step := Step{
			Name: c.fill(item.Get("name").Text()), Run: c.fill(item.Get("run").Text()), Uses: actionName(uses),
			Shell: cmp.Or(item.Get("shell").Text(), defaults.Shell), Dir: cmp.Or(c.fill(item.Get("working-directory").Text()), defaults.Dir),
			With: c.variables(item.Get("with")), Env: c.env,
		}
		if isWrapper(step.Uses) {
			step.Run, step.Uses = step.Input("runCmd", "run", "command", "script"), ""
		}
		if action := r.ownAction(uses); action.Get("runs", "steps").Exists() && depth < maxNesting {
			steps = r.appendSteps(steps, action.Get("runs", "steps"), c.withInputs(action.Get("inputs"), step.With), Step{}, depth+1)
		} else {
			steps = append(steps, step)
		}
	}
	return steps
}

// isWrapper knows the actions that only run the script which they are given: again and again, or in some container or shell.
func isWrapper(action string) bool {
	return action == "devcontainers/ci" || hasAny(Words(action), "retry wretry xvfb") || strings.HasSuffix(action, "docker-run-action") ||
		strings.HasSuffix(action, "nix-shell-action")
}

func (r *githubRun) ownAction(uses string) toolconfig.Document {
	if !strings.HasPrefix(uses, "./") || r.tried > maxJobs {
		return toolconfig.Document{}
	}
	r.tried++
	file, text, _ := toolconfig.FindIn(r.fs, hostpath.Join(r.root, uses), "action.yml", "action.yaml")
	return toolconfig.ParseDocument(file, text)
}
