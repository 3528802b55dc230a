package lookup

import (
	"path"
	"slices"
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

// Stage is Call.Stage for a tool with a word of its own for production, such as live, which a map need not list.
func Stage(c *engine.Call, stage engine.Found) []engine.Target {
	if lexicon.In("live prd prod production", stage.Text) && len(c.Map().Stage(stage.Text)) == 0 {
		return Production(c, "", engine.Found{})
	}
	return c.Stage(stage)
}

// OtherStageOf gives the stage that a service or a site is named for, as api-staging is, if that is not live.
// Words such as preview, review and test are as often what a live service does.
func OtherStageOf(name string) string {
	words := lexicon.Words(name)
	switch last := len(words) - 1; {
	case last < 0 || slices.ContainsFunc(words, policy.LooksLive):
	case lexicon.In("staging stage stg dev development qa uat preprod beta", words[last]), last == 0 && policy.LooksNotLive(name):
		return words[last]
	case lexicon.In("stage stg", words[0]), slices.Contains(words, "staging"):
		return "staging"
	}
	return ""
}
