package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// gitlabVariables are the variables that a job sees. A later one wins.
type gitlabVariables []toolconfig.Variable

func predefined(event Event) gitlabVariables {
	source, branch, tag, base, ref := "push", event.Ref, "", "", event.Ref
	switch event.Kind {
	case Tag:
		branch, tag = "", event.Ref
	case Opened:
		source, branch, base, ref = "merge_request_event", "", event.Ref, Unknown
	case Dispatch:
		source = "api"
	}
	return gitlabVariables{
		{Name: "CI_PIPELINE_SOURCE", Value: source},
		{Name: "CI_COMMIT_BRANCH", Value: branch},
		{Name: "CI_COMMIT_TAG", Value: tag},
		{Name: "CI_COMMIT_REF_NAME", Value: ref},
		{Name: "CI_COMMIT_REF_SLUG", Value: strings.NewReplacer("/", "-", ".", "-", "_", "-").Replace(strings.ToLower(ref))},
		{Name: "CI_DEFAULT_BRANCH", Value: event.DefaultBranch},
		{Name: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", Value: base},
		{Name: "CI_MERGE_REQUEST_ID", Value: when(base != "", Unknown)},
		{Name: "CI_MERGE_REQUEST_IID", Value: when(base != "", Unknown)},
		{Name: "CI_PROJECT_DIR", Value: "."},
	}
}

// get takes a variable that no file sets to be one of the project's settings.
func (v gitlabVariables) get(name string) string {
	name = strings.Trim(name, "${}")
	for _, variable := range slices.Backward(v) {
		if variable.Name == name {
			return variable.Value
		}
	}
	return Unknown
}

func (v gitlabVariables) with(mappings ...toolconfig.Document) gitlabVariables {
	v = slices.Clip(v)
	for _, mapping := range mappings {
		for name, value := range mapping.Entries() {
			v = append(v, toolconfig.Variable{Name: name, Value: v.fill(cmp.Or(value.Text(), value.Get("value").Text()))})
		}
	}
	return v
}

func (v gitlabVariables) withLayers(l layers) gitlabVariables {
	for _, layer := range slices.Backward(l) {
		v = v.with(layer.Get("variables"))
	}
	return v
}

func (v gitlabVariables) fill(text string) string {
	if text = toolconfig.Interpolate(text, v.get); len(text) > maxFormatted {
		return Unknown
	}
	return text
}

func (v gitlabVariables) evaluate(condition string) string {
	if condition == "" {
		return "true"
	}
	return (&evaluator{rest: condition, lookup: v.get, isGitLab: true}).evaluate()
}

// gitlabJob is a job that is in the pipeline.
type gitlabJob struct {
	Job
	stage int
	needs toolconfig.Document
	// waits says that somebody has to start it, and blocks that later stages wait for that too.
	waits, blocks bool
}

func (g *gitlabConfig) started(event Event) []Job {
	if len(g.files) == 0 || event.Kind == Release || event.Kind == Merged || event.Kind == RepositoryDispatch ||
		event.Kind == Schedule || event.Kind == Dispatch && event.Name != "" {
		return nil
	}
	return g.pipeline(event, predefined(event), 0)
}

func (g *gitlabConfig) pipeline(event Event, variables gitlabVariables, depth int) []Job {
	variables = variables.withLayers(g.files)
	if rules := layers(g.files).get("workflow", "rules"); rules.Exists() && event.Kind != Play {
		rule, matched := g.firstRule(rules, variables)
		if !matched {
			return nil
		}
		variables = variables.with(rule.Get("variables"))
	}
	var all []gitlabJob
	for _, name := range g.jobNames() {
		if job, isIn := g.job(name, event, variables); isIn {
			all = append(all, job)
		}
	}
	var jobs []Job
	for _, job := range all {
		if event.Kind != Play && (job.waits || isHeldUp(job, all)) {
			continue
		}
		jobs = append(jobs, job.Job)
		if included := g.section(job.ID).get("trigger", "include"); included.Exists() && depth == 0 {
			child := &gitlabConfig{fs: g.fs, root: g.root}
			child.include(included)
			jobs = append(jobs, child.pipeline(event, variables.withLayers(g.section(job.ID)), depth+1)...)
		}
	}
	return jobs
}

// isHeldUp reports whether a job comes after a manual one that it has to wait for.
func isHeldUp(job gitlabJob, all []gitlabJob) bool {
	return slices.ContainsFunc(all, func(earlier gitlabJob) bool {
		if !job.needs.Exists() {
			return earlier.blocks && earlier.stage < job.stage
		}
		return earlier.waits && slices.ContainsFunc(job.needs.Items(), func(need toolconfig.Document) bool {
			return cmp.Or(need.Text(), need.Get("job").Text()) == earlier.ID
		})
	})
}

// firstRule gives the rule that decides. Of the rules that only may match, those which would hold the job back are passed over.
func (g *gitlabConfig) firstRule(rules toolconfig.Document, variables gitlabVariables) (rule toolconfig.Document, matched bool) {
	for _, rule := range g.flatten(rules) {
		value, timing := variables.evaluate(rule.Get("if").Text()), rule.Get("when").Text()
		isCertain := value != Unknown && !rule.Get("changes").Exists() && !rule.Get("exists").Exists()
		if value != "" && (isCertain || timing != "never" && timing != "manual") {
			return rule, timing != "never"
		}
	}
	return toolconfig.Document{}, false
}

func (g *gitlabConfig) job(name string, event Event, variables gitlabVariables) (job gitlabJob, isIn bool) {
	settings := g.section(name)
	variables = variables.withLayers(settings)
	for name, value := range event.Inputs {
		variables = append(slices.Clip(variables), toolconfig.Variable{Name: name, Value: value})
	}
	var rule toolconfig.Document
	if rules := settings.get("rules"); rules.Exists() {
		rule, isIn = g.firstRule(rules, variables)
	} else {
		isIn = g.passesOnlyAndExcept(settings, event, variables)
	}
	if event.Kind == Play {
		isIn = event.Name == name || !isKnown(event.Name)
	}
	timing := cmp.Or(rule.Get("when").Text(), settings.get("when").Text())
	if !isIn || timing == "on_failure" {
		return job, false
	}
	variables = variables.with(rule.Get("variables"))
	mayFail := cmp.Or(rule.Get("allow_failure").Text(), settings.get("allow_failure").Text())
	job.waits = timing == "manual"
	job.blocks = job.waits && (mayFail == "false" || mayFail == "" && rule.Get("when").Exists())
	stage := cmp.Or(settings.get("stage").Text(), "test")
	job.stage, job.needs = slices.Index(g.stages(), stage), settings.get("needs")
	job.Job = Job{File: gitlabFile, ID: name, Labels: []string{stage, name}}
	// The other actions only use the environment's variables.
	if action := settings.get("environment", "action").Text(); action == "" || action == "start" || action == "stop" {
		job.Environment = variables.fill(cmp.Or(settings.get("environment").Text(), settings.get("environment", "name").Text()))
		job.URL = variables.fill(settings.get("environment", "url").Text())
	}
	variables = append(variables, toolconfig.Variable{Name: "CI_ENVIRONMENT_NAME", Value: job.Environment})
	script := g.script(settings)
	toolconfig.Interpolate(script, func(name string) string {
		if variables.get(name) == Unknown && !slices.Contains(job.Secrets, name) {
			job.Secrets = append(job.Secrets, name)
		}
		return ""
	})
	job.Steps = []Step{{Run: script, Env: variables}}
	return job, true
}

func (g *gitlabConfig) stages() []string {
	listed := layers(g.files).get("stages").Texts()
	if len(listed) == 0 {
		listed = []string{"build", "test", "deploy"}
	}
	return slices.Concat([]string{".pre"}, listed, []string{".post"})
}

func (g *gitlabConfig) script(settings layers) string {
	settings = slices.Concat(settings, g.section("default"), g.files)
	var lines []string
	for _, key := range [...]string{"before_script", "script", "after_script"} {
		for _, line := range g.flatten(settings.get(key)) {
			lines = append(lines, line.Text())
		}
	}
	return strings.Join(lines, "\n")
}

func (g *gitlabConfig) passesOnlyAndExcept(settings layers, event Event, variables gitlabVariables) bool {
	only, except := settings.get("only"), settings.get("except")
	wanted := refsOf(only)
	if len(wanted) == 0 && !layers(g.files).get("workflow", "rules").Exists() {
		wanted = []string{"branches", "tags"}
	}
	mayMatch := func(ref string) bool { return matchesRef(ref, event) || !isKnown(event.Ref) && !isRefKeyword(ref) }
	conditions := only.Get("variables").Texts()
	return (len(wanted) == 0 || slices.ContainsFunc(wanted, mayMatch)) &&
		(len(conditions) == 0 || slices.ContainsFunc(conditions, func(c string) bool { return variables.evaluate(c) != "" })) &&
		!slices.ContainsFunc(refsOf(except), func(ref string) bool { return matchesRef(ref, event) }) &&
		!slices.ContainsFunc(except.Get("variables").Texts(), func(c string) bool { return variables.evaluate(c) == "true" })
}

func refsOf(filter toolconfig.Document) []string {
	return append(filter.Texts(), filter.Get("refs").Texts()...)
}

func isRefKeyword(ref string) bool {
	const keywords = "api branches chat external external_pull_requests merge_requests pipelines pushes schedules tags triggers web"
	return slices.Contains(strings.Fields(keywords), ref)
}

func matchesRef(ref string, event Event) bool {
	ref, _, _ = strings.Cut(ref, "@")
	switch {
	case event.Kind == Opened:
		return ref == "merge_requests"
	case ref == "branches" || ref == "tags":
		return (event.Kind == Tag) == (ref == "tags")
	case ref == "pushes" || ref == "api":
		return (event.Kind == Dispatch) == (ref == "api")
	case strings.HasPrefix(ref, "/"):
		return matchesSlashed(ref, event.Ref)
	}
	return ref == event.Ref && !isRefKeyword(ref)
}
