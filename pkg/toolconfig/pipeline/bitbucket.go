package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// BitbucketFile holds the pipelines of a repository on Bitbucket.
const BitbucketFile = "bitbucket-pipelines.yml"

func bitbucketJobs(file serviceFile, event Event) (jobs []Job) {
	branch, tag := event.branchAndTag()
	env := []toolconfig.Variable{{Name: "BITBUCKET_BRANCH", Value: branch}, {Name: "BITBUCKET_TAG", Value: tag}}
	for _, items := range bitbucketPipelines(file.Get("pipelines"), event) {
		jobs, _ = appendBitbucketSteps(jobs, items.Items(), "", env)
	}
	return jobs
}

// bitbucketPipelines gives the pipeline of the ref's own name, or else those whose patterns match, or else a branch's default.
func bitbucketPipelines(all toolconfig.Document, event Event) (chosen []toolconfig.Document) {
	section := all.Get("branches")
	if event.Kind == Tag {
		section = all.Get("tags")
	}
	if own := section.Get(event.Ref); own.Exists() {
		return []toolconfig.Document{own}
	}
	for patterns, pipeline := range section.Entries() {
		if isSelected(event.Ref, strings.Split(strings.Trim(patterns, "{}"), ","), nil, matchesFilter) {
			chosen = append(chosen, pipeline)
		}
	}
	if len(chosen) == 0 && event.Kind == Push {
		return []toolconfig.Document{all.Get("default")}
	}
	return chosen
}

// appendBitbucketSteps adds each step as a job, up to the first that somebody has to start.
func appendBitbucketSteps(jobs []Job, items []toolconfig.Document, deployment string, env []toolconfig.Variable) (all []Job, waits bool) {
	for _, item := range items {
		kind, settings := onlyEntry(item)
		environment := cmp.Or(settings.Get("deployment").Text(), deployment)
		switch {
		case settings.Get("trigger").Text() == "manual" || len(jobs) >= maxJobs:
			waits = true
		case kind == "parallel":
			for _, one := range append(settings.Items(), settings.Get("steps").Items()...) {
				var thisWaits bool
				jobs, thisWaits = appendBitbucketSteps(jobs, []toolconfig.Document{one}, environment, env)
				waits = waits || thisWaits
			}
		case kind == "stage":
			jobs, waits = appendBitbucketSteps(jobs, settings.Get("steps").Items(), environment, env)
		case kind == "step":
			name := cmp.Or(settings.Get("name").Text(), kind)
			job := Job{ID: name, Labels: []string{name}, Environment: environment}
			job.Steps = []Step{{Run: strings.Join(settings.Get("script").Texts(), "\n"), Env: env}}
			for _, line := range slices.DeleteFunc(settings.Get("script").Items(), func(line toolconfig.Document) bool { return line.Text() != "" }) {
				pipe, _, _ := strings.Cut(line.Get("pipe").Text(), ":")
				job.Steps = append(job.Steps, Step{Uses: strings.ToLower(pipe), With: variablesOf(line.Get("variables"), asWritten), Env: env})
			}
			jobs = append(jobs, job)
		}
		if waits {
			break
		}
	}
	return jobs, waits
}
