// Package flags parses a program's arguments by a grammar that fits in a table row.
package flags

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// Grammar says how a program reads its arguments. Lists of flags are parted by spaces.
type Grammar struct {
	// Valued lists the flags that take a value.
	Valued string
	// Switches lists long flags that stand alone, and Letters the short ones. A flag that is listed nowhere may do either.
	Switches, Letters string
	// Attached lists short flags whose optional value is joined to them, like mysql's -p.
	Attached string
	// Words says that one dash starts a whole word, as in Go and Java, instead of a bundle of letters.
	// Such flags are then named with one dash, however they were written.
	Words bool
	// StopAt is the operand, counted from 1, from which on everything belongs to another program.
	StopAt int
}

// Flag is one flag as given.
type Flag struct {
	Name, Value string
	HasValue    bool
	// Unlisted says that the grammar does not know the flag. Next is then the operand after it, which may be its value.
	Unlisted bool
	Next     string
}

// NamesOutputStream reports whether the flag names the output file, and is given standard output or error for it.
// After any other flag, a dash is the input.
func (f Flag) NamesOutputStream() bool {
	return lexicon.In("-o -O -out --output --output-file --output-document --out-file", f.Name) && IsOutputStream(f.Value+f.Next)
}

// IsOutputStream reports whether a program that is told to write to this file prints instead.
func IsOutputStream(file string) bool {
	return lexicon.In("- /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2 /proc/self/fd/1", file)
}

// usualSwitches stand alone in every program that has them.
const usualSwitches = `yes force quiet silent verbose debug help all dry-run json recursive global watch follow detach interactive
	local remote prod production wait insecure auto-approve non-interactive if-exists rm`

// Lists reports whether the grammar knows if a flag takes a value.
func (g Grammar) Lists(flag string) bool { return lexicon.In(g.Valued, flag) || g.StandsAlone(flag) }

// StandsAlone reports whether a flag is known not to take the next word.
func (g Grammar) StandsAlone(flag string) bool {
	if lexicon.In(g.Valued, flag) {
		return false
	}
	name := strings.TrimLeft(flag, "-")
	return len(name) == 1 && strings.Contains(g.Letters, name) || lexicon.In(g.Switches, flag) ||
		lexicon.In(g.Attached, flag) || lexicon.In(usualSwitches, name) || strings.HasPrefix(name, "no-") || name == "y"
}

// Args are parsed arguments.
type Args struct {
	Flags []Flag
	// Operands holds every word that is not a flag or its value, those after -- included.
	Operands []string
	// Dash is the number of operands before --, or -1 without one.
	Dash int
	// Doubtful marks the operands that follow a flag which the grammar does not know, and may be its value.
	Doubtful []bool
}

// Parse reads args, which do not include the program's name. An unlisted flag is taken to stand alone.
func (g Grammar) Parse(args []string) Args { return g.ParseAssuming(args, nil) }

// ParseAssuming is Parse with some unlisted flags taken to have a value.
func (g Grammar) ParseAssuming(args, valued []string) Args {
	a := Args{Dash: -1}
	doubtful, literal := false, false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case literal || len(arg) < 2 || arg[0] != '-':
			if doubtful {
				a.Flags[len(a.Flags)-1].Next = arg
			}
			a.Operands, a.Doubtful = append(a.Operands, arg), append(a.Doubtful, doubtful)
			doubtful, literal = false, literal || len(a.Operands) == g.StopAt
		case arg == "--":
			a.Dash, literal, doubtful = len(a.Operands), true, false
		default:
			a.Flags = g.appendFlags(a.Flags, arg)
			last := &a.Flags[len(a.Flags)-1]
			// A flag may take a value in one subcommand and stand alone in another, so a listed flag is never its value.
			last.Unlisted = !g.Lists(last.Name)
			if !last.HasValue && i+1 < len(args) && (lexicon.In(g.Valued, last.Name) && !lexicon.In(g.Valued, args[i+1]) ||
				last.Unlisted && slices.Contains(valued, last.Name) && !strings.HasPrefix(args[i+1], "-")) {
				i++
				last.Value, last.HasValue = args[i], true
			}
			doubtful = !last.HasValue && last.Unlisted
		}
	}
	return a
}

