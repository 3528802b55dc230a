package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Of a package that is not listed, only the names of the calls and what they are handed can be seen.

// isBystander reports whether a call goes to a package that is not listed, and nothing suggests that it changes an environment:
// it is named as a read, or it was handed neither a client nor a variable and is not named as a change.
func (r *reader) isBystander(c call) bool {
	if !r.isFromPackage(c.callee) {
		return false
	}
	effect, isVerb := lexicon.EffectOfName(c.callee.name())
	if isVerb {
		return effect == policy.Read
	}
	const running lexicon.Set = "run exec execute call invoke main process handle up down cli"
	return !c.callee.holdsWayIn && !r.isWayIn(c.arguments) && !slices.ContainsFunc(lexicon.Words(c.callee.name()), running.Has)
}

// notePackageChange records a method of a package that is not listed, if its name is that of a change.
func (r *reader) notePackageChange(c call, effect policy.Effect) {
	if !c.receiver.exists() || !r.isFromPackage(c.callee) {
		return
	}
	if named, isVerb := lexicon.EffectOfName(c.callee.name()); isVerb {
		effect = named
	}
	if effect > policy.Read && r.once("change", c.callee.path) {
		r.PackageChanges = append(r.PackageChanges, PackageChange{c.callee.path, effect})
	}
}

// isWayIn reports whether a value holds a client, a variable or an address.
func (r *reader) isWayIn(v value) bool {
	if v.isText {
		return strings.Contains(v.text, "${") || isURL(v.text)
	}
	return v.holdsWayIn || v.family > offline && v.family < foreign || isEnvironment(v.path) || r.isOwnImport(v) ||
		!r.spend(len(v.items)) || slices.ContainsFunc(v.items, func(one item) bool { return r.isWayIn(one.value) })
}
