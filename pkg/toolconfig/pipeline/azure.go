package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// azureScope is one place in the stages, jobs and steps of Azure Pipelines, which nest alike.
type azureScope struct {
	serviceFile
	event                 Event
	dir                   string
	variables, parameters []toolconfig.Variable
	job                   Job
	// budget counts down the nodes of the whole pipeline, which templates can multiply.
	budget *int
}

func azureJobs(file serviceFile, event Event) []Job {
	// A file in a folder that has no trigger is as a rule a template.
	if trigger := file.Get("trigger"); !azureTriggers(trigger, event) || !trigger.Exists() && strings.Contains(file.name, "/") {
		return nil
	}
	budget := maxJobs * 4
	s := azureScope{serviceFile: file, event: event, dir: path.Dir(hostpath.Join(file.root, file.name)), budget: &budget}
	s.variables = []toolconfig.Variable{
		{Name: "Build.SourceBranch", Value: event.FullRef()}, {Name: "Build.SourceBranchName", Value: path.Base(event.Ref)},
		{Name: "Build.Reason", Value: "IndividualCI"},
	}
	s.job.ID = "job"
	jobs, _ := s.withDefaults(file.Document).node(file.Document)
	return jobs
}

// azureTriggers applies `trigger`. Without one every branch starts the pipeline, and no tag.
func azureTriggers(trigger toolconfig.Document, event Event) bool {
	if !trigger.Exists() || trigger.Text() == "none" {
		return event.Kind == Push && !trigger.Exists()
	}
	matches := func(pattern, name string) bool { return matchesFilter(strings.ReplaceAll(pattern, "*", "**"), name) }
	listed := func(key string) (refs []string) {
		branches := trigger.Get("branches", key).Texts()
		if key == "include" {
			branches = append(branches, trigger.Texts()...)
		}
		for _, name := range branches {
			refs = append(refs, when(!strings.HasPrefix(name, "refs/"), "refs/heads/")+name)
		}
		for _, name := range trigger.Get("tags", key).Texts() {
			refs = append(refs, "refs/tags/"+name)
		}
		return refs
	}
	wanted := listed("include")
	if len(wanted) == 0 {
		wanted = []string{"refs/heads/*"}
	}
	kind := strings.TrimSuffix(event.FullRef(), event.Ref)
	wanted = slices.DeleteFunc(wanted, func(ref string) bool { return !strings.HasPrefix(ref, kind) })
	return len(wanted) > 0 && isSelected(event.FullRef(), wanted, listed("exclude"), matches)
}

func (s azureScope) lookup(name string) string {
	scope, name, _ := strings.Cut(name, ".")
	variables := s.variables
	if scope == "parameters" {
		variables = s.parameters
	}
	if value, isSet := valueOf(variables, name); isSet && (scope == "parameters" || scope == "variables") {
		return value
	}
	return Unknown
}

func (s azureScope) evaluate(expression string) string {
	return (&evaluator{rest: expression, lookup: s.lookup}).evaluate()
}

// fill works out ${{ expression }}, $[ expression ] and $(variable). One that is not a variable's name is left to the shell.
func (s azureScope) fill(text string) string {
	text = substitute(text, "${{", "}}", s.evaluate)
	if inside, isExpression := strings.CutPrefix(text, "$["); isExpression {
		return s.evaluate(strings.TrimSuffix(inside, "]"))
	}
	return substitute(text, "$(", ")", func(name string) string {
		if strings.Contains(name, " ") {
			return "$(" + name + ")"
		}
		return s.lookup("variables." + name)
	})
}

// namedValues reads variables or parameters, which are a mapping or a list of names with values.
func (s azureScope) namedValues(list toolconfig.Document) []toolconfig.Variable {
	values := variablesOf(list, s.fill)
	for _, item := range list.Items() {
		values = append(values, toolconfig.Variable{Name: item.Get("name").Text(), Value: s.fill(item.Get("value").Text() + item.Get("default").Text())})
	}
	return values
}

func (s azureScope) withDefaults(template toolconfig.Document) azureScope {
	s.parameters = append(s.namedValues(template.Get("parameters")), s.parameters...)
	return s
}

