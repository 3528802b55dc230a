package engine

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Verbs sorts a program's subcommands by effect. Each list holds patterns parted by commas. A pattern is the
// leading operands: * stands for any text, | parts alternatives, a word that starts with - is a flag that must
// be on, "." is no operand at all, and a leading ** is any number of nouns. The most exact pattern wins,
// and between equals the graver.
type Verbs struct {
	// Offline verbs connect to nothing.
	Offline, Read, Write, Unknown, Destroy string
	// Otherwise is the effect of any other use. Left out, the words may show a change, and it is otherwise unknown.
	Otherwise policy.Effect
	// OnlyListedFlags is for a program that changes things by flags, not verbs: with a flag that its row does not list, it is no read.
	OnlyListedFlags bool
}

// UsualReads are the verbs that only show something in nearly any program that has them, after any nouns.
const UsualReads = "** list|ls|get|show|describe|view|inspect|info|status|logs|log|tail|history|events|stats|stat|top|search|diff|version|" +
	"list-*|get-*|describe-*|cat|du|size|check|verify|validate|wait|watch|report|health|metrics|members|export|dump|download|fetch"

// changingFlags make a read doubtful, unless the row lists them.
const changingFlags = `--delete --remove --purge --reset --clear --flush --fix --repair --write --apply --execute --kill --truncate
	--drop --wipe --edit --rotate --destroy`

// maxVerbWords is how many operands are looked at for a verb.
const maxVerbWords = 6

// Verb gives the effect of the call by its row, and names the call's action after the verb that matched.
func (c *Call) Verb() policy.Effect {
	effect := c.UnlessDry(c.VerbIn(c.Program.Verbs))
	if c.Program.Console == "" || effect != policy.Unknown {
		return effect
	}
	if _, words, isConsole := (&Verbs{Read: c.Program.Console}).match(&c.Args, c.Operands); isConsole {
		c.SetAction(words...)
		return query.EffectOfSQL(cmp.Or(c.Value("--command"), c.Input("-").Read()))
	}
	return effect
}

// UnlessDry gives an effect, or a read if the call is a dry run.
func (c *Call) UnlessDry(effect policy.Effect) policy.Effect {
	if effect > policy.Read && c.Has(c.Program.DryRun) {
		return policy.Read
	}
	return effect
}

// VerbIn is Verb with another table. It leaves the operands starting at the verb.
func (c *Call) VerbIn(verbs Verbs) policy.Effect {
	effect, listed := c.listedVerb(&verbs)
	switch {
	case listed && (len(c.Operands) == 0 || effect == policy.NoEffect && !verbs.Names(strings.ToLower(c.Operand(0)))):
		c.account.verb = verbAbsent
	case listed, verbs == Verbs{Otherwise: verbs.Otherwise} && verbs.Otherwise != policy.NoEffect:
		c.account.verb = verbListed
	default:
		c.account.verb = verbUnlisted
	}
	if !listed {
		if effect = verbs.Otherwise; effect == policy.NoEffect {
			effect = c.guessedVerb()
		}
	}
	if effect == policy.Read && slices.ContainsFunc(c.Flags, func(flag flags.Flag) bool { return c.mayChange(flag, &verbs) }) {
		return policy.Unknown
	}
	return effect
}

// mayChange reports whether a flag makes a read doubtful.
func (c *Call) mayChange(flag flags.Flag, verbs *Verbs) bool {
	if verbs.OnlyListedFlags {
		return !c.Program.Lists(flag.Name) && !verbs.Names(strings.ToLower(flag.Name))
	}
	return flag.Unlisted && lexicon.In(changingFlags, flag.Name) && !verbs.Names(flag.Name)
}

// listedVerb passes over an operand that may be the value of an unlisted flag, unless it could as well be a verb that changes.
func (c *Call) listedVerb(verbs *Verbs) (effect policy.Effect, listed bool) {
	for skip := 0; ; skip++ {
		if effect, words, matched := verbs.match(&c.Args, c.From(skip)); matched {
			c.Skip(skip)
			c.SetAction(words...)
			return effect, true
		}
		if skip+1 >= len(c.Operands) || skip >= maxVerbWords || !c.Doubtful[skip] && c.Operands[skip] != bash.Hole ||
			lexicon.GuessChange(c.Operands[skip]) != policy.Unknown {
			return policy.Unknown, false
		}
	}
}

