package engine

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Verbs sorts a program's subcommands by effect. Each list holds patterns parted by commas. A pattern is the
// leading operands: * stands for any text, | parts alternatives, a word that starts with - is a flag that must
// be on, and "." is no operand at all. The most exact pattern wins, and between equals the graver.
type Verbs struct {
	// Offline verbs connect to nothing.
	Offline, Read, Write, Unknown, Destroy string
	// Otherwise is the effect of any other use. Left out, it is told from the words, and failing that is unknown.
	Otherwise policy.Effect
}

// Verb gives the effect of the call by its row, and names the call's action after the verb that matched.
func (c *Call) Verb() policy.Effect { return c.UnlessDry(c.VerbIn(c.Program.Verbs)) }

// UnlessDry gives an effect, or a read if the call is a dry run.
func (c *Call) UnlessDry(effect policy.Effect) policy.Effect {
	if effect > policy.Read && c.Has(c.Program.DryRun) {
		return policy.Read
	}
	return effect
}

// VerbIn is Verb with another table. It leaves the operands starting at the verb.
func (c *Call) VerbIn(verbs Verbs) policy.Effect {
	// An operand before the verb is skipped if it may be the value of a flag that the row does not list.
	for skip := 0; ; skip++ {
		if effect, words, matched := verbs.match(&c.Args, c.From(skip)); matched {
			c.Skip(skip)
			c.Did(words...)
			return effect
		}
		if skip+1 >= len(c.Operands) || skip >= maxVerbWords || !c.Doubtful[skip] && c.Operands[skip] != bash.Hole {
			break
		}
	}
	if verbs.Otherwise != policy.NoEffect {
		return verbs.Otherwise
	}
	for i, operand := range c.Operands[:min(len(c.Operands), maxVerbWords)] {
		if effect, strong := EffectOfName(operand); strong || effect == policy.Read && (i == len(c.Operands)-1 || operand == "status") {
			c.Did(c.Operands[:i+1]...)
			return effect
		}
	}
	c.Did(c.Operand(0))
	return policy.Unknown
}

const maxVerbWords = 5

func (v *Verbs) match(args *flags.Args, operands []string) (effect policy.Effect, words []string, matched bool) {
	best := 0
	for e, list := range [...]string{v.Offline, v.Read, v.Write, v.Unknown, v.Destroy} {
		for pattern := range strings.SplitSeq(list, ",") {
			if score, taken := fit(pattern, args, operands); score > 0 && score >= best {
				best, effect, words = score, policy.Effect(e), operands[:taken]
			}
		}
	}
	return effect, words, best > 0
}

// fit says how exactly a pattern describes a call, 0 for not at all, and how many operands it covers.
func fit(pattern string, args *flags.Args, operands []string) (score, taken int) {
	for word := range strings.FieldsSeq(pattern) {
		best := 0
		for choice := range strings.SplitSeq(word, "|") {
			switch {
			case choice == ".":
				if taken == len(operands) {
					best = 3
				}
			case choice[0] == '-':
				if args.Has(choice) {
					best = 3
				}
			case taken >= len(operands):
			case choice == operands[taken]:
				best = 3
			case policy.Wildcard(choice, operands[taken]):
				best = max(best, min(len(choice), 2))
			}
		}
		if best == 0 {
			return 0, 0
		}
		score += best
		if word[0] != '-' && taken < len(operands) {
			taken++
		}
	}
	return score, taken
}

// The words by which the name of a subcommand, tool or endpoint tells its effect.
const (
	readingVerbs = `get list ls describe show read view search find fetch inspect count lookup scan select head tail cat
		download export dump explain validate verify check diff preview wait watch browse navigate retrieve aggregate
		distinct estimate simulate filter print whoami ping top exists du stat discover access`
	readingNouns = `status info logs log history stats metrics events version schema schemas tables indexes usage plan
		snapshot screenshot query details health summary databases collections size locks ps types advisors outliers
		diagnose processes queries slow keys info overview report recommendations branches migrations extensions members`
	writingVerbs = `create add insert put post set update patch apply deploy push upload publish start stop restart reboot
		scale resize enable disable attach detach promote rollback redeploy modify edit rename move copy cp mv import
		migrate sync install upgrade register associate disassociate tag untag grant revoke send trigger submit
		suspend resume pause unpause cancel approve rotate write save append change configure assign authorize
		provision release unset merge rollout bind unbind activate deactivate failover swap expire incr increment`
	destroyingVerbs = `delete del destroy drop remove rm rb rmi purge prune truncate flush flushall flushdb reset wipe erase
		terminate uninstall clear restore overwrite deregister teardown nuke empty undeploy unlink upsert replace`
)

// EffectOfName tells an effect from a name such as "describe-instances", "dropTable" or "pg:reset".
// The first verb counts, and any that is joined on by "and", "or" or a colon. Strong says that there was a verb.
func EffectOfName(name string) (effect policy.Effect, strong bool) {
	words := Words(strings.ReplaceAll(name, ":", " and "))
	if effect, isVerb := verbAfterNoun(words); isVerb {
		return effect, true
	}
	for i, word := range words {
		if strong && words[i-1] != "and" && words[i-1] != "or" {
			continue
		}
		for e, list := range [...]string{policy.Read: readingVerbs, policy.Write: writingVerbs, policy.Destroy: destroyingVerbs} {
			if lexicon.In(list, word) {
				effect, strong = max(effect, policy.Effect(e)), true
			}
		}
	}
	switch {
	case strong:
		return effect, true
	case slices.ContainsFunc(words, func(word string) bool { return lexicon.In(readingNouns, word) }) &&
		!slices.ContainsFunc(words, func(word string) bool { return lexicon.In("run exec execute call invoke", word) }):
		return policy.Read, false
	}
	return policy.Unknown, false
}

// verbAfterNoun reads names such as view_drop and deploy_status, whose first word only looks like the verb.
func verbAfterNoun(words []string) (effect policy.Effect, isVerb bool) {
	if len(words) < 2 {
		return policy.NoEffect, false
	}
	const nouns = "list view search scan access filter export set tag release deploy rollout trigger"
	switch first, last := words[0], words[len(words)-1]; {
	case lexicon.In(nouns, first) && lexicon.In("delete del drop remove destroy purge", last):
		return policy.Destroy, true
	case lexicon.In(nouns, first) && lexicon.In("create add insert push update", last):
		return policy.Write, true
	case len(words) == 2 && lexicon.In("tag release deploy rollout", first) && lexicon.In("get list describe status info", last):
		return policy.Read, true
	}
	return policy.NoEffect, false
}

// Words splits a name in snake, kebab or camel case into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	previous := byte(0)
	for _, b := range []byte(name[:min(len(name), 200)]) {
		upper := b >= 'A' && b <= 'Z'
		if upper && previous >= 'a' && previous <= 'z' {
			spaced.WriteByte(' ')
		}
		previous = b
		if upper || b >= 'a' && b <= 'z' || b >= '0' && b <= '9' {
			spaced.WriteByte(b | 0x20)
		} else {
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}
