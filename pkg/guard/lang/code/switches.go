package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// Where the declaration of a switch or a subcommand is not followed, the usual names still tell what it is.

// The names of the switches that keep a program from changing anything, and of those without which it changes nothing.
const (
	drySwitches   lexicon.Set = "dry dryrun isdry isdryrun"
	dryFlags      lexicon.Set = "--dry --dry-run --dryrun --dryRun --dry_run"
	optInSwitches lexicon.Set = "apply execute commit confirm write fix force yes live"
)

// isDrySwitch reports whether the name just read is that of the switch --dry-run, and the run is given that.
func (r *reader) isDrySwitch(name string) bool {
	if !r.knowsArgs || !r.isTrial || len(name) > len("is_dry_run") || r.peek(0).Is("(") || r.peek(0).Is("=") {
		return false
	}
	at := slices.IndexFunc(r.run.Args, dryFlags.Has)
	return at >= 0 && drySwitches.Has(lexicon.Fold(name)) && !slices.Contains(r.run.Args[at:], "false")
}

// parsedOption gives a member of the parsed arguments.
func (r *reader) parsedOption(of value, name string) (value, bool) {
	if !r.knowsArgs || !holdsOptions(of) || r.peek(0).Is("(") || r.peek(0).Is("=") {
		return value{}, false
	}
	if _, isDeclared := r.options[lexicon.Fold(name)]; isDeclared {
		return r.optionValue(name)
	}
	return givenTruth(false), r.isOmittedSwitch(name)
}

// isOmittedSwitch reports whether a name is that of a switch such as --apply, which the run is not given.
func (r *reader) isOmittedSwitch(name string) bool {
	if r.isModule || !optInSwitches.Has(name) {
		return false
	}
	mayBeIt := func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return strings.HasPrefix(flag, "-") && (!strings.HasPrefix(flag, "--") || strings.HasPrefix("--"+name, flag))
	}
	isOmitted := isOffByDefault(r.run.Entry.Text, name) && !slices.ContainsFunc(r.run.Args, mayBeIt)
	r.isTrial = r.isTrial || isOmitted
	return isOmitted
}

// isOffByDefault reports whether a program declares a switch, and nothing suggests that it is on without its flag.
func isOffByDefault(text, name string) bool {
	has := func(part string) bool { return strings.Contains(text, part) }
	signs := []string{"--no-" + name, "store_false", "dest=", "BooleanOptionalAction", "default=True", "default: true", ", true)"}
	return has("--"+name) && !slices.ContainsFunc(signs, has)
}

// isUnchosen reports whether a declaration such as "copy <from>" is of another subcommand than the one that the run starts with.
func (r *reader) isUnchosen(declaration scan.Token) bool {
	if !r.knowsArgs || len(r.run.Args) == 0 || declaration.Kind != scan.String {
		return false
	}
	if r.subcommands == nil {
		r.subcommands = []string{}
		for i, token := range r.tokens {
			if (token.Is("command") || token.Is("add_parser")) && r.tokens.At(i+1).Is("(") && r.tokens.At(i+2).Kind == scan.String {
				name, _, _ := strings.Cut(r.tokens[i+2].Text, " ")
				r.subcommands = append(r.subcommands, name)
			}
		}
	}
	name, _, _ := strings.Cut(declaration.Text, " ")
	hasAliases := r.timesNamed("alias")+r.timesNamed("aliases") > 0
	// With an alias, a later argument may choose a nested subcommand under another name.
	isSure := !hasAliases || len(r.run.Args) == 1 || strings.HasPrefix(r.run.Args[1], "-")
	return isSure && slices.Contains(r.subcommands, r.run.Args[0]) && slices.Contains(r.subcommands, name) && !slices.Contains(r.run.Args, name)
}

// isOtherSubcommand settles `args.command == "copy"` where argparse has been given another.
func (r *reader) isOtherSubcommand(left, right value) value {
	if lexicon.In("command cmd subcommand action", left.name()) && right.isText && r.isUnchosen(scan.Token{Kind: scan.String, Text: right.text}) {
		return givenTruth(false)
	}
	return value{}
}

// unchosenParser is the path of what argparse makes for a subcommand that the run does not choose.
const unchosenParser = "unchosen parser"

// skipUnchosen passes over the handler of a subcommand that the run does not choose, where the call of a method starts here.
func (r *reader) skipUnchosen(callee value, method string) bool {
	switch method {
	case "set_defaults":
		if !strings.HasPrefix(callee.path, unchosenParser) {
			return false
		}
		r.at = r.tokens.Skip(r.at)
	case "command":
		if r.language != JavaScript || !r.isUnchosen(r.peek(1)) {
			return false
		}
		const chained lexicon.Set = "description describe summary option requiredOption addOption argument arguments example alias action"
		for r.at = r.tokens.Skip(r.at); r.peek(0).Is(".") && chained.Has(r.peek(1).Text); {
			r.at = r.tokens.Skip(r.at + 2)
		}
	default:
		return false
	}
	r.skips++
	return true
}

// hasDrySwitch reports whether the file names a switch such as --dry-run, outside its comments.
func (r *reader) hasDrySwitch() bool {
	return slices.ContainsFunc(r.tokens, func(token scan.Token) bool {
		return len(token.Text) <= len("is_dry_run") && drySwitches.Has(lexicon.Fold(strings.ReplaceAll(token.Text, "-", "")))
	})
}
