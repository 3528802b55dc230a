package secrets

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// inputForm says how a program expects a secret on its standard input.
type inputForm int

const (
	noSecretInput inputForm = iota
	// secretLines are each a secret, or NAME=secret.
	secretLines
	// secretThenScript is a password, which a script for the wrapped program may follow.
	secretThenScript
	// loginLines end in ":password".
	loginLines
)

func prints(program string) bool { return program == "echo" || program == "printf" || program == "yes" }

// secretInputOf tells whether a command reads a secret from its input, or copies that input to a file named for one.
func secretInputOf(c command) inputForm {
	words := c.words
	if len(words) > 1 && words[0].text == "ssh" { // the remote command gets the input
		words = slices.Concat(words, words[len(words)-1].split(" "))
	}
	for program := range knownPrograms(words) {
		if program.input != noSecretInput {
			return program.input
		}
	}
	for _, word := range words {
		if name, value, _ := strings.Cut(word.text, "="); isFlag(name) && name == "--with-token" ||
			isFlag(name) && (hasPart(name, "stdin fd") || lexicon.In("- /dev/stdin stdin", value)) &&
				slices.ContainsFunc(nameParts(name), func(part string) bool { return secrecyOf(part) > ordinary }) {
			return secretLines
		}
	}
	switch file := path.Base(c.output); {
	case storesSecret(words) >= 0:
		return secretLines
	case file == ".pgpass" || file == "pgpass.conf":
		return loginLines
	case IsSecretName(file) && lexicon.In(". .txt .key .secret .token", "."+strings.TrimPrefix(path.Ext(strings.TrimPrefix(file, ".")), ".")):
		return secretThenScript
	}
	return noSecretInput
}

// inInput takes what a command prints, or is given in a heredoc, as the input of a program that reads a secret.
func (s *search) inInput(c command, form inputForm) {
	texts := c.input
	if len(c.words) > 1 && prints(c.words[0].text) {
		for _, word := range c.words[1:] {
			isFormat := c.words[0].text == "printf" && strings.Contains(word.text, "%s")
			if !isFormat && !lexicon.In("-n -e -ne -en -E --", word.text) {
				texts = append(slices.Clip(texts), word.unescaped("", true))
			}
		}
	}
	for _, text := range texts {
		for _, line := range text.split("\r\n") {
			s.inInputLine(line.trim(" \t"), form)
		}
	}
}

func (s *search) inInputLine(line passage, form inputForm) {
	name, value, assigns := line.cut("=")
	switch {
	case strings.HasPrefix(line.text, "#"), form == secretThenScript && strings.Contains(line.text, " "):
	case form == loginLines:
		s.note(line.after(strings.LastIndexByte(line.text, ':')+1), secretInput, byHint)
	case assigns && isVariableName(name.text) && strings.Trim(value.text, "=") != "":
		s.note(value.trim(`"'`), secretInput, byHint)
	default:
		s.note(line, secretInput, byHint)
	}
}
