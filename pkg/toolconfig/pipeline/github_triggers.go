package pipeline

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// workflow is one file of GitHub Actions, or of Gitea and Forgejo, which share the format.
type workflow struct {
	file, text string
	// document parses it when it is first needed.
	document func() toolconfig.Document
}

func (w workflow) Get(keys ...string) toolconfig.Document { return w.document().Get(keys...) }

func readWorkflows(fs toolconfig.FS, root string) []workflow {
	var workflows []workflow
	for _, forge := range [...]string{".github", ".gitea", ".forgejo"} {
		for _, file := range fs.Glob(hostpath.Join(toolconfig.QuoteGlob(root), forge, "workflows", "*.y*ml")) {
			text, _ := fs.ReadFile(file)
			document := sync.OnceValue(func() toolconfig.Document { return toolconfig.ParseDocumentOnce(fs, file, text) })
			workflows = append(workflows, workflow{forge + "/workflows/" + filepath.Base(file), text, document})
		}
	}
	return workflows
}

func (w workflow) name() string {
	if name := w.Get("name").Text(); name != "" {
		return name
	}
	return w.file
}

// trigger gives the settings of one of the workflow's events, and whether it has that event.
func (w workflow) trigger(name string) (toolconfig.Document, bool) {
	if !strings.Contains(w.text, name) { // most of a repository's workflows need no parsing then
		return toolconfig.Document{}, false
	}
	on := w.Get("on")
	return on.Get(name), on.Get(name).Exists() || slices.Contains(on.Texts(), name)
}

// githubEvents gives GitHub's names for an event, and the types of activity that it has.
func githubEvents(event Event) (names, types []string) {
	switch event.Kind {
	case Push:
		return []string{"push"}, nil
	case Tag:
		return []string{"push", "create"}, nil
	case Release:
		if event.Prerelease {
			return []string{"release"}, []string{"published", "created", "prereleased"}
		}
		return []string{"release"}, []string{"published", "created", "released"}
	case Opened:
		return []string{"pull_request", "pull_request_target"}, []string{"opened"}
	case Merged:
		return []string{"pull_request", "pull_request_target"}, []string{"closed"}
	case Dispatch:
		return []string{"workflow_dispatch"}, nil
	case Schedule:
		return []string{"schedule"}, nil
	case RepositoryDispatch:
		return []string{"repository_dispatch"}, []string{event.Name}
	}
	return nil, nil
}

// startedBy gives the name of the trigger by which an event starts the workflow, or "".
func (w workflow) startedBy(event Event) string {
	names, types := githubEvents(event)
	for _, name := range names {
		settings, has := w.trigger(name)
		listed := settings.Get("types").Texts()
		hasType := slices.ContainsFunc(types, func(t string) bool { return !isKnown(t) || slices.Contains(listed, t) })
		switch {
		case !has, !hasType && (len(listed) > 0 || event.Kind == Merged):
		case event.Kind == Dispatch && !w.isCalled(event.Name):
		case passesFilters(settings, event):
			return name
		}
	}
	return ""
}

// isCalled reports whether `gh workflow run` may mean this workflow. A number is an id, which no file holds.
func (w workflow) isCalled(name string) bool {
	return !isKnown(name) || strings.Trim(name, "0123456789") == "" ||
		path.Base(name) == path.Base(w.file) || strings.EqualFold(name, w.name())
}

// follows reports whether the workflow starts when another one has run for an event.
func (w workflow) follows(other workflow, event Event) bool {
	settings, _ := w.trigger("workflow_run")
	event.Kind = Push // its filter knows only branches, and is held against a tag's name too
	return slices.ContainsFunc(settings.Get("workflows").Texts(), func(name string) bool {
		return strings.EqualFold(name, other.name()) || matchesFilter(name, other.name())
	}) && passesFilters(settings, event)
}

// passesFilters applies the filters on branches and tags. Those on paths pass, since the commits are not read.
func passesFilters(settings toolconfig.Document, event Event) bool {
	own, other := "branches", "tags"
	if event.Kind == Tag {
		own, other = other, own
	}
	switch wanted, ignored := settings.Get(own), settings.Get(own+"-ignore"); {
	case wanted.Exists():
		return !isKnown(event.Ref) || matchesFilters(wanted.Texts(), event.Ref)
	case ignored.Exists():
		return !matchesFilters(ignored.Texts(), event.Ref)
	}
	return !settings.Get(other).Exists() && !settings.Get(other+"-ignore").Exists()
}

// matchesFilters lets the last pattern that matches decide. One that starts with ! excludes.
func matchesFilters(patterns []string, name string) bool {
	for _, pattern := range slices.Backward(patterns) {
		if pattern, excludes := strings.CutPrefix(pattern, "!"); matchesFilter(pattern, name) {
			return !excludes
		}
	}
	return false
}

// matchesFilter matches GitHub's patterns: * stops at a slash, ** does not, and ?, + and [] are those of a regular expression.
func matchesFilter(pattern, name string) bool {
	if !strings.ContainsAny(pattern, `*?+[\`) {
		return pattern == name
	}
	source := strings.NewReplacer(
		`\*`, `\*`, "**/", "(?:.*/)?", "**", ".*", "*", "[^/]*",
		".", `\.`, "(", `\(`, ")", `\)`, "|", `\|`,
	).Replace(pattern)
	compiled, err := regexp.Compile("^" + source + "$")
	return err != nil || compiled.MatchString(name)
}

func (w workflow) branches() []string {
	var names []string
	for _, event := range [...]string{"push", "workflow_run"} {
		settings, _ := w.trigger(event)
		names = append(names, settings.Get("branches").Texts()...)
	}
	return append(names, quotedBranches(w.text)...)
}

// quotedBranches gives the branches that the conditions in a file spell out.
func quotedBranches(text string) (names []string) {
	for _, marker := range [...]string{"'refs/heads/", "ref_name == '"} {
		for _, after := range strings.Split(text, marker)[1:] {
			name, _, _ := strings.Cut(after, "'")
			names = append(names, name)
		}
	}
	return names
}
