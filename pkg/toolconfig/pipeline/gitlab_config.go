package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

const (
	gitlabFile = ".gitlab-ci.yml"
	// maxIncluded is GitLab's own bound on the files of one pipeline.
	maxIncluded = 150
	// maxLayers bounds the templates that one job is merged from.
	maxLayers = 64
)

// gitlabConfig is a .gitlab-ci.yml with the files of the repository that it includes.
type gitlabConfig struct {
	fs   toolconfig.FS
	root string
	// files come in the order in which they win.
	files []toolconfig.Document
	texts []string
}

// layers are mappings that GitLab merges into one. An earlier one wins.
type layers []toolconfig.Document

func (l layers) get(keys ...string) toolconfig.Document {
	for _, layer := range l {
		if found := layer.Get(keys...); found.Exists() {
			return found
		}
	}
	return toolconfig.Document{}
}

func readGitLab(fs toolconfig.FS, root string) *gitlabConfig {
	g := &gitlabConfig{fs: fs, root: root}
	g.read(hostpath.Join(root, gitlabFile))
	return g
}

func (g *gitlabConfig) read(file string) {
	text, _ := g.fs.ReadFile(file)
	if text == "" || len(g.texts) >= maxIncluded || slices.Contains(g.texts, text) {
		return
	}
	g.texts = append(g.texts, text)
	if documents := toolconfig.ParseYAMLStream(text); len(documents) > 0 {
		last := documents[len(documents)-1] // a header with `spec` may come first
		g.files = append(g.files, last)
		g.include(last.Get("include"))
	}
}

func (g *gitlabConfig) include(list toolconfig.Document) {
	for _, item := range slices.Backward(append(list.Items(), list)) {
		local := cmp.Or(item.Text(), item.Get("local").Text())
		if local == "" || strings.Contains(local, "://") {
			continue
		}
		for _, folders := range [...]string{"*", "*/*"} {
			for _, file := range g.fs.Glob(hostpath.Join(toolconfig.QuoteGlob(g.root), strings.Replace(local, "**", folders, 1))) {
				g.read(file)
			}
		}
	}
}

// section gives a job or template with all that it extends.
func (g *gitlabConfig) section(name string) layers { return g.appendSection(nil, name, 0) }

func (g *gitlabConfig) appendSection(to layers, name string, depth int) layers {
	var own layers
	for _, file := range g.files {
		if section := file.Get(name); section.Exists() {
			own = append(own, section)
		}
	}
	to = append(to, own...)
	for _, template := range slices.Backward(own.get("extends").Texts()) {
		if depth < maxNesting && len(to) < maxLayers {
			to = g.appendSection(to, template, depth+1)
		}
	}
	return to
}

// jobNames lists the keys that are neither GitLab's own nor hidden templates.
func (g *gitlabConfig) jobNames() []string {
	keywords := strings.Fields("default include stages variables workflow image services cache before_script after_script spec")
	var names []string
	for _, file := range g.files {
		for _, name := range file.Keys() {
			if !strings.HasPrefix(name, ".") && !slices.Contains(keywords, name) && len(names) < maxJobs && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// flatten gives the items of a list, with the lists inside it and what !reference points at in their place.
func (g *gitlabConfig) flatten(list toolconfig.Document) []toolconfig.Document {
	var items []toolconfig.Document
	visits := 0
	var visit func(node toolconfig.Document)
	visit = func(node toolconfig.Document) {
		switch visits++; {
		case !node.Exists() || visits > maxSteps:
		case node.Tag() == "!reference" && len(node.Texts()) > 0:
			keys := node.Texts()
			visit(g.section(keys[0]).get(keys[1:]...))
		case len(node.Items()) > 0:
			for _, item := range node.Items() {
				visit(item)
			}
		default:
			items = append(items, node)
		}
	}
	visit(list)
	return items
}

func (g *gitlabConfig) branches() []string {
	var names []string
	for _, name := range g.jobNames() {
		names = append(names, slices.DeleteFunc(refsOf(g.section(name).get("only")), isRefKeyword)...)
	}
	for _, text := range g.texts {
		for _, marker := range [...]string{"CI_COMMIT_BRANCH == ", "CI_COMMIT_REF_NAME == "} {
			for _, after := range strings.Split(text, marker)[1:] {
				name := strings.TrimLeft(after, `"'\`)
				names = append(names, name[:strings.IndexAny(name+"\n", "\"'\\ \n")])
			}
		}
	}
	return names
}
