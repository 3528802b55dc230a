package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

func travisJobs(file serviceFile, event Event) (jobs []Job) {
	matches := func(pattern, name string) bool {
		return pattern == name || strings.HasPrefix(pattern, "/") && matchesSlashed(pattern, name)
	}
	if !isSelected(event.Ref, file.Get("branches", "only").Texts(), file.Get("branches", "except").Texts(), matches) ||
		!travisAllows(file.Get("if").Text(), event) {
		return nil
	}
	_, tag := event.branchAndTag()
	env := []toolconfig.Variable{
		{Name: "TRAVIS_BRANCH", Value: event.Ref}, {Name: "TRAVIS_TAG", Value: tag}, {Name: "TRAVIS_PULL_REQUEST", Value: "false"},
	}
	stage := "test"
	for _, settings := range slices.Concat([]toolconfig.Document{file.Document}, file.Get("jobs", "include").Items(), file.Get("matrix", "include").Items()) {
		stage = cmp.Or(settings.Get("stage").Text(), stage) // a job without one is in the stage before it
		isOff := func(listed toolconfig.Document) bool {
			return strings.EqualFold(listed.Get("name").Text(), stage) && !travisAllows(listed.Get("if").Text(), event)
		}
		if !travisAllows(settings.Get("if").Text(), event) || slices.ContainsFunc(file.Get("stages").Items(), isOff) {
			continue
		}
		script := strings.Join(append(settings.Get("script").Texts(), settings.Get("after_success").Texts()...), "\n")
		jobs = append(jobs, Job{ID: stage, Labels: []string{stage, settings.Get("name").Text()}, Steps: []Step{{Run: script, Env: env}}})
		for _, deploy := range append(settings.Get("deploy").Items(), settings.Get("deploy")) {
			if deploy.Get("provider").Exists() && travisDeploysOn(deploy.Get("on"), event) {
				jobs = append(jobs, Job{ID: "deploy", Labels: []string{stage, "deploy"}, Steps: []Step{travisDeploy(deploy, event, env)}})
			}
		}
	}
	return jobs
}

// travisDeploysOn applies `on`. Without a branch there, only the default one deploys.
func travisDeploysOn(on toolconfig.Document, event Event) bool {
	branches := append(on.Texts(), on.Get("branch").Texts()...)
	switch {
	case on.Get("tags").Text() == "true":
		return event.Kind == Tag
	case on.Get("all_branches").Text() == "true":
		return true
	case len(branches) == 0:
		branches = []string{"master", event.DefaultBranch}
	}
	return event.Kind == Push && isSelected(event.Ref, branches, nil, matchesFilter)
}

func travisDeploy(deploy toolconfig.Document, event Event, env []toolconfig.Variable) Step {
	provider := deploy.Get("provider").Text()
	if provider == "script" {
		script := strings.Join(deploy.Get("script").Texts(), "\n")
		if condition := deploy.Get("on", "condition").Text(); condition != "" {
			script = "if [[ " + condition + " ]]; then\n" + script + "\nfi"
		}
		return Step{Name: "deploy", Run: script, Env: env}
	}
	step := Step{Uses: "travis/deploy-" + provider, With: variablesOf(deploy, asWritten), Env: env}
	if slices.Contains([]string{"releases", "rubygems", "cargo"}, provider) { // these publish a package
		step.Uses = "travis/" + provider
	}
	step.With = append(step.With, toolconfig.Variable{Name: "app", Value: deploy.Get("app", event.Ref).Text()}) // one for each branch
	return step
}

// travisAllows reports whether a condition such as `branch = main AND tag IS blank` may hold.
func travisAllows(condition string, event Event) bool {
	if condition == "" {
		return true
	}
	for _, spelling := range [...][2]string{
		{`(?i)\bIS\s+(NOT\s+blank|present)`, "!= ''"}, {`(?i)\bIS\s+(NOT\s+present|blank)`, "== ''"},
		{`(?i)\bAND\b`, "&&"}, {`(?i)\bOR\b`, "||"}, {`([^=!])=([^=~])`, "$1==$2"},
	} {
		condition = regexp.MustCompile(spelling[0]).ReplaceAllString(condition, spelling[1])
	}
	_, tag := event.branchAndTag()
	known := []toolconfig.Variable{
		{Name: "branch", Value: event.Ref}, {Name: "tag", Value: tag}, {Name: "type", Value: "push"}, {Name: "fork", Value: "false"},
		{Name: "repo", Value: Unknown}, {Name: "sender", Value: Unknown}, {Name: "commit_message", Value: Unknown},
	}
	e := &evaluator{rest: condition, lookup: func(name string) string {
		if value, isSet := valueOf(known, name); isSet {
			return value
		}
		return name // a word needs no quotes
	}}
	return !e.isFalse(e.evaluate())
}
