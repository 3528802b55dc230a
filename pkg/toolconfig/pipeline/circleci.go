package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// circleScope is what << … >> can refer to in one job or command of CircleCI.
type circleScope struct {
	serviceFile
	event      Event
	parameters []toolconfig.Variable
}

func circleJobs(file serviceFile, event Event) (jobs []Job) {
	s := circleScope{serviceFile: file, event: event}
	for name, workflow := range file.Get("workflows").Entries() {
		if workflow.Get("triggers").Exists() || !s.allows(workflow) { // one with triggers runs by the clock
			continue
		}
		items := workflow.Get("jobs").Items()
		for _, item := range items[:min(len(items), maxJobs)] {
			if kind, given := onlyEntry(item); s.runs(items, item, map[string]bool{}) {
				jobs = append(jobs, s.job(name, kind, given))
			}
		}
	}
	return jobs
}

// runs reports whether a job passes its filters and waits for no approval, and likewise each job that it requires.
func (s circleScope) runs(all []toolconfig.Document, item toolconfig.Document, seen map[string]bool) bool {
	_, given := onlyEntry(item)
	if given.Get("type").Text() == "approval" || !s.passes(given.Get("filters")) {
		return false
	}
	return !slices.ContainsFunc(all, func(other toolconfig.Document) bool {
		kind, settings := onlyEntry(other)
		name := cmp.Or(settings.Get("name").Text(), kind)
		if seen[name] || !slices.Contains(given.Get("requires").Texts(), name) {
			return false
		}
		seen[name] = true
		return !s.runs(all, other, seen)
	})
}

func (s circleScope) passes(filters toolconfig.Document) bool {
	if filters.Text() != "" {
		return s.truth(filters) != "false"
	}
	own := filters.Get("branches")
	if s.event.Kind == Tag {
		if own = filters.Get("tags"); !own.Exists() {
			return false
		}
	}
	return isSelected(s.event.Ref, own.Get("only").Texts(), own.Get("ignore").Texts(), matchesWhole)
}

// matchesWhole matches a name, or a /pattern/ that has to cover all of it.
func matchesWhole(pattern, name string) bool {
	if len(pattern) < 2 || pattern[0] != '/' {
		return pattern == name
	}
	return matchesSlashed("/^(?:"+pattern[1:len(pattern)-1]+")$/", name)
}

func (s circleScope) allows(settings toolconfig.Document) bool {
	wanted, unwanted := settings.Get("when"), settings.Get("unless")
	return (!wanted.Exists() || s.truth(wanted) != "false") && (!unwanted.Exists() || s.truth(unwanted) != "true")
}

// truth gives "true", "false" or Unknown for a logic statement or an expression.
func (s circleScope) truth(statement toolconfig.Document) string {
	e := &evaluator{lookup: s.lookup}
	switch operator, operands := onlyEntry(statement); {
	case statement.Text() != "" && !strings.Contains(operator, "<<"):
		e.rest = strings.NewReplacer(" and ", " && ", " or ", " || ", "not ", "!").Replace(operator)
	case !operands.Exists():
		return e.asTruth(s.fill(operator))
	case operator == "equal" && len(operands.Items()) == 2:
		return e.compare(s.fill(operands.Items()[0].Text()), "==", s.fill(operands.Items()[1].Text()))
	case operator == "matches":
		return e.compare(s.fill(operands.Get("value").Text()), "=~", "/^(?:"+operands.Get("pattern").Text()+")$/")
	case operator == "not":
		e.rest = "!" + s.truth(operands)
	case operator == "and" || operator == "or":
		var values []string
		for _, operand := range operands.Items() {
			values = append(values, s.truth(operand))
		}
		return e.combine(operator, values)
	default:
		return Unknown
	}
	return e.asTruth(e.evaluate())
}

