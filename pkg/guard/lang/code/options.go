package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// option is one that a program declares to argparse, Click, Commander, yargs or Node's parseArgs.
type option struct {
	// flags is empty for a positional argument.
	flags      []string
	takesValue bool
	// whenGiven is the value of a switch that is given, and otherwise that of any option which is not.
	whenGiven, otherwise value
	// isUnclear says that its value cannot be told from the arguments.
	isUnclear bool
}

// unset is the value of an option that is not given and has no default.
var unset = value{path: "None", family: offline, isGiven: true}

// holdsOptions reports whether a value is named as the result of parsing the arguments is.
func holdsOptions(v value) bool {
	return v.items == nil && !v.isText && lexicon.In("args argv opts options flags values parse_args parseSync", v.name())
}

// declaresOption reports whether a function takes the declaration of options, which then decides whether a default is used.
func (r *reader) declaresOption(callee value) bool {
	return r.knowsArgs && callee.family == offline && lexicon.In("add_argument option requiredOption parseArgs", callee.name())
}

func (r *reader) optionCall(c call) (value, bool) {
	if !r.declaresOption(c.callee) {
		return value{}, false
	}
	switch first := c.arguments.at(0); {
	case strings.HasPrefix(c.callee.path, unchosenParser):
	case r.language == Python:
		r.declarePython(c.arguments)
	case c.callee.name() == "parseArgs":
		for _, one := range first.field("options").items {
			r.declareByFields(one.key, one.value)
		}
	case strings.HasPrefix(first.text, "-"):
		r.declareCommander(c.arguments)
	case first.isText:
		r.declareByFields(first.text, c.arguments.at(1))
	}
	return value{path: c.callee.path, family: offline}, true
}

func (r *reader) declarePython(arguments value) {
	o, name := option{otherwise: arguments.field("default")}, ""
	for _, word := range arguments.texts() {
		if strings.HasPrefix(word, "-") {
			o.flags = append(o.flags, word)
		}
		if name == "" || !strings.HasPrefix(word, "-") || !strings.HasPrefix(name, "--") && strings.HasPrefix(word, "--") {
			name = word
		}
		o.isUnclear = o.isUnclear || strings.Contains(word, "/") // Click's --on/--off
	}
	switch action := arguments.field("action"); {
	case action.text == "store_true" || arguments.field("is_flag").path == "True" && !o.otherwise.exists():
		o.whenGiven, o.otherwise = givenTruth(true), firstOf(o.otherwise, givenTruth(false))
	case action.name() == "BooleanOptionalAction":
		o.whenGiven, o.isUnclear = givenTruth(true), slices.ContainsFunc(r.run.Args, func(arg string) bool { return strings.HasPrefix(arg, "--no") })
	case action.text == "store_false":
		o.whenGiven, o.otherwise = givenTruth(false), firstOf(o.otherwise, givenTruth(true))
	default:
		o.takesValue, o.whenGiven = true, arguments.field("const")
		o.isUnclear = o.isUnclear || action.exists() && action.text != "store"
	}
	// Without its flag, an option that takes several words or none still has its default.
	isIrregular := arguments.field("nargs multiple count is_flag flag_value").exists() && o.takesValue && !o.whenGiven.isText
	kind := arguments.field("type")
	o.isUnclear = o.isUnclear || arguments.field("envvar prompt callback").exists() ||
		kind.exists() && !lexicon.In("str int Path Choice", kind.name()) || isIrregular && (o.flags == nil || r.mayBeGiven(o.flags))
	r.declare(firstOf(arguments.field("dest"), textOf(name)).String(), o)
}

// declareCommander reads option("-e, --env <name>", "description", "default").
func (r *reader) declareCommander(arguments value) {
	spelling := arguments.at(0).text
	o, name := option{takesValue: strings.Contains(spelling, "<"), whenGiven: givenTruth(true), otherwise: arguments.at(2)}, ""
	for word := range strings.FieldsFuncSeq(spelling, func(r rune) bool { return r == ',' || r == ' ' || r == '|' }) {
		if strings.HasPrefix(word, "-") {
			o.flags, name = append(o.flags, word), word
		}
	}
	if positive, isNegative := strings.CutPrefix(name, "--no-"); isNegative {
		name, o.whenGiven, o.otherwise = positive, givenTruth(false), givenTruth(true)
	}
	if len(arguments.items) > 3 { // a function that converts the value stands before the default
		o.otherwise, o.isUnclear = arguments.at(3), true
	}
	o.isUnclear = o.isUnclear || len(arguments.items) == 3 && !o.otherwise.isText && !asTruth(o.otherwise).isGiven ||
		(strings.Contains(spelling, "[") || strings.Contains(spelling, "...")) && r.mayBeGiven(o.flags)
	r.declare(name, o)
}

// declareByFields reads { type: "boolean", default: true }, as parseArgs and yargs have it.
func (r *reader) declareByFields(name string, fields value) {
	kind := fields.field("type").text
	o := option{flags: []string{"--" + name}, takesValue: kind != "boolean", whenGiven: givenTruth(true), otherwise: fields.field("default")}
	if alias := fields.field("short alias"); alias.exists() {
		for _, other := range alias.texts() {
			o.flags = append(o.flags, "-"+other, "--"+other)
		}
	}
	o.isUnclear = !lexicon.In("boolean string number", kind) || fields.field("multiple array coerce").exists() ||
		strings.Contains(r.file.Text, ".env(") || r.timesNamed("middleware")+r.timesNamed("alias") > 0 && !fields.field("alias").exists() ||
		slices.Contains(r.run.Args, "--no-"+name) || !o.takesValue && slices.Contains(r.run.Args, "false")
	r.declare(name, o)
}

