package engine

import (
	"maps"
	"slices"
	"strings"

	"relaybay/pkg/secrets"
)

// route tells the way from the command as written to the target.
func (c *Call) route(how string) string {
	steps := c.process.Via
	if c.Action != "" && (len(steps) == 0 || steps[len(steps)-1] != c.Action) {
		steps = append(slices.Clip(steps), c.Action)
	}
	if len(steps) == 0 {
		return "what is run here " + how
	}
	if len(steps) > 4 {
		steps = slices.Concat(steps[:2], steps[len(steps)-2:])
	}
	text := ""
	for i, step := range steps {
		words := strings.Fields(step)
		for i := range words {
			words[i] = c.on.shown(words[i])
		}
		if name := "`" + strings.Join(slices.Compact(words), " ") + "`"; i == 0 {
			text = name
		} else {
			text += " runs " + name + ", which"
		}
	}
	return text + " " + how
}

const (
	maxShownBytes = 80
	maxShownWords = 1000 // each costs a search of the command
)

// shown gives a word for a message if the command or a script spells it out, or if it is a keyword,
// so that no value from a file or a variable gets there.
func (t *Trace) shown(word string) string {
	safe, known := t.safeWords[word]
	if !known && len(word) <= maxShownBytes && len(t.safeWords) < maxShownWords {
		safe = remember(&t.safeWords, word, t.program(word) != &t.catalog.Unknown ||
			slices.ContainsFunc(t.scripts, func(script string) bool { return strings.Contains(script, word) }) && !t.isSecretArgument(word))
	}
	if safe {
		return word
	}
	return "…"
}

// spokenVerb is the words by which a model has named a call. They are a guess where the program has flags that the model lacks.
type spokenVerb struct{ words, argv []string }

// isSecretArgument reports whether a word that names a call is masked among that call's arguments.
func (t *Trace) isSecretArgument(word string) bool {
	for _, verb := range t.verbs {
		if !slices.ContainsFunc(verb.words, func(spoken string) bool { return strings.Contains(spoken, word) }) {
			continue
		}
		argv := verb.argv[:min(len(verb.argv), maxShownWords)]
		masked := memo(t, "masked\x00"+strings.Join(argv, "\x00"), func() []secrets.Text { return t.scanner().Arguments(argv) })
		for i, arg := range argv {
			if strings.Contains(arg, word) && !strings.Contains(masked[i].String(), word) && slices.Contains(verb.words, arg) {
				return true
			}
		}
	}
	return false
}

// Keywords gives the words of a text that comes from relaybay's own tables, and so may stand in a message.
func Keywords(c *Call, text string) []string {
	words := strings.Fields(text)
	for _, word := range words {
		remember(&c.on.safeWords, word, true)
	}
	return words
}

// NoteScript reports a script that the command runs. What it names is in reach, and its words may stand in a message.
func NoteScript(c *Call, script string) {
	t := c.on.Trace
	if !slices.Contains(t.scripts, script) && len(t.scripts) < maxMentionTexts {
		t.scripts = append(t.scripts, script)
		maps.DeleteFunc(t.safeWords, func(_ string, safe bool) bool { return !safe })
	}
	t.mentionText(script)
}

const (
	maxStatements     = 256
	maxStatementBytes = 300
)

// innerStatement gives what is done as a file spells it, if the call itself does not.
func (c *Call) innerStatement() string {
	statement := c.Statement
	// A script that a program is handed as a word has had its variables filled in, so only one from a file counts.
	if source := c.process.Source; statement == "" && len(source) <= maxStatementBytes &&
		slices.ContainsFunc(c.on.scripts[1:], func(script string) bool { return strings.Contains(script, source) }) {
		statement = source
	}
	if len(statement) > maxStatementBytes || len(c.on.scripts[0]) < 1<<16 && strings.Contains(c.on.scripts[0], statement) {
		return ""
	}
	return statement
}
