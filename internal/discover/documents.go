package discover

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// maxNodes bounds the work on one document, whose aliases can multiply it without end.
const maxNodes = 100_000

// maxInherited is how many of the settings before a script it is taken to see as variables.
const maxInherited = 200

func noVariables(string) string { return "" }

// readDocument reads any YAML, JSON or TOML file: Rails' database.yml, Helm values, manifests, an application's own settings.
func (f *finder) readDocument(sc scope, text string) {
	if strings.Contains(text, "argoproj.io/") || strings.Contains(text, "fluxcd.") {
		f.syncManifests[sc.source] = text
	}
	text = toolconfig.ExpandERB(text, noVariables)
	docs := []toolconfig.Document{toolconfig.ParseDocument(sc.source, text)}
	if strings.HasPrefix(path.Ext(sc.source), ".y") {
		docs = toolconfig.ParseYAMLStream(text)
	}
	if name := words(path.Base(sc.source)); hasAny(name, "values", "helmfile") || hasAny(words(path.Dir(sc.source)), "values") {
		f.uses[sortKubectl] = true
		f.addStagedPath(sc)
	}
	for _, doc := range docs {
		if !f.readManifest(sc, doc) || doc.Get("kind").Text() != "CustomResourceDefinition" {
			f.readTree(sc, doc)
		}
	}
}

// readTree reads every value of a document as a setting, named by its keys, or as a script.
func (f *finder) readTree(sc scope, doc toolconfig.Document) {
	t := &tree{finder: f, budget: maxNodes}
	t.visit(sc, "", doc)
	f.readSettings(t.settings)
}

type tree struct {
	*finder
	settings []setting
	budget   int
}

func (t *tree) visit(sc scope, name string, node toolconfig.Document) {
	t.budget--
	if t.budget < 0 || len(name) > 500 {
		return
	}
	if text := node.Text(); text != "" {
		t.leaf(sc, name, text)
		return
	}
	for _, item := range node.Items() {
		t.visit(sc, name, item)
	}
	if variable := node.Get("name").Text(); variable != "" && node.Get("value").Exists() { // as containers list them
		t.visit(t.under(sc, variable, bySetting), variable, node.Get("value"))
		return
	}
	if node.Get("kind").Text() == "Ingress" {
		name = "ingress"
	}
	for _, key := range []string{"environment", "stage", "env"} {
		sc = t.under(sc, node.Get(key).Text(), sc.clueOr(bySetting))
	}
	for key, child := range node.Entries() {
		t.visit(t.under(sc, key, sc.clueOr(bySetting)), strings.TrimPrefix(name+"."+key, "."), child)
	}
}

// clueOr keeps the names inside a job or script as weak as the job's own.
func (sc scope) clueOr(c clue) clue {
	if sc.hint.stage != "" {
		return sc.hint.clue
	}
	return c
}

func (t *tree) leaf(sc scope, name, text string) {
	keys := strings.Split(name, ".")
	last := keys[len(keys)-1]
	switch {
	case isOneOf(last, "run", "script", "command", "cmd", "cmds", "commands", "before_script"), slices.Contains(keys, "scripts"):
		sc.hint.clue = byLabel
		script := shellText{text: text, dir: t.Root}
		for _, s := range t.settings[max(len(t.settings)-maxInherited, 0):] {
			script.env = append(script.env, toolconfig.Variable{Name: s.name, Value: s.value})
		}
		t.readURLs(sc, text)
		if strings.Contains(text, " ") { // else it is one word of a container's command
			t.readShell(sc, script)
		}
	case isOneOf(last, "literals", "environment", "env") && strings.Contains(text, "="): // NAME=value in a list
		variable, value, _ := strings.Cut(text, "=")
		t.settings = append(t.settings, setting{t.under(sc, variable, bySetting), variable, value})
	case hasAny(keys, "image", "repository", "description", "annotations", "dependencies", "labels", "$schema"):
	default:
		// What comes before a block of variables, such as the job's name, is no part of their names.
		opensVariables := func(key string) bool { return isOneOf(key, "env", "with", "variables", "vars") }
		if i := slices.IndexFunc(keys, opensVariables); i >= 0 {
			name = strings.Join(keys[i+1:], ".")
		}
		t.settings = append(t.settings, setting{sc, name, text})
	}
}
