package programs

import (
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
)

// launchers reach nothing themselves, but start what may.
const launchers = `sh bash zsh sudo env timeout xargs npm npx pnpm yarn bun bunx make just task dotenv dotenvx env-cmd uv poetry pipenv
	bundle node python python3 ruby php relaybay`

// maxWrapperWords is how far into an unknown program's arguments a command is looked for.
const maxWrapperWords = 16

// followPassedCommand follows the command that an unknown program seems to wrap, since no list of wrappers is ever whole.
func followPassedCommand(c *call) {
	args := c.Argv[1:]
	for i, arg := range args[:min(len(args), maxWrapperWords)] {
		first, _, isScript := strings.Cut(arg, " ")
		announced := lexicon.In("-- -c /c -x --exec --run --cmd --command -Command exec run start", c.Argv[i])
		switch {
		case isScript && announced && (first == "cd" || mayReach(c, first)):
			c.Step(c.Name).Script(arg)
			return
		case !isScript && mayReach(c, arg) && (announced || readsAsCommand(c, args[i:])), c.Argv[i] == "--" && strings.HasPrefix(arg, "./"):
			c.Step(c.Name).Start(args[i:]...)
			return
		case isAboutAProgram(arg):
			return
		}
	}
}

func mayReach(c *call, name string) bool {
	if strings.Contains(name, "bin/") {
		name = path.Base(name)
	}
	return name != "" && name[0] != '-' && (lexicon.In(launchers, name) || c.Row(name).Capability != "")
}

// readsAsCommand tells a program with its arguments from a list of programs, or from a test runner that is only mentioned.
func readsAsCommand(c *call, words []string) bool {
	return len(words) > 1 && words[1] != "--" && c.Row(words[0]).ID() != "pytest" &&
		(lexicon.In(launchers, words[0]) || c.Row(words[1]).Capability == "" || words[1] == "migrate")
}

// isAboutAProgram tells verbs after which a program's name is only a name, as in `install jest vitest`.
func isAboutAProgram(word string) bool {
	_, isVerb := engine.EffectOfName(word)
	return isVerb && !strings.ContainsAny(word, "-:/. ") && !lexicon.In("start watch wait activate stat", word) ||
		lexicon.In("help init new use generate docs which", word)
}
