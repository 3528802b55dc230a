package revealing

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/reveal"
)

func filesOrInput(c *engine.Call) bash.Stream {
	inputs := []bash.Stream{c.Stdin}
	for _, name := range c.Operands {
		inputs = append(inputs, c.Input(name))
	}
	return bash.Concat(inputs...)
}

// shownByGit gives the files in `git diff --no-index`. In `git show HEAD:FILE` it takes the working folder's for the committed one.
func shownByGit(c *engine.Call) bash.Stream {
	shows, compares := slices.Contains(c.Argv, "show"), slices.Contains(c.Argv, "--no-index")
	var inputs []bash.Stream
	for _, word := range c.Argv[1:] {
		if _, file, found := strings.Cut(word, ":"); shows && found {
			inputs = append(inputs, c.Input(file))
		} else if compares && !strings.HasPrefix(word, "-") {
			inputs = append(inputs, c.Input(word))
		}
	}
	if len(inputs) == 0 {
		return nil
	}
	return bash.Concat(inputs...)
}

func copiedByDD(c *engine.Call) bash.Stream {
	input := c.Stdin
	for _, operand := range c.Operands {
		if file, reads := strings.CutPrefix(operand, "if="); reads {
			input = c.Input(file)
		} else if file, writes := strings.CutPrefix(operand, "of="); writes && !flags.IsOutputStream(file) {
			return nil
		}
	}
	return input
}

// variables gives what env and printenv print. Where env starts a program, that one's output counts instead.
func variables(c *engine.Call) bash.Stream {
	if c.Name != "printenv" && slices.ContainsFunc(c.Operands, func(word string) bool { return !strings.Contains(word, "=") }) || c.Has("-S") {
		return nil
	}
	if c.Name != "printenv" || len(c.Operands) == 0 {
		return engine.SecretVariables(c)
	}
	text := ""
	for _, name := range c.Operands {
		text += variable(c, name) + "\n"
	}
	return bash.Text(text)
}

func variable(c *engine.Call, name string) string {
	value := engine.VariableOrListed(c, name).Text
	if value == "" && reveal.IsSecretVariable(name) {
		return lookup.UnseenSecrets(c)
	}
	return value
}
