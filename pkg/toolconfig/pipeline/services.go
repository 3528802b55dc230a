package pipeline

import (
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// service is a CI service of which only pushes of branches and tags are followed.
type service struct {
	// files are patterns from the top of the repository, parted by spaces.
	files   string
	started func(file serviceFile, event Event) []Job
}

var services = [...]service{
	{".circleci/config.y*ml", circleJobs},
	{".travis.yml", travisJobs},
	{BitbucketFile, bitbucketJobs},
	{"azure-pipeline*.y*ml .azure-pipelines/*.y*ml", azureJobs},
	{".drone.yml .woodpecker.y*ml .woodpecker/*.y*ml", droneJobs},
}

// serviceFile is one pipeline of such a service.
type serviceFile struct {
	toolconfig.Document
	*Pipelines
	service
	name, text string
}

func (p *Pipelines) readServiceFiles() (files []serviceFile) {
	for _, s := range services {
		for pattern := range strings.FieldsSeq(s.files) {
			for _, file := range p.fs.Glob(hostpath.Join(toolconfig.QuoteGlob(p.root), pattern)) {
				text, _ := p.fs.ReadFile(file)
				for _, document := range toolconfig.ParseYAMLStream(text) {
					files = append(files, serviceFile{document, p, s, strings.TrimPrefix(file, hostpath.Clean(p.root)+"/"), text})
				}
			}
		}
	}
	for _, file := range p.fs.Glob(hostpath.Join(toolconfig.QuoteGlob(p.root), "Jenkinsfile*")) {
		text, _ := p.fs.ReadFile(file)
		files = append(files, serviceFile{Pipelines: p, service: service{started: jenkinsJobs}, name: filepath.Base(file), text: text})
	}
	return files
}

func (p *Pipelines) serviceJobs(event Event) (jobs []Job) {
	if event.Kind != Push && event.Kind != Tag {
		return nil
	}
	for _, file := range p.serviceFiles() {
		for _, job := range file.started(file, event) {
			job.File = file.name
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// branches gives the names under every key that may list a branch. One too many only costs a look at what it starts.
func (f serviceFile) branches() []string {
	names := slices.Concat(quotedBranches(f.text), jenkinsBranches(f.text), f.Get("pipelines", "branches").Keys())
	budget := maxJobs * 16
	var visit func(node toolconfig.Document, listsBranches bool)
	visit = func(node toolconfig.Document, listsBranches bool) {
		if budget--; budget < 0 {
			return
		}
		if listsBranches {
			names = append(names, node.Texts()...)
		}
		for _, item := range node.Items() {
			visit(item, false)
		}
		for key, child := range node.Entries() {
			visit(child, key == "branch" || key == "branches" || listsBranches && (key == "only" || key == "include"))
		}
	}
	visit(f.Document, false)
	return slices.DeleteFunc(append(names, f.Get("trigger").Texts()...), func(name string) bool {
		return strings.HasPrefix(name, "/") || name == "none" || name == "manual"
	})
}

// branchAndTag gives the event's ref as one or the other.
func (e Event) branchAndTag() (branch, tag string) {
	return when(e.Kind != Tag, e.Ref), when(e.Kind == Tag, e.Ref)
}

// FullRef gives git's whole name for the event's branch or tag.
func (e Event) FullRef() string {
	if e.isAboutTag() {
		return "refs/tags/" + e.Ref
	}
	return "refs/heads/" + e.Ref
}

// isSelected applies a list of wanted patterns, where an empty one wants all, and a list of unwanted ones.
func isSelected(name string, wanted, unwanted []string, matches func(pattern, name string) bool) bool {
	has := func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
	}
	return (len(wanted) == 0 || !isKnown(name) || has(wanted)) && (!has(unwanted) || !isKnown(name) && !matchesEveryName(unwanted))
}

func matchesEveryName(patterns []string) bool {
	return slices.Contains(patterns, "/.*/") || slices.Contains(patterns, "*")
}

// variablesOf gives the scalars of a mapping, each passed through fill.
func variablesOf(mapping toolconfig.Document, fill func(string) string) []toolconfig.Variable {
	var variables []toolconfig.Variable
	for name, value := range mapping.Entries() {
		variables = append(variables, toolconfig.Variable{Name: name, Value: fill(value.Text())})
	}
	return variables
}

func asWritten(text string) string { return text }

// valueOf gives the last of some variables that has a name, in any letter case.
func valueOf(variables []toolconfig.Variable, name string) (value string, isSet bool) {
	for _, variable := range slices.Backward(variables) {
		if strings.EqualFold(variable.Name, name) {
			return variable.Value, true
		}
	}
	return "", false
}

// substitute replaces what stands between each opening and closing mark.
func substitute(text, opening, closing string, valueOf func(inside string) string) string {
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(text, opening)
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		var inside string
		inside, text, _ = strings.Cut(rest, closing)
		if value := valueOf(inside); len(value) <= maxFormatted {
			filled.WriteString(value)
		} else {
			filled.WriteString(Unknown)
		}
	}
}

// onlyEntry takes apart a list's item that is a name alone, or a mapping of one name to its settings.
func onlyEntry(item toolconfig.Document) (name string, settings toolconfig.Document) {
	for name, settings := range item.Entries() {
		return name, settings
	}
	return item.Text(), toolconfig.Document{}
}