func (g Grammar) appendFlags(to []Flag, arg string) []Flag {
	name, value, joined := strings.Cut(arg, "=")
	if g.Words {
		return append(to, Flag{Name: "-" + strings.TrimLeft(name, "-"), Value: value, HasValue: joined})
	}
	if arg[1] == '-' || len(name) > 2 && lexicon.In(g.Valued, name) {
		return append(to, Flag{Name: name, Value: value, HasValue: joined})
	}
	for i := 1; i < len(arg) && (i == 1 || arg[i] != ' '); i++ { // with a space, it is another flag's value
		name, rest := "-"+arg[i:i+1], arg[i+1:]
		if rest != "" && (rest[0] == '=' || lexicon.In(g.Valued, name) || lexicon.In(g.Attached, name)) {
			return append(to, Flag{Name: name, Value: cmp.Or(strings.TrimPrefix(rest, "="), rest), HasValue: true}) // -n=shop, but cut -d=
		}
		to = append(to, Flag{Name: name})
	}
	return to
}

// Lookup gives the value of the last of the named flags.
func (a *Args) Lookup(names string) (string, bool) {
	for _, flag := range slices.Backward(a.Flags) {
		if lexicon.In(names, flag.Name) {
			return flag.Value, true
		}
	}
	return "", false
}

// Value gives the value of the last of the named flags, or "".
func (a *Args) Value(names string) string {
	value, _ := a.Lookup(names)
	return value
}

// Has reports whether one of the named flags is on. `--dry-run=none`, `--force=false` and a later `--no-force` are off.
func (a *Args) Has(names string) bool {
	for _, flag := range slices.Backward(a.Flags) {
		if lexicon.In(names, flag.Name) {
			return flag.Value != "false" && flag.Value != "none"
		}
		if name, negated := strings.CutPrefix(flag.Name, "--no-"); negated && lexicon.In(names, "--"+name) {
			return false
		}
	}
	return false
}

// All gives the value of each of the named flags, in order.
func (a *Args) All(names string) []string {
	var values []string
	for _, flag := range a.Flags {
		if lexicon.In(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Operand gives the operand at an index, or "".
func (a *Args) Operand(i int) string {
	if i < 0 || i >= len(a.Operands) {
		return ""
	}
	return a.Operands[i]
}

// From gives the operands from an index on.
func (a *Args) From(i int) []string { return a.Operands[min(max(i, 0), len(a.Operands)):] }

// Words gives every operand and flag value: all that could name something.
func (a *Args) Words() []string {
	words := slices.Clone(a.Operands)
	for _, flag := range a.Flags {
		if flag.HasValue {
			words = append(words, flag.Value)
		}
	}
	return words
}

// Only gives the operand of a program that takes one, passing over the values of flags that the grammar does not know.
func (a *Args) Only() string {
	if i := slices.Index(a.Doubtful, false); i >= 0 {
		return a.Operand(i)
	}
	return a.Operand(len(a.Operands) - 1)
}

// Skip drops the first n operands.
func (a *Args) Skip(n int) {
	n = min(n, len(a.Operands))
	a.Operands, a.Doubtful, a.Dash = a.Operands[n:], a.Doubtful[n:], max(a.Dash-n, -1)
}

// WithoutOutputStreams gives the arguments less the flags, such as `-o -`, that leave the output where it was.
func (a *Args) WithoutOutputStreams() *Args {
	rest := *a
	rest.Flags = slices.DeleteFunc(slices.Clone(a.Flags), Flag.NamesOutputStream)
	return &rest
}

// WithOperands gives the arguments with other operands.
func (a *Args) WithOperands(operands ...string) Args {
	return Args{Flags: a.Flags, Operands: operands, Dash: -1, Doubtful: make([]bool, len(operands))}
}
