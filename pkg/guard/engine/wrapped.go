package engine

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
)

// maxWrapperWords is how far into an unknown program's arguments a command is looked for.
const maxWrapperWords = 32

// StartWrapped tries a program as a wrapper, at each argument that names a known program, since no list of wrappers is ever whole.
func StartWrapped(c *Call) {
	args := c.Argv[1:]
	if bash.HasHole(c.Argv[0]) && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		c.Start(args...) // a word that cannot be told is as likely $SUDO as the program
		return
	}
	for i, arg := range args[:min(len(args), maxWrapperWords)] {
		first, _, isScript := strings.Cut(arg, " ")
		announced := lexicon.In("-- -c /c -x --exec --run --cmd --command -Command exec run start", c.Argv[i])
		mayBeValue := strings.HasPrefix(c.Argv[i], "-") && !announced && !strings.Contains(c.Argv[i], "=") && !c.Program.Lists(c.Argv[i])
		switch {
		case isScript && announced && (first == "cd" || c.mayMatter(first)):
			c.Step(c.Name).Shell(arg)
			return
		case c.mayMatter(arg) && !announced && c.isOnlyAName(args[i:], mayBeValue):
		case !isScript && (c.mayMatter(arg) || c.isScript(arg, announced)):
			inner := c.Step(c.Name)
			inner.Start(args[i:]...)
			c.Out = inner.Out
			if c.Argv[i] == "--" {
				c.account.handsOn = i
			}
			if !mayBeValue {
				return
			}
		case isAboutAProgram(arg) && !mayBeValue:
			return
		}
	}
}

// mayMatter reports whether a word names a program that can reach an environment or start one that does.
func (c *Call) mayMatter(name string) bool {
	if strings.Contains(name, "bin/") {
		name = path.Base(name)
	}
	if name == "" || name[0] == '-' || strings.Contains(name, "/") {
		return false
	}
	row := c.on.program(name)
	return row != &c.on.catalog.Unknown && !row.Local
}

// isOnlyAName tells a list of programs, as in `pacman -S kubectl helm`, from a program with its arguments.
// A program that needs no arguments, such as a test runner, is also no command where it ends such a list or may be a flag's value.
func (c *Call) isOnlyAName(words []string, mayBeValue bool) bool {
	row, before := c.on.program(words[0]), c.Argv[len(c.Argv)-len(words)-1]
	reaches := func(name string) bool { return c.on.program(name).Capability != "" && !row.Verbs.Names(name) }
	if row.Capability == "" {
		return false
	}
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !reaches(word) }) || len(words) == 1 && before != c.Argv[0] && reaches(before) ||
		mayBeValue && row.Grammar == flags.Grammar{} && row.Verbs == Verbs{}
}

// isScript reports whether a word names a script that can be started by its path.
func (c *Call) isScript(word string, announced bool) bool {
	if !strings.Contains(word, "/") || strings.Contains(word, "://") || !announced && !strings.HasPrefix(word, "./") {
		return false
	}
	text, _ := c.ScriptText(word)
	return strings.HasPrefix(text, "#!") || announced && strings.HasPrefix(word, "./")
}

// isAboutAProgram tells verbs after which a program's name is only a name, as in `install jest vitest`.
func isAboutAProgram(word string) bool {
	_, isVerb := lexicon.EffectOfName(word)
	return isVerb && !strings.ContainsAny(word, "-:/. ") && !lexicon.In("start watch wait activate stat retry", word) ||
		lexicon.In("help init new use generate docs which", word)
}
