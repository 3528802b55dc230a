package query

import (
	"strings"
	"unicode"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// GraphQL gives the effect of a document: a mutation is a write, unless the name of one of its fields says that it deletes.
// Text that is not GraphQL is Unknown.
func GraphQL(query string) policy.Effect {
	// GraphQL writes comments, strings and block strings as Python does.
	t := scan.Text(query, scan.Python)
	effect := policy.NoEffect
	for i := 0; i < len(t); i = t.Skip(i) {
		operation := t[i]
		for i < len(t) && !t[i].Is("{") {
			i = t.Skip(i)
		}
		switch {
		case i >= len(t) || t.At(i+1).Kind == scan.String:
			return max(effect, policy.Unknown)
		case operation.Is("mutation"):
			effect = max(effect, mutationEffect(t, i))
		case operation.Is("{") || operation.Is("query") || operation.Is("subscription") || operation.Is("fragment"):
			effect = max(effect, policy.Read)
		default:
			effect = max(effect, policy.Unknown)
		}
	}
	if effect == policy.NoEffect {
		return policy.Unknown
	}
	return effect
}

func mutationEffect(t scan.Tokens, open int) policy.Effect {
	for i := open + 1; i < t[open].Match; i = t.Skip(i) {
		if t[i].Kind == scan.Name && !t.At(i+1).Is(":") && namesRemoval(t[i].Text) {
			return policy.Destroy
		}
	}
	return policy.Write
}

// namesRemoval reports whether a word of a name such as volumeDelete or delete_users says that something is removed.
func namesRemoval(name string) bool {
	const removals lexicon.Set = "delete destroy remove drop purge truncate wipe erase terminate flush clear"
	start := 0
	for i, r := range name + "_" {
		if r == '_' || unicode.IsUpper(r) {
			if removals.Has(lexicon.Fold(name[start:i])) {
				return true
			}
			start = i
		}
	}
	return removals.Has(strings.ToLower(name))
}
