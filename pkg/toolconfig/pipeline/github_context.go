package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/toolconfig"
)

// context is what the expressions of a workflow can see.
type context struct {
	event Event
	// trigger is GitHub's name for the event, and cause that of the run which a workflow_run follows.
	trigger, cause string
	inputs, matrix map[string]string
	env            []toolconfig.Variable
	// results and outputs are those of the jobs so far, the second by "job.outputs.name".
	results, outputs map[string]string
	// secrets gathers the names of the service's secrets and variables that have been looked up.
	secrets *[]string
}

// wentWell is the result of a job or step in the run that is judged: "success" or "skipped", and never a failure.
const wentWell = "s" + Unknown

func (c context) lookup(name string) string {
	group, key, _ := strings.Cut(strings.Replace(strings.ToLower(name), "github.event.inputs.", "inputs.", 1), ".")
	switch group {
	case "github":
		return c.github(key)
	case "inputs":
		return c.inputs[key]
	case "matrix":
		return valueOrUnknown(c.matrix, key)
	case "needs":
		if job, isResult := strings.CutSuffix(key, ".result"); isResult {
			return valueOrUnknown(c.results, job)
		}
		return valueOrUnknown(c.outputs, key)
	case "steps":
		if strings.HasSuffix(key, ".conclusion") || strings.HasSuffix(key, ".outcome") {
			return wentWell
		}
	case "env":
		for _, variable := range slices.Backward(c.env) {
			if strings.EqualFold(variable.Name, key) {
				return variable.Value
			}
		}
	case "secrets", "vars":
		if !slices.Contains(*c.secrets, key) {
			*c.secrets = append(*c.secrets, key)
		}
	}
	return Unknown
}

func valueOrUnknown(values map[string]string, key string) string {
	if value, known := values[key]; known {
		return value
	}
	return Unknown
}

// ref gives the kind and the short name of what the run checks out.
func (c context) ref() (kind, name string) {
	switch {
	case c.trigger == "workflow_run":
		return "heads", c.event.DefaultBranch
	case c.event.isAboutTag():
		return "tags", c.event.Ref
	case c.event.Kind == Opened && c.trigger == "pull_request":
		return "pull", Unknown
	}
	return "heads", c.event.Ref
}

func (c context) github(key string) string {
	kind, name := c.ref()
	isPullRequest := strings.HasPrefix(c.trigger, "pull_request")
	switch key {
	case "event_name":
		return c.trigger
	case "ref", "event.ref":
		return "refs/" + kind + "/" + name
	case "ref_name":
		return name
	case "ref_type":
		if kind == "tags" {
			return "tag"
		}
		return "branch"
	case "workspace":
		return "."
	case "event.repository.default_branch":
		return c.event.DefaultBranch
	case "event.workflow_run.conclusion":
		return "success"
	case "event.workflow_run.event":
		return c.cause
	case "event.workflow_run.head_branch":
		if c.event.Kind != Opened {
			return c.event.Ref
		}
	case "event.release.tag_name":
		return when(c.event.Kind == Release, c.event.Ref)
	case "event.release.prerelease":
		return strconv.FormatBool(c.event.Prerelease)
	case "event.pull_request.merged":
		return strconv.FormatBool(c.event.Kind == Merged)
	case "base_ref", "event.pull_request.base.ref":
		return when(isPullRequest, c.event.Ref)
	case "head_ref", "event.pull_request", "event.pull_request.number", "event.number":
		return when(isPullRequest, Unknown)
	case "event.action":
		if _, types := githubEvents(c.event); len(types) == 1 {
			return types[0]
		}
	}
	return Unknown
}

func when(holds bool, value string) string {
	if holds {
		return value
	}
	return ""
}

// fill replaces each ${{ expression }} in a text by its value.
func (c context) fill(text string) string {
	return substitute(text, "${{", "}}", func(expression string) string { return (&evaluator{rest: expression, lookup: c.lookup}).evaluate() })
}

// allows reports whether an `if` may hold.
func (c context) allows(condition string) bool {
	if condition = strings.TrimSpace(condition); condition == "" {
		return true
	}
	if !strings.Contains(condition, "${{") {
		condition = "${{" + condition + "}}"
	}
	value := c.fill(condition)
	return value != "" && value != "false"
}

func (c context) variables(mapping toolconfig.Document) []toolconfig.Variable {
	return variablesOf(mapping, c.fill)
}

func (c context) withEnv(mapping toolconfig.Document) context {
	c.env = slices.Concat(c.env, c.variables(mapping))
	return c
}

// withInputs gives the context the inputs that are declared: the given ones, or else their defaults.
func (c context) withInputs(declared toolconfig.Document, given []toolconfig.Variable) context {
	inputs := map[string]string{}
	for name, input := range declared.Entries() {
		value := c.fill(input.Get("default").Text())
		if options := input.Get("options").Texts(); value == "" && len(options) > 0 {
			value = options[0]
		}
		inputs[strings.ToLower(name)] = value
	}
	for _, input := range given {
		inputs[strings.ToLower(input.Name)] = input.Value
	}
	c.inputs = inputs
	return c
}

// matrixStage gives the stage that this turn of a matrix is for, if it has one.
func (c context) matrixStage() string {
	return cmp.Or(c.matrix["env"], c.matrix["environment"], c.matrix["stage"])
}

// maxMatrix is GitHub's own bound on the turns of a matrix.
const maxMatrix = 256

// turns gives the values of a matrix for each time that its job runs. One that is left out by `exclude` still counts.
func (c context) turns(matrix toolconfig.Document) []map[string]string {
	turns := []map[string]string{{}}
	for key, values := range matrix.Entries() {
		if key == "include" || key == "exclude" || len(values.Items()) == 0 || len(turns)*len(values.Items()) > maxMatrix {
			continue
		}
		var crossed []map[string]string
		for _, turn := range turns {
			for _, value := range values.Items() {
				crossed = append(crossed, c.extended(turn, strings.ToLower(key), value))
			}
		}
		turns = crossed
	}
	included := matrix.Get("include").Items()
	if len(included) > 0 && len(turns[0]) == 0 {
		turns = nil
	}
	for _, turn := range included[:min(len(included), maxMatrix)] {
		turns = append(turns, c.extended(nil, "", turn))
	}
	return turns
}

func (c context) extended(turn map[string]string, key string, value toolconfig.Document) map[string]string {
	extended := map[string]string{key: c.fill(value.Text())}
	maps.Copy(extended, turn)
	for field, inner := range value.Entries() {
		extended[strings.TrimPrefix(key+"."+strings.ToLower(field), ".")] = c.fill(inner.Text())
	}
	return extended
}
