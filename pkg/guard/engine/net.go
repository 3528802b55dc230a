package engine

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// castNet is the safety net. A program that is not known is one whose model accounts for nothing,
// so a model never sees less than no model.
func (c *Call) castNet(metUnreadableFile bool) {
	a := c.account
	if !c.isKnown() && !a.text {
		StartWrapped(c)
		MayAlter(c)
	}
	if !a.reported || !c.isKnown() && !a.text { // on another machine, only what is shown to be a read is one
		c.touch(policy.Unknown, nil)
	}
	if c.Program.Local || a.text || a.isOffline() && a.verb == verbListed {
		if a.text && !a.offline {
			c.reachIntendedStage()
		}
		return
	}
	effect := c.effectOnLeftovers()
	if leftover := slices.DeleteFunc(c.leftoverTargets(), a.hasReached); len(leftover) > 0 {
		c.touch(effect, leftover)
	}
	c.reachIntendedStage()
	if metUnreadableFile && len(a.targets) == 0 && !a.started {
		if targets := c.unresolved("cannot read a file that may set its target, which may be ", "", ""); len(targets) > 0 {
			c.touch(effect, targets)
		}
	}
}

// effectOnLeftovers trusts a read only if it comes from a listed verb, or the model has judged the call for a target of its own.
func (c *Call) effectOnLeftovers() policy.Effect {
	switch a := c.account; {
	case a.effect == policy.Write || a.effect == policy.Destroy, a.effect == policy.Read && (a.verb != verbNotAsked || len(a.targets) > 0):
		return a.effect
	case !strings.Contains(c.Argv[0], "/") && slices.ContainsFunc(c.Argv[1:], saysItDestroys):
		return policy.Destroy
	}
	return policy.Unknown
}

// saysItDestroys takes an installed tool at its word, though never that it only reads.
func saysItDestroys(arg string) bool {
	if _, value, joined := strings.Cut(arg, "="); joined && query.LooksLikeSQL(value) {
		arg = value
	}
	return lexicon.In("delete del destroy drop purge prune truncate flush flushall wipe rm", strings.TrimLeft(arg, "-")) && arg != "--rm" ||
		query.LooksLikeSQL(arg) && query.EffectOfSQL(arg) == policy.Destroy
}

// leftoverTargets gives the environments that are named in what the model has not accounted for.
func (c *Call) leftoverTargets() []Target {
	a := c.account
	opaque := a.verb != verbNotAsked && a.effect == policy.Unknown
	unaimed := !a.isResolved() && a.effect != policy.NoEffect && (a.verb != verbNotAsked || c.Program.Capability != "")
	if !c.isKnown() && a.handsOn > 0 {
		return NamedInArgs(c, c.Argv[1:a.handsOn])
	}
	if !c.isKnown() || opaque && !a.started {
		return NamedInCall(c)
	}
	var targets []Target
	for _, flag := range a.unlistedFlags() {
		if value := flag.Value + flag.Next; !isText(flag, value, a.isResolved()) && (!a.isOffline() || strings.Contains(value, ".")) {
			named := namedInWords(c, []string{flag.Name, value})
			if !slices.ContainsFunc(lexicon.Words(flag.Name), lexicon.Set(targetWords).Has) && !lexicon.In(cloudFlags, flag.Name) {
				named = onlyAddresses(named, value)
			}
			targets = append(targets, named...)
		}
	}
	if unaimed && !a.started {
		named := namedInWords(c, c.Operands)
		if c.Program.Capability == "" {
			named = onlyAddresses(named, "")
		}
		targets = slices.Concat(targets, named, NamedInVariables(c))
	}
	return targets
}

// targetWords are in the names of flags that take a place by its name.
const targetWords = "context cluster profile project app application account subscription instance site target destination remote to"

// onlyAddresses leaves out an app's or a context's bare name, which is often the project's own and so names its packages and images too.
func onlyAddresses(targets []Target, value string) []Target {
	return slices.DeleteFunc(targets, func(t Target) bool {
		return (t.Kind == policy.NameCloud || t.Kind == policy.NameContext) && !strings.Contains(value, "://")
	})
}

// textWords end the names of flags that take prose, labels, patterns or settings for something else.
const textWords = `message msg body title description comment comments note notes reason subject text label labels annotation annotations
	tag tags header headers data value values filter query grep pattern match regex selector arg args metadata author email search homepage
	alias domainname`

// isText tells the values of unlisted flags that cannot aim a program which is known.
func isText(flag flags.Flag, value string, hasTarget bool) bool {
	words := lexicon.Words(flag.Name)
	name, _, assigns := strings.Cut(value, "=")
	switch {
	case len(words) > 0 && (lexicon.In(textWords, words[len(words)-1]) || slices.Contains(words, "author")), strings.HasPrefix(value, "{"),
		strings.Contains(value, " ") && !strings.Contains(value, "host="):
		return true
	case hasTarget && assigns && !strings.Contains(name, ":"): // a setting that is stored at the target
		return true
	}
	// After a single letter, a bare word is more likely an operand than its value.
	return len(flag.Name) == len("-x") && !flag.HasValue && !lexicon.In(hostFlags, flag.Name) && !strings.ContainsAny(value, ".:@")
}
