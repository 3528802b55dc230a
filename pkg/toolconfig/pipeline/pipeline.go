// Package pipeline says what a repository's own files start when something happens to it: the jobs of its CI services,
// and the syncs of Flux and Argo CD. A condition that cannot be worked out is taken to hold.
package pipeline

import (
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/toolconfig"
)

// Unknown stands for text that only the CI service knows, such as a secret or the output of a step.
const Unknown = "\uE000"

func isKnown(text string) bool { return !strings.Contains(text, Unknown) }

const (
	// maxJobs bounds the jobs that one event starts, with each turn of a matrix counted as one.
	maxJobs = 1024
	// maxNesting bounds workflows, actions and templates inside each other. GitHub allows 10 and GitLab 11.
	maxNesting = 11
	// maxSteps bounds the steps of one job, with those of the actions that it uses.
	maxSteps = 1024
)

// EventKind is a kind of thing that happens to a repository.
type EventKind int

// The kinds of event. A merge is a Push to the base and a Merged; a release of a new tag is a Tag and a Release.
const (
	Push EventKind = iota
	Tag
	Release
	// Opened and Merged happen to a pull request, whose base is the event's Ref.
	Opened
	Merged
	// Dispatch is a run that somebody asks for, and RepositoryDispatch a custom event sent to GitHub's API.
	Dispatch
	RepositoryDispatch
	// Play is the start of one GitLab job, even a manual one.
	Play
	// Schedule is the hour at which GitHub starts its timed workflows.
	Schedule
)

// Event is something that happens to a repository.
type Event struct {
	Kind EventKind
	// Ref is the short name of the branch or tag. It may be Unknown.
	Ref           string
	DefaultBranch string
	// Name is the workflow of a Dispatch, by file or by name, the type of a RepositoryDispatch, or the job of a Play.
	Name       string
	Inputs     map[string]string
	Prerelease bool
	// OnTag says that the Ref of a Dispatch is a tag.
	OnTag bool
}

func (e Event) isAboutTag() bool { return e.Kind == Tag || e.Kind == Release || e.OnTag }

// Job is a job that would run, with its expressions filled in.
type Job struct {
	// File is the path of the file that the event starts, from the top of the repository.
	File string
	// ID is the job's key. Labels holds what it and the workflows around it are called.
	ID     string
	Labels []string
	// Environment and URL say where the job declares that it deploys.
	Environment, URL string
	// Secrets are the names of the secrets and variables of the CI service that it uses.
	Secrets []string
	Steps   []Step
	// IsHosted says that it runs on one of GitHub's own machines, which hold no credential but those that the job names.
	IsHosted bool
	// SharedVariables is how many of each step's first variables are the workflow's, and so are set for its other jobs too.
	SharedVariables int
}

// Step is a script, or else the use of an action or workflow that lies in another repository.
type Step struct {
	Name, Run string
	// Shell is empty for the default one. Dir starts at the top of the repository.
	Shell, Dir string
	// Uses has no version, and is in lower case.
	Uses string
	With []toolconfig.Variable
	// Env holds the workflow's, the job's and the step's variables. A later one wins.
	Env []toolconfig.Variable
}

// Input gives the first of the named inputs that an action is given.
func (s Step) Input(names ...string) string {
	for _, name := range names {
		if i := slices.IndexFunc(s.With, func(v toolconfig.Variable) bool { return strings.EqualFold(v.Name, name) }); i >= 0 {
			return s.With[i].Value
		}
	}
	return ""
}

// Pipelines are the CI files of one repository.
type Pipelines struct {
	fs        toolconfig.FS
	root      string
	workflows []workflow
	gitlab    *gitlabConfig
	// serviceFiles reads those of the other services when they are first needed.
	serviceFiles func() []serviceFile
}

// Read reads the CI files of the repository whose top is root.
func Read(fs toolconfig.FS, root string) *Pipelines {
	p := &Pipelines{fs: fs, root: root, workflows: readWorkflows(fs, root), gitlab: readGitLab(fs, root)}
	p.serviceFiles = sync.OnceValue(p.readServiceFiles)
	return p
}

// Started gives the jobs that an event starts without anybody's further doing.
func (p *Pipelines) Started(event Event) []Job {
	return slices.Concat(p.githubJobs(event), p.gitlab.started(event), p.serviceJobs(event))
}

// NamesLiveEnvironment reports whether a workflow has an environment called prod or production.
func (p *Pipelines) NamesLiveEnvironment() bool {
	return slices.ContainsFunc(p.workflows, func(w workflow) bool {
		return strings.Contains(strings.ToLower(strings.NewReplacer(`"`, "", "'", "").Replace(w.text)), "environment: prod")
	})
}

// Branches lists the branches that the files spell out in their triggers and conditions, sorted.
func (p *Pipelines) Branches() []string {
	branches := p.gitlab.branches()
	for _, w := range p.workflows {
		branches = append(branches, w.branches()...)
	}
	for _, file := range p.serviceFiles() {
		branches = append(branches, file.branches()...)
	}
	branches = slices.DeleteFunc(branches, func(name string) bool { return name == "" || strings.ContainsAny(name, "*?+[!$^ ") })
	slices.Sort(branches)
	return slices.Compact(branches)
}
