package app

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
)

// Many services have one address for all their customers' stages, and tell live by the start of its key: sk_live_, tr_prod_.

func isLiveKey(name, text string) bool {
	kind, rest, _ := strings.Cut(text, "_")
	return len(kind) <= len("abcd") && kind != "pk" && lexicon.Set("live_ prod_").HasPrefixOf(rest) && lexicon.HasWord(name, "key token secret")
}

// reachByLiveKeys reports the changes that a program makes through the package of a service whose live key it holds.
func reachByLiveKeys(c *engine.Call, program *code.Program) {
	if len(program.PackageChanges) == 0 {
		return
	}
	for _, key := range engine.Variables(c, isLiveKey) {
		service := lexicon.Words(key.Name)[0]
		for _, change := range program.PackageChanges {
			if slices.Contains(lexicon.Words(change.Path), service) {
				c.Reach(change.Effect, liveModeOf(c, key))
			}
		}
	}
}

func liveModeOf(c *engine.Call, key bash.Value) []engine.Target {
	targets := lookup.Production(c, "", engine.Found{})
	for i := range targets {
		targets[i].How = "has a key for live in " + key.Name
	}
	return targets
}
