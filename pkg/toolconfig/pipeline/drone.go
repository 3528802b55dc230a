package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// droneJobs reads a pipeline of Drone, or of Woodpecker, which descends from it. Each step is a job.
func droneJobs(file serviceFile, event Event) (jobs []Job) {
	if !droneAllows(file.Get("trigger"), event) || !droneAllows(file.Get("when"), event) {
		return nil
	}
	branch, tag := event.branchAndTag()
	env := []toolconfig.Variable{
		{Name: "DRONE_BRANCH", Value: branch}, {Name: "DRONE_TAG", Value: tag}, {Name: "CI_COMMIT_BRANCH", Value: branch}, {Name: "CI_COMMIT_TAG", Value: tag},
	}
	add := func(name string, settings toolconfig.Document) {
		if !droneAllows(settings.Get("when"), event) || len(jobs) >= maxJobs {
			return
		}
		step := Step{Name: name, Run: strings.Join(settings.Get("commands").Texts(), "\n")}
		step.Env = slices.Concat(env, variablesOf(settings.Get("environment"), func(text string) string { return cmp.Or(text, Unknown) }))
		if step.Run == "" { // a plugin
			image, _, _ := strings.Cut(settings.Get("image").Text(), ":")
			step.Uses, step.With = strings.ToLower(image), variablesOf(settings.Get("settings"), asWritten)
		}
		jobs = append(jobs, Job{ID: name, Labels: []string{file.Get("name").Text(), name}, Steps: []Step{step}})
	}
	for _, settings := range file.Get("steps").Items() {
		add(settings.Get("name").Text(), settings)
	}
	for _, section := range [...]string{"steps", "pipeline"} {
		for name, settings := range file.Get(section).Entries() {
			add(name, settings)
		}
	}
	return jobs
}

// droneAllows applies a mapping of conditions, or a list of which one has to hold. A tag has no branch to be filtered by.
func droneAllows(conditions toolconfig.Document, event Event) bool {
	if choices := conditions.Items(); len(choices) > 0 {
		return slices.ContainsFunc(choices, func(choice toolconfig.Document) bool { return droneAllows(choice, event) })
	}
	passes := func(key, value string) bool {
		filter := conditions.Get(key)
		return isSelected(value, append(filter.Texts(), filter.Get("include").Texts()...), filter.Get("exclude").Texts(), matchesFilter)
	}
	if event.Kind == Tag {
		return passes("event", "tag") && passes("ref", event.FullRef()) && passes("status", "success")
	}
	return passes("event", "push") && passes("ref", event.FullRef()) && passes("status", "success") && passes("branch", event.Ref)
}
