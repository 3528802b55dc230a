package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/powershell/syntax"
	"relaybay/pkg/guard/lexicon"
)

// call is a command with its arguments worked out.
type call struct {
	name      string
	arguments []argument
	input     []value
	// isPiped says that it follows a |, even if nothing comes through.
	isPiped, isDotted bool
}

// argument is a value, a -name, or -name:value.
type argument struct {
	name     string
	value    value
	hasValue bool
	// isWritten says that a list is spelled out with commas, which a program gets as one word.
	isWritten bool
}

func argumentsOf(words []string) []argument {
	var arguments []argument
	for _, word := range words {
		if name, isName := strings.CutPrefix(word, "-"); isName && name != "" {
			name, text, hasValue := strings.Cut(name, ":")
			arguments = append(arguments, argument{name: name, value: textOf(text), hasValue: hasValue})
		} else {
			arguments = append(arguments, argument{value: textOf(word), hasValue: true})
		}
	}
	return arguments
}

func (r *runner) arguments(words []syntax.Word) []argument {
	var arguments []argument
	for _, word := range words {
		variable, _ := word.Value.(*syntax.Variable)
		if verbatim, is := word.Value.(*syntax.Verbatim); is {
			arguments = append(arguments, argument{value: textsOf(r.windowsWords(verbatim.Text)), hasValue: true})
		} else if v := r.evaluate(word.Value); variable != nil && variable.IsSplatted {
			arguments = append(arguments, splatted(v)...)
		} else if word.Name != "" || word.Value != nil {
			_, isWritten := word.Value.(*syntax.List)
			arguments = append(arguments, argument{word.Name, v, word.Value != nil, isWritten})
		}
	}
	return arguments
}

func splatted(v value) []argument {
	if v.kind != isTable {
		return argumentsOf(v.texts())
	}
	var arguments []argument
	for i, key := range v.keys {
		arguments = append(arguments, argument{name: key, value: v.items[i], hasValue: true})
	}
	return arguments
}

