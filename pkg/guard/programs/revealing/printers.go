package revealing

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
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

// committedFiles takes the file in the working folder for the one in `git show HEAD:FILE`.
func committedFiles(c *engine.Call) bash.Stream {
	var inputs []bash.Stream
	for _, operand := range c.Operands {
		if _, file, found := strings.Cut(operand, ":"); found {
			inputs = append(inputs, c.Input(file))
		}
	}
	return bash.Concat(inputs...)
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

// printCalls start the statements by which short programs print, and measures are the calls that keep a value out of them.
const (
	printCalls lexicon.Set = "print( pprint( console.log( console.dir( console.error( console.table( stdout.write( puts pp echo var_dump( print_r("
	measures   lexicon.Set = "len( bool( .length .size !! .keys keys( present? .nil? hashlib createHash Digest urlparse( URL( [: .slice( .substring( split("
)

// printedByCode gives the variables and files that a short program names where it prints. What it passes through
// a variable of its own is not followed.
func printedByCode(c *engine.Call) bash.Stream {
	if c.Has("-m") && lexicon.In("json.tool base64", c.Operand(0)) {
		return filesOrInput(c)
	}
	source := strings.Join(c.Argv[1:], " ")
	if c.Has("-p --print") {
		source = "print(" + source
	}
	if c.Stdin != nil && (len(c.Operands) == 0 || c.Operand(0) == "-") && !c.Has("-e --eval -p -r") {
		source = c.Stdin.Read()
	}
	var shown []bash.Stream
	for statement := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '\n' || r == ';' }) {
		for call := range strings.FieldsSeq(string(printCalls)) {
			if _, printed, prints := strings.Cut(statement, call); prints && !isMeasured(printed) {
				shown = append(shown, namedIn(c, printed)...)
			}
		}
	}
	return bash.Concat(shown...)
}

func isMeasured(expression string) bool {
	return slices.ContainsFunc(append(strings.Fields(string(measures)), " in os.environ", " is None", " is not None", " ? ", " if ", "==", "!="),
		func(measure string) bool { return strings.Contains(expression, measure) })
}

func namedIn(c *engine.Call, expression string) (shown []bash.Stream) {
	words := strings.FieldsFunc(expression, func(r rune) bool { return strings.ContainsRune(` ,()[]{}'"`+"`", r) })
	for i, word := range words {
		next := ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		name, isMember := strings.CutPrefix(word, "process.env.")
		switch {
		case isMember:
			shown = append(shown, bash.Text(variable(c, name)+"\n"))
		case lexicon.In("os.environ os.environ.get os.getenv process.env ENV ENV.fetch getenv $_ENV", word) && next != "" && next == strings.ToUpper(next):
			shown = append(shown, bash.Text(variable(c, next)+"\n"))
		case lexicon.In("os.environ process.env ENV ENV.to_h ENV.inspect $_ENV", word):
			shown = append(shown, engine.SecretVariables(c))
		case next != "" && (word == "open" || strings.HasSuffix(word, "readFileSync") || lexicon.In("File.read file_get_contents dotenv_values", word)):
			shown = append(shown, c.Input(next))
		case word == "sys.stdin" || word == "sys.stdin.read":
			if query := expression[strings.Index(expression, word)+len(word):]; reveal.SelectsSecrets(strings.TrimPrefix(query, ".read")) {
				shown = append(shown, c.Stdin)
			}
		}
	}
	return shown
}
