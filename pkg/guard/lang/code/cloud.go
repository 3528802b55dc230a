package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

func (r *reader) cloudCall(c call) {
	name := c.callee.name()
	isClass := isClassName(name) && !strings.HasSuffix(name, "Command")
	effect, known := cloudVerbs.OfPrefix(lexicon.Fold(name))
	switch {
	case lexicon.Set("query execute_statement").Has(name) && query.LooksLikeSQL(c.arguments.at(0).text) || isClass:
		effect = policy.NoEffect
	case known && name != "send" && !clientMethods.Has(lexicon.Fold(name)):
	case !isInert(name) && name != "send" && name != "from" && c.receiver.exists():
		effect = policy.Unknown
	default:
		effect = policy.NoEffect
	}
	r.raise(effect)
	r.noteResources(c, effect)
}

// givesPlainData reports whether a method is a read of a client whose answers have no way back to it.
func givesPlainData(method value) bool {
	return lexicon.Set("kubernetes.client. boto3.client.").HasPrefixOf(method.path) && lexicon.Set("list_ read_ describe_").HasPrefixOf(method.name())
}

// placeKeys name the arguments, and the methods, that pick what a cloud's client works on.
const placeKeys lexicon.Set = "bucket bucketname table tablename functionname queuename cluster distributionid project projectid dataset index indexname"

// noteResources records the names among the arguments of a call, and among the fields of those.
func (r *reader) noteResources(c call, effect policy.Effect) {
	const maxName = 128
	arguments := c.arguments.items
	for _, argument := range c.arguments.items {
		if argument.key == "" && r.spend(len(argument.items)) {
			arguments = slices.Concat(arguments, argument.items)
		}
	}
	for i, one := range arguments {
		isPlace := placeKeys.Has(lexicon.Fold(one.key)) || i == 0 && one.key == "" && placeKeys.Has(lexicon.Fold(c.callee.name()))
		isSource := strings.Contains(strings.ToLower(one.key), "source")
		if one.isText && len(one.text) <= maxName && !isSource && !strings.ContainsAny(one.text, " /"+hole) && r.once("resource"+effect.String(), one.text) {
			r.Resources = append(r.Resources, Resource{one.text, isPlace, effect})
		}
	}
}