// windowsWords splits a command line as Windows does, with %NAME% expanded.
func (r *runner) windowsWords(line string) []string {
	parts := strings.Split(line, "%")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = r.getEnvironment(parts[i]).String()
	}
	quoted := false
	words := strings.FieldsFunc(strings.Join(parts, ""), func(c rune) bool {
		quoted = quoted != (c == '"')
		return c <= ' ' && !quoted
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return words
}

// words gives the arguments as a program gets them.
func (c call) words() []string {
	var words []string
	for _, a := range c.arguments {
		switch {
		case a.name != "" && a.hasValue:
			words = append(words, "-"+a.name+":"+a.value.joined(","))
		case a.name != "":
			words = append(words, "-"+a.name)
		case a.isWritten:
			words = append(words, a.value.joined(","))
		default:
			words = append(words, a.value.texts()...)
		}
	}
	for i, word := range words {
		if isWindowsPath(word) {
			words[i] = slashed(word)
		}
	}
	return words
}

// isWindowsPath tells .\infra\prod from psql's \dt and from JSON with escapes in it.
func isWindowsPath(word string) bool {
	return strings.IndexByte(word, '\\') > 0 && !strings.ContainsAny(word, " \n\"'{;")
}

func (r *runner) command(n *syntax.Command, input []value, isPiped bool) {
	callee := r.evaluate(n.Words[0].Value)
	c := call{name: callee.String(), arguments: r.arguments(n.Words[1:]), input: input, isPiped: isPiped, isDotted: n.IsDotted}
	c.name = cmp.Or(r.aliases[strings.ToLower(c.name)], c.name)
	switch name := strings.ToLower(c.name); {
	case callee.kind == isBlock:
		r.invoke(callee.block, c)
	case r.functions[name] != nil:
		outer := r.process
		r.process = r.process.Through(c.name)
		r.invoke(r.functions[name], c)
		r.process = outer
	case path.Ext(name) == ".ps1" || strings.ContainsAny(name, `\/`) && r.exists(c.name+".ps1"):
		r.runFile(c)
	case !r.cmdlet(cmdletName(name), c):
		r.program(c)
	}
}

func (r *runner) exists(file string) bool {
	return r.process.Machine.Exists(r.here().Path(slashed(file)))
}

func (r *runner) runFile(c call) {
	file := r.here().Path(slashed(c.name))
	if path.Ext(file) == "" {
		file += ".ps1"
	}
	if text := r.process.Machine.Open(file).Read(); text != "" && r.spend(len(text)) && text != bash.Hole {
		r.scriptFile(file, text, c)
	} else {
		r.program(c)
	}
}

// program hands over something that is no function or known cmdlet.
func (r *runner) program(c call) {
	folder, name := path.Split(slashed(c.name))
	if extension := path.Ext(name); lexicon.In(".exe .cmd .bat .com", strings.ToLower(extension)) {
		name = strings.ToLower(strings.TrimSuffix(name, extension))
		if strings.Contains(folder, ":") { // an installed program, such as C:\Program Files\PostgreSQL\16\bin\psql.exe
			folder = ""
		}
	} else if folder == "" && !strings.Contains(name, "-") {
		name = strings.ToLower(name)
	}
	r.exec(c, append([]string{folder + name}, c.words()...)...)
}

// exec hands over a program with the call's input, and outputs what it prints.
func (r *runner) exec(c call, args ...string) {
	process := r.here()
	if r.standsFor != "" {
		process = process.Through(r.standsFor)
	}
	if c.isPiped {
		process.Stdin = streamOf(c.input)
	}
	r.spend(stepCost * len(args))
	r.emit(linesOf(process.Exec(args...))...)
}

// invoke follows a function or a script block.
func (r *runner) invoke(block *syntax.Block, c call) {
	r.scoped(c, func() {
		r.bind(block, c)
		if c.isPiped {
			r.each("_", flattened(c.input), block)
		} else {
			r.block(block)
		}
	})
}

// bind sets the parameters that a block declares, and $args to the rest.
func (r *runner) bind(block *syntax.Block, c call) {
	var declared signature
	for _, parameter := range block.Parameters {
		if parameter.IsSwitch {
			declared.switches += " " + strings.ToLower(parameter.Name)
		} else {
			declared.positional += " " + strings.ToLower(parameter.Name)
		}
	}
	given := declared.bind(c)
	for _, parameter := range block.Parameters {
		v, isGiven := given.named[strings.ToLower(parameter.Name)]
		if !isGiven {
			v = r.evaluate(parameter.Default)
		}
		r.set(parameter.Name, v)
	}
	if !c.isDotted {
		r.set("args", textsOf(call{arguments: given.rest}.words()))
		r.set("input", listOf(c.input))
	}
}

// signature lists the parameters of a command in lower case, parted by spaces. "path|literalpath" gives one two names.
type signature struct{ positional, valued, switches string }

// commonValued are the parameters with a value that every cmdlet has, or that many have and that decide nothing here.
const commonValued = `erroraction|ea warningaction|wa informationaction progressaction errorvariable|ev outvariable|ov pipelinevariable|pv
	encoding credential include exclude`

// parameters are a call's arguments by their first names.
type parameters struct {
	named map[string]value
	rest  []argument
}

func (p parameters) text(name string) string { return p.named[name].String() }

func (p parameters) has(name string) bool { return p.named[name].holds() }

// resolve gives the first name of the parameter that is written so, or whose name starts so.
func (s signature) resolve(written string) (name string, isSwitch bool) {
	written = strings.ToLower(written)
	for _, matches := range [...]func(string, string) bool{strings.EqualFold, strings.HasPrefix} {
		for _, list := range [...]string{s.positional, s.valued, s.switches, commonValued} {
			for parameter := range strings.FieldsSeq(list) {
				if names := strings.Split(parameter, "|"); slices.ContainsFunc(names, func(name string) bool { return matches(name, written) }) {
					return names[0], list == s.switches
				}
			}
		}
	}
	return "", true
}

func (s signature) bind(c call) parameters {
	p := parameters{named: map[string]value{}}
	var unnamed []argument
	for i := 0; i < len(c.arguments); i++ {
		a := c.arguments[i]
		if a.name == "" {
			unnamed = append(unnamed, a)
			continue
		}
		switch name, isSwitch := s.resolve(a.name); {
		case name == "":
			unnamed = append(unnamed, a)
		case a.hasValue:
			p.named[name] = a.value
		case isSwitch:
			p.named[name] = truth(true)
		case i+1 < len(c.arguments):
			i++
			p.named[name] = c.arguments[i].value
		}
	}
	for parameter := range strings.FieldsSeq(s.positional) {
		name, _, _ := strings.Cut(parameter, "|")
		next := slices.IndexFunc(unnamed, func(a argument) bool { return a.name == "" })
		if _, isGiven := p.named[name]; !isGiven && next >= 0 {
			p.named[name] = unnamed[next].value
			unnamed = slices.Delete(unnamed, next, next+1)
		}
	}
	p.rest = unnamed
	return p
}
