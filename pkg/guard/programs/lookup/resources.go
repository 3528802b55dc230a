// Package lookup holds the ways of finding a target that several families of programs share.
package lookup

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/policy"
)

// Resources gives the environments whose ids at a provider stand in the call's arguments: buckets, clusters, accounts in ARNs.
func Resources(c *engine.Call, provider string, words []string) []engine.Target {
	var targets []engine.Target
	for _, word := range words {
		if _, rest, isURL := strings.Cut(word, "://"); isURL {
			word, _, _ = strings.Cut(rest, "/")
		} else if parse.IsLocalPath(word) || bash.HasHole(word) || strings.Contains(word, "=") {
			continue
		}
		word = word[strings.IndexByte(word, '=')+1:] // of stage=prod, only the value says anything
		ids := []string{word}
		if strings.HasPrefix(word, "arn:") || strings.HasPrefix(word, "projects/") || strings.ContainsAny(word, ":/") && provider == "gcp" {
			ids = append(ids, strings.FieldsFunc(word, func(r rune) bool { return r == ':' || r == '/' })...)
		}
		for _, id := range ids {
			engine.MayAimAt(c, policy.Identifier{Kind: policy.NameCloud, Name: id, Part: provider})
			listed := c.Given(word).Targets(c.Map().Cloud(provider, id))
			// Most words are no target at all, so only one that says what it is counts as an aim. One with a dot is a file.
			if len(listed) > 0 || (policy.LooksLive(id) || policy.LooksNotLive(id)) && (!strings.Contains(id, ".") || provider == "azure" && !c.Exists(id)) && id == ids[len(ids)-1] {
				listed = engine.AimedAt(c, policy.Identifier{Kind: policy.NameCloud, Name: id, Part: provider}, c.Given(word), listed)
			}
			if len(listed) == 0 && reach.IsPlainWord(id) && len(id) > len("production") && policy.HoldsProd(id) && !policy.LooksLive(id) {
				listed = c.Stage(engine.Found{Text: "prod", Before: "names a resource of "})
			}
			targets = append(targets, listed...)
		}
	}
	return targets
}

// Clusters gives the environments on the clusters that a cloud's tool names, which as a rule calls a cluster's context the same.
func Clusters(c *engine.Call, names []string) (targets []engine.Target) {
	for _, name := range names {
		targets = append(targets, c.Given(name).Targets(c.Map().Named(name, policy.NameContext))...)
	}
	return targets
}

// NamedResources is the target of a provider's tool that is told what to act on by name.
func NamedResources(c *engine.Call) []engine.Target {
	return append(Resources(c, c.Name, c.Words()), engine.NamedInArgs(c, c.Argv[1:])...)
}