// node gives the jobs at or below a node, or its steps if it lies inside a job.
func (s azureScope) node(node toolconfig.Document) (jobs []Job, steps []Step) {
	s.variables = slices.Concat(s.variables, s.namedValues(node.Get("variables")))
	if *s.budget--; *s.budget < 0 || s.evaluate(s.fill(node.Get("condition").Text())) == "false" {
		return nil, nil
	}
	if key, inner := onlyEntry(node); strings.HasPrefix(key, "${{") { // if, else or each around some items
		if condition, isIf := strings.CutPrefix(strings.Trim(key, "${} "), "if "); isIf && s.evaluate(condition) == "false" {
			return nil, nil
		}
		return s.list(inner)
	}
	if template := cmp.Or(node.Get("template").Text(), node.Get("extends", "template").Text()); template != "" {
		file := hostpath.Join(cmp.Or(when(strings.HasPrefix(template, "/"), s.root), s.dir), template)
		s.dir, s.parameters = path.Dir(file), variablesOf(node.Get("extends", "parameters"), s.fill)
		s.parameters = append(s.parameters, variablesOf(node.Get("parameters"), s.fill)...)
		document := toolconfig.ReadDocument(s.fs, file)
		return s.withDefaults(document).node(document)
	}
	if step, isStep := s.step(node); isStep {
		return nil, []Step{step}
	}
	id := s.fill(cmp.Or(node.Get("job").Text(), node.Get("deployment").Text()))
	for _, label := range []string{node.Get("stage").Text(), id, node.Get("displayName").Text()} {
		if label != "" {
			s.job.Labels = append(slices.Clip(s.job.Labels), s.fill(label))
		}
	}
	_, strategy := onlyEntry(node.Get("strategy"))
	for _, list := range []toolconfig.Document{node.Get("stages"), node.Get("jobs"), node.Get("steps"), strategy.Get("deploy", "steps")} {
		moreJobs, moreSteps := s.list(list)
		jobs, steps = append(jobs, moreJobs...), append(steps, moreSteps...)
	}
	if id == "" && (node != s.Document || len(steps) == 0) {
		return jobs, steps
	}
	s.job.ID, s.job.Steps = cmp.Or(id, s.job.ID), steps
	s.job.Environment = s.fill(cmp.Or(node.Get("environment").Text(), node.Get("environment", "name").Text()))
	return append(jobs, s.job), nil
}

func (s azureScope) list(list toolconfig.Document) (jobs []Job, steps []Step) {
	for _, item := range list.Items() {
		moreJobs, moreSteps := s.node(item)
		jobs, steps = append(jobs, moreJobs...), append(steps, moreSteps...)
		// A stage waits for the one before it, and is skipped with it.
		if item.Get("stage").Exists() && len(moreJobs) == 0 && !slices.ContainsFunc(list.Items(), setsItsOwnOrder) {
			break
		}
	}
	return jobs, steps
}

func setsItsOwnOrder(stage toolconfig.Document) bool {
	return stage.Get("dependsOn").Exists() || stage.Get("condition").Exists() && !strings.Contains(stage.Get("condition").Text(), "succeeded()")
}

// azureDeployTasks start the names of the built-in tasks that roll something out without being called a deploy.
const azureDeployTasks = "azurewebapp azurefunctionapp azurestaticwebapp azurecontainerapps kubernetesmanifest azurefilecopy"

func (s azureScope) step(node toolconfig.Document) (step Step, isStep bool) {
	inputs := node.Get("inputs")
	step = Step{Name: s.fill(node.Get("displayName").Text()), Env: variablesOf(node.Get("env"), s.fill)}
	step.Run = s.fill(cmp.Or(node.Get("script").Text(), node.Get("bash").Text(), inputs.Get("inlineScript").Text(), inputs.Get("script").Text()))
	if script := cmp.Or(node.Get("pwsh").Text(), node.Get("powershell").Text()); script != "" {
		step.Run, step.Shell = s.fill(script), "pwsh"
	}
	if task := actionName(node.Get("task").Text()); task != "" && step.Run == "" {
		deploys := strings.Contains(task, "deploy") || slices.ContainsFunc(strings.Fields(azureDeployTasks), func(name string) bool { return strings.HasPrefix(task, name) })
		step.Uses, step.With = "azure/"+task+when(deploys, "-deploy"), variablesOf(inputs, s.fill)
	}
	return step, step.Run+step.Uses != ""
}
