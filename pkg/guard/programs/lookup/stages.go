package lookup

import (
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// EnvironmentOfFile gives the environments that a file or folder belongs to: by the listed paths, or by a stage in its name.
func EnvironmentOfFile(c *engine.Call, name string) []engine.Target {
	if name == "" {
		return nil
	}
	if targets := c.Resolve(policy.NamePath, "", engine.Found{Text: name}); len(targets) > 0 {
		return targets
	}
	_, top := c.Map().Project()
	var targets []engine.Target
	for part := range strings.SplitSeq(strings.TrimPrefix(c.Path(name), top+"/"), "/") {
		words := strings.Split(part, ".")
		if path.Ext(part) == ".tfvars" && len(StagesAmong(c, words, engine.Found{})) == 0 { // prod-eu.tfvars
			words = lexicon.Words(part)
		}
		if top != "" {
			targets = append(targets, StagesAmong(c, words, engine.Found{Before: "works with files of "})...)
		}
	}
	return targets
}

// StagesAmong gives the environments whose stages are among the words of a name, unless a word such as "non" comes first.
func StagesAmong(c *engine.Call, words []string, how engine.Found) []engine.Target {
	var targets []engine.Target
	for i, word := range words {
		denied := i > 0 && lexicon.In("non not no pre", words[i-1])
		if word != "test" && !denied && !bash.HasHole(word) && !bash.IsStandIn(word) {
			targets = append(targets, c.Stage(how.With(word))...)
		}
	}
	return targets
}
