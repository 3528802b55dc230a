package policy

import (
	"path"
	"strings"
)

// Rule is what an owner declares about a command that no analysis can see into.
type Rule struct {
	ID string `toml:"id" json:"id"`
	// Program is a program's name; its folder does not matter.
	Program string `toml:"program,omitempty" json:"program,omitempty"`
	// Pattern is a program and words that must follow it in this order, with any others between.
	// A * in a word stands for any text. Beside Program it holds the following words only.
	Pattern string `toml:"pattern,omitempty" json:"pattern,omitempty"`
	// Environment names where the command lands. Without it the rule only sets the effect
	// of a command that is seen to reach an environment.
	Environment string     `toml:"environment,omitempty" json:"environment,omitempty"`
	Capability  Capability `toml:"capability,omitempty" json:"capability,omitempty"`
	// Effect may be left out of a rule that Reveals, and the analysis then keeps its own.
	Effect Effect `toml:"effect,omitzero" json:"effect,omitzero"`
	// Reveals says that the command prints a secret of the environment.
	Reveals bool     `toml:"reveals,omitempty" json:"reveals,omitempty"`
	Matches []string `toml:"matches,omitempty" json:"matches,omitempty"`
	Ignores []string `toml:"ignores,omitempty" json:"ignores,omitempty"`
	Notes   string   `toml:"notes,omitempty" json:"notes,omitempty"`
}

// Words gives the program's name and the words that must follow it.
func (r *Rule) Words() (program string, rest []string) {
	words := strings.Fields(r.Pattern)
	if r.Program != "" {
		program = path.Base(r.Program)
		if len(words) > 0 && path.Base(words[0]) == program {
			words = words[1:]
		}
		return program, words
	}
	if len(words) == 0 {
		return "", nil
	}
	return path.Base(words[0]), words[1:]
}

// Covers reports whether the rule describes a program run with these arguments.
func (r *Rule) Covers(program string, args []string) bool {
	name, wanted := r.Words()
	if !Wildcard(name, path.Base(program)) {
		return false
	}
	for _, arg := range args {
		// "--env=prod" and "--env prod" are the same words.
		flag, value, joined := strings.Cut(arg, "=")
		if len(wanted) == 0 {
			break
		}
		wantedFlag, wantedValue, wantJoined := strings.Cut(wanted[0], "=")
		switch {
		case Wildcard(wanted[0], arg):
			wanted = wanted[1:]
		case joined && wanted[0] == flag && len(wanted) > 1 && Wildcard(wanted[1], value):
			wanted = wanted[2:]
		case joined && wanted[0] == flag:
			wanted = wanted[1:]
		case wantJoined && wantedFlag == arg:
			wanted = append([]string{wantedValue}, wanted[1:]...)
		}
	}
	return len(wanted) == 0
}

// Wildcard matches text against a pattern in which * stands for any run of characters, slashes included.
func Wildcard(pattern, text string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		head, rest, starred = strings.Cut(rest, "*")
		if !starred {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}