func (r *reader) declare(name string, o option) {
	name = lexicon.Fold(strings.ReplaceAll(name, "-", ""))
	if before, isDeclared := r.options[name]; isDeclared { // by several subcommands, or under several flags
		o.isUnclear = o.isUnclear || before.isUnclear || !slices.Equal(before.flags, o.flags) ||
			before.otherwise.text != o.otherwise.text || before.otherwise.path != o.otherwise.path
	} else if o.flags == nil {
		r.positionals = append(r.positionals, name)
	}
	if r.options == nil {
		r.options = map[string]option{}
	}
	r.options[name] = o
	if o.isUnclear || !r.mayBeGiven(o.flags) {
		r.keep(o.otherwise)
	}
}

// mayBeGiven reports whether one of the arguments may stand for a flag: shortened, run together with others, or spelled another way.
func (r *reader) mayBeGiven(flags []string) bool {
	plain := func(flag string) string { return lexicon.Fold(strings.ReplaceAll(flag, "-", "")) }
	return slices.ContainsFunc(r.run.Args, func(arg string) bool {
		arg, _, _ = strings.Cut(arg, "=")
		return len(arg) > 1 && arg[0] == '-' && arg != "--" && slices.ContainsFunc(flags, func(flag string) bool {
			if arg[1] != '-' {
				return arg == flag || len(flag) == len("-x") && strings.Contains(arg, flag[1:])
			}
			return strings.HasPrefix(flag, "--") && strings.HasPrefix(plain(flag), plain(arg))
		})
	})
}

// optionValue gives what the run's arguments make of a declared option, and whether one of that name is declared.
func (r *reader) optionValue(name string) (value, bool) {
	o, isDeclared := r.options[lexicon.Fold(name)]
	if !isDeclared || o.isUnclear || !r.knowsArgs || r.isChangedLater(name) {
		r.keep(o.otherwise)
		return value{}, false
	}
	if o.flags == nil {
		return r.positional(slices.Index(r.positionals, lexicon.Fold(name)))
	}
	for i, arg := range slices.Backward(r.run.Args) {
		switch flag, text, isJoined := strings.Cut(arg, "="); {
		case !slices.Contains(o.flags, flag):
		case !o.takesValue && !isJoined:
			return o.whenGiven, true
		case o.takesValue && isJoined:
			return givenText(text), true
		case o.whenGiven.isText && (i+1 == len(r.run.Args) || strings.HasPrefix(r.run.Args[i+1], "-")):
			return givenText(o.whenGiven.text), true
		case o.takesValue && i+1 < len(r.run.Args):
			return givenText(r.run.Args[i+1]), true
		}
	}
	if r.mayBeGiven(o.flags) {
		r.keep(o.otherwise)
		return value{}, false
	}
	r.isTrial = r.isTrial || optInSwitches.Has(name)
	if text, isLiteral := o.otherwise.literal(); isLiteral {
		return givenText(text), true
	} else if !o.otherwise.exists() || o.otherwise.path == "None" {
		return unset, true
	}
	return asTruth(o.otherwise), true
}

// positional gives a positional argument, where every word of the run can be accounted for.
func (r *reader) positional(n int) (value, bool) {
	var words []string
	isSure := r.timesNamed("add_subparsers") == 0 && !slices.ContainsFunc(r.positionals[:n], func(name string) bool { return r.options[name].isUnclear })
	for i := 0; i < len(r.run.Args) && isSure; i++ {
		flag, _, isJoined := strings.Cut(r.run.Args[i], "=")
		if !strings.HasPrefix(flag, "-") {
			words = append(words, r.run.Args[i])
			continue
		}
		isSure = false
		for _, o := range r.options {
			if slices.Contains(o.flags, flag) && !o.isUnclear && !isSure {
				if isSure = true; o.takesValue && !isJoined {
					i++
				}
			}
		}
	}
	if !isSure || n >= len(words) {
		return value{}, false
	}
	return givenText(words[n]), true
}

// isChangedLater reports whether the file may give an option another value than the parser has.
func (r *reader) isChangedLater(name string) bool {
	if r.assignedMembers == nil {
		r.assignedMembers = map[string]bool{}
		for i, token := range r.tokens {
			if t := r.tokens; token.Is(".") && (t.At(i+2).Is("=") || t.At(i+3).Is("=") && lexicon.In("|| ?? && |", t.At(i+2).Text)) && !isSelf(t.At(i-1).Text) {
				r.assignedMembers[t[i+1].Text] = true
			} else if token.Is("set_defaults") && t.At(i+1).Is("(") {
				for _, inside := range t[i+1 : t[i+1].Match] {
					r.assignedMembers[inside.Text] = true
				}
			}
		}
	}
	return r.assignedMembers[name] || r.timesNamed("setattr")+r.timesNamed("auto_envvar_prefix") > 0
}