func (c *Call) guessedVerb() policy.Effect {
	effect, words := policy.Unknown, min(len(c.Operands), 1)
	for i, operand := range c.Operands[:min(len(c.Operands), maxVerbWords)] {
		// After a word that changes come names, unless that word was a noun, as in `deploy releases delete`.
		guess := lexicon.GuessChange(operand)
		if !strings.Contains(operand, "/") && guess != policy.Unknown && (effect == policy.Unknown || effect == policy.Write && lexicon.In(plainDestroyingVerbs, operand)) {
			effect, words, c.account.verb = guess, i+1, verbGuessed
		}
	}
	c.SetAction(c.Operands[:words]...)
	return effect
}

const plainDestroyingVerbs = "delete destroy purge"

// Names reports whether one of the table's patterns holds a word.
func (v *Verbs) Names(word string) bool {
	for choice := range strings.FieldsFuncSeq(v.Offline+","+v.Read+","+v.Write+","+v.Unknown+","+v.Destroy, isPatternSeparator) {
		if strings.Trim(choice, "*") != "" && policy.Wildcard(strings.ToLower(choice), word) {
			return true
		}
	}
	return false
}

// MayHold reports whether a word can be the first of a verb: the table has it, a guess would take it, or verbs start with any noun.
func (v *Verbs) MayHold(word string) bool {
	if *v == (Verbs{Otherwise: v.Otherwise}) || v.Otherwise != policy.NoEffect || strings.Contains(v.Read, "* ") {
		return true
	}
	return v.Names(word) || lexicon.GuessChange(word) != policy.Unknown
}

func isPatternSeparator(r rune) bool { return r <= ' ' || r == ',' || r == '|' }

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

// How exactly one word of a pattern describes an operand.
const (
	anyWord = iota + 2
	partOfWord
	wholeWord = 6
)

// fit says how exactly a pattern describes a call, 0 for not at all, and how many operands it covers.
func fit(pattern string, args *flags.Args, operands []string) (score, taken int) {
	if rest, afterNouns := strings.CutPrefix(strings.TrimSpace(pattern), "** "); afterNouns {
		return fitAfterNouns(rest, args, operands)
	}
	for word := range strings.FieldsSeq(pattern) {
		best := 0
		for choice := range strings.SplitSeq(word, "|") {
			best = max(best, fitChoice(choice, args, operands[taken:]))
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

func fitChoice(choice string, args *flags.Args, operands []string) int {
	switch {
	case choice == "":
	case choice == "." && len(operands) == 0, choice[0] == '-' && args.Has(choice):
		return wholeWord
	case choice == "." || choice[0] == '-' || len(operands) == 0:
	case choice == operands[0]:
		return wholeWord
	case choice == "*":
		return anyWord
	case policy.Wildcard(choice, operands[0]):
		return partOfWord
	}
	return 0
}

// fitAfterNouns looks for the pattern up to the first word that may itself be the verb, since what follows that is a name.
// Any pattern without ** is more exact.
func fitAfterNouns(pattern string, args *flags.Args, operands []string) (score, taken int) {
	for nouns, operand := range operands[:min(len(operands), maxVerbWords)] {
		if score, taken := fit(pattern, args, operands[nouns:]); score > 0 {
			if next := nouns + taken; next < len(operands) && lexicon.IsChangingVerb(operands[next]) &&
				!lexicon.In("get show describe view inspect cat", operand) {
				break // it was a noun, as in `members remove`
			}
			return 1, nouns + taken
		}
		if mayBeVerb(operand, nouns == 0) {
			break
		}
	}
	return 0, 0
}

// mayBeVerb passes over the name of a product, as in `deploy releases list`, and compounds such as import-jobs.
func mayBeVerb(word string, isFirst bool) bool {
	head, _, isCompound := strings.Cut(word, "-")
	guess := lexicon.GuessChange(head)
	switch {
	case isCompound && strings.HasSuffix(word, "s"), strings.HasPrefix(word, "restore-point"):
		return false
	case isFirst:
		return guess == policy.Destroy || lexicon.In("exec shell ssh", word)
	}
	return guess != policy.Unknown || lexicon.In("run exec execute shell ssh connect invoke call", word)
}