func (s circleScope) lookup(name string) string {
	branch, tag := s.event.branchAndTag()
	if parameter, isOne := strings.CutPrefix(name, "pipeline.parameters."); isOne {
		return s.Get("parameters", parameter, "default").Text()
	}
	known := []toolconfig.Variable{
		{Name: "pipeline.git.branch", Value: branch}, {Name: "pipeline.git.tag", Value: tag}, {Name: "pipeline.trigger_source", Value: "webhook"},
	}
	if value, isSet := valueOf(append(known, s.parameters...), strings.TrimPrefix(name, "parameters.")); isSet {
		return value
	}
	return Unknown
}

func (s circleScope) fill(text string) string {
	if !strings.Contains(text, ">>") { // a heredoc has the opening mark too
		return text
	}
	return substitute(text, "<<", ">>", func(inside string) string {
		if name := strings.TrimSpace(inside); strings.HasPrefix(name, "pipeline.") || strings.HasPrefix(name, "parameters.") {
			return s.lookup(name)
		} else if strings.HasPrefix(name, "#") || strings.HasPrefix(name, "/") { // the ends of a conditional part
			return ""
		}
		return "<<" + inside + ">>"
	})
}

// into gives the scope inside a job or command: its defaults, and over them what it is given.
func (s circleScope) into(definition, given toolconfig.Document) circleScope {
	var parameters []toolconfig.Variable
	for name, declared := range definition.Get("parameters").Entries() {
		parameters = append(parameters, toolconfig.Variable{Name: name, Value: declared.Get("default").Text()})
	}
	for _, name := range given.Get("matrix", "parameters").Keys() {
		parameters = append(parameters, toolconfig.Variable{Name: name, Value: Unknown})
	}
	s.parameters = append(parameters, variablesOf(given, s.fill)...)
	return s
}

func (s circleScope) job(workflow, kind string, given toolconfig.Document) Job {
	definition := s.Get("jobs", kind)
	job := Job{ID: cmp.Or(s.fill(given.Get("name").Text()), kind), Secrets: given.Get("context").Texts()}
	job.Labels = []string{workflow, kind, job.ID}
	if !definition.Exists() { // an orb's
		job.Steps = []Step{{Uses: strings.ToLower(kind), With: variablesOf(given, s.fill)}}
		return job
	}
	inner := s.into(definition, given)
	branch, tag := s.event.branchAndTag()
	env := []toolconfig.Variable{{Name: "CIRCLE_BRANCH", Value: branch}, {Name: "CIRCLE_TAG", Value: tag}}
	job.Steps = inner.appendSteps(nil, definition.Get("steps"), append(env, variablesOf(definition.Get("environment"), inner.fill)...), 0)
	return job
}

func (s circleScope) appendSteps(steps []Step, list toolconfig.Document, env []toolconfig.Variable, depth int) []Step {
	for _, item := range list.Items() {
		switch kind, given := onlyEntry(item); {
		case len(steps) >= maxSteps || depth > maxNesting:
			return steps
		case kind == "run" || kind == "deploy":
			steps = append(steps, Step{
				Name: s.fill(given.Get("name").Text()), Run: s.fill(cmp.Or(given.Text(), given.Get("command").Text())),
				Dir: s.fill(given.Get("working_directory").Text()), Env: slices.Concat(env, variablesOf(given.Get("environment"), s.fill)),
			})
		case kind == "when" || kind == "unless":
			if value := s.truth(given.Get("condition")); value == Unknown || (value == "true") == (kind == "when") {
				steps = s.appendSteps(steps, given.Get("steps"), env, depth+1)
			}
		case s.Get("commands", kind).Exists():
			command := s.Get("commands", kind)
			steps = s.into(command, given).appendSteps(append(steps, Step{Name: kind}), command.Get("steps"), env, depth+1)
		default:
			steps = append(steps, Step{Uses: strings.ToLower(kind), With: variablesOf(given, s.fill), Env: env})
		}
	}
	return steps
}
