package engine

import (
	"slices"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

// account is what a model has said about one reading of its program's arguments. The safety net takes the rest.
type account struct {
	// valued holds the unlisted flags that this reading takes to have a value.
	valued []string
	// presumed holds the targets on no map that this reading takes for live, by their names.
	presumed     []policy.Identifier
	usesEveryAim bool

	reported bool // the model has said something
	offline  bool // … that the program connects to nothing
	started  bool // … that it starts another
	text     bool // … that its arguments are only text
	local    bool // … that its target is this machine
	effect   policy.Effect
	targets  []Target
	aims     []Aim
	// possibleAims are kept apart, since they settle nothing about where the program is aimed.
	possibleAims []Aim
	// handsOn is the place of the -- after which an unknown program is given a known one, whose own model has the rest.
	handsOn int
	// verb says how the row's table answered, if it was asked.
	verb verbMatch

	// printed holds the output of what the model has started, and revealed the marks that the owner's rules add to its own.
	printed  []bash.Stream
	revealed string
	// printedOtherwise holds the program's output under the other readings of its arguments.
	printedOtherwise []bash.Stream

	grammars []flags.Grammar
	unlisted []flags.Flag
}

type verbMatch int

const (
	verbNotAsked verbMatch = iota
	verbListed
	verbAbsent // the row lists the call, by no verb of its own
	verbUnlisted
	verbGuessed // it is not listed, and its words show a change
)

func (a *account) reached(effect policy.Effect, targets []Target) {
	a.reported, a.effect = true, max(a.effect, effect)
	a.targets = append(a.targets, targets...)
}

func (a *account) parse(grammar flags.Grammar, words []string) flags.Args {
	a.grammars = append(a.grammars, grammar)
	args := grammar.ParseAssuming(words, a.valued)
	for _, flag := range args.Flags {
		if flag.Unlisted && (flag.HasValue || flag.Next != "") && !slices.Contains(a.unlisted, flag) {
			a.unlisted = append(a.unlisted, flag)
		}
	}
	return args
}

// unlistedFlags gives the flags with a value, or a word that may be one, which none of the model's grammars lists.
func (a *account) unlistedFlags() []flags.Flag {
	return slices.DeleteFunc(slices.Clone(a.unlisted), func(flag flags.Flag) bool { return a.lists(flag.Name) })
}

func (a *account) lists(flag string) bool {
	return slices.ContainsFunc(a.grammars, func(g flags.Grammar) bool { return g.Lists(flag) })
}

// isResolved reports whether the model has found its target, be it on a map, on none, or this machine.
func (a *account) isResolved() bool { return a.local || len(a.aims)+len(a.targets) > 0 }

func (a *account) isOffline() bool { return a.offline && a.effect == policy.NoEffect && !a.started }

func (a *account) hasReached(target Target) bool {
	return slices.ContainsFunc(a.targets, func(t Target) bool { return t.Project == target.Project && t.Environment == target.Environment })
}
