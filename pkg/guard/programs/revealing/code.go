package revealing

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reveal"
)

const (
	// printCalls are those by which short programs print.
	printCalls lexicon.Set = "print pprint console.log console.dir console.error console.table sys.stdout.write process.stdout.write puts pp p echo var_dump print_r"
	// measures keep a value out of what is printed.
	measures                = "len(|bool(|.length|.size|!!|.keys|keys(|sorted(|present?|.nil?|hashlib|createHash|Digest|urlparse(|URL(|[:|.slice(|.substring(|split(| is None| is not None| ? | if |==|!="
	environment lexicon.Set = "os.environ os.environ.items os.environ.get os.getenv process.env ENV ENV.to_h ENV.inspect ENV.fetch getenv $_ENV"
	fileReaders lexicon.Set = "open File.read file_get_contents dotenv_values Path"
	// maxInlineBytes is the longest program that is looked at.
	maxInlineBytes = 16 << 10
)

// printedByCode gives the variables, files and input that a short program prints, directly or through a variable of its own.
// It goes by the words of each statement.
func printedByCode(c *engine.Call) bash.Stream {
	if c.Has("-m") && lexicon.In("json.tool base64", c.Operand(0)) {
		return filesOrInput(c)
	}
	source := inlineSource(c)
	holds := map[string][]bash.Stream{}
	var printed []bash.Stream
	for statement := range strings.FieldsFuncSeq(source[:min(len(source), maxInlineBytes)], func(r rune) bool { return r == '\n' || r == ';' }) {
		words := strings.FieldsFunc(statement, func(r rune) bool { return strings.ContainsRune(" \t,:()[]{}'\"=`", r) })
		if isMeasured(statement) || len(words) == 0 {
			continue
		}
		if at := slices.IndexFunc(words, printCalls.Has); at >= 0 && (at == 0 || len(words[at]) > len("echo")) {
			printed = append(printed, namedIn(c, words[at+1:], holds)...)
		} else if values := namedIn(c, words, holds); len(values) > 0 {
			for _, name := range assignedIn(statement, words) {
				holds[name] = []bash.Stream{bash.Concat(values...)}
			}
		}
	}
	return bash.Concat(printed...)
}

func inlineSource(c *engine.Call) string {
	switch script := strings.Join(c.All("-e --eval -r"), "\n"); {
	case c.Name == "node" && c.Has("-p --print"):
		return "print " + c.Value("-p --print")
	case c.Has("-c"):
		return c.Operand(0)
	case script == "" && (len(c.Operands) == 0 || c.Operand(0) == "-"):
		return c.Stdin.Read()
	default:
		return script
	}
}

func isMeasured(statement string) bool {
	isLoop := strings.Contains(statement, "for ")
	return !isLoop && strings.Contains(statement, " in os.environ") ||
		slices.ContainsFunc(strings.Split(measures, "|"), func(measure string) bool { return strings.Contains(statement, measure) })
}

// assignedIn gives the variables that get a value in `x = ...`, `with ... as x` and `for k, v in ...`. Of a pair, the key gets none.
func assignedIn(statement string, words []string) []string {
	if at := slices.Index(words, "in"); words[0] == "for" && at > 1 {
		return words[at-1 : at]
	}
	if at := slices.Index(words, "as"); at > 0 {
		return words[at+1:]
	}
	if lexicon.In("const let var", words[0]) {
		words = words[1:]
	}
	if strings.Contains(statement, "=") {
		return words[:min(len(words), 1)]
	}
	return nil
}

func namedIn(c *engine.Call, words []string, holds map[string][]bash.Stream) (named []bash.Stream) {
	for i, word := range words {
		next := ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		own, _, _ := strings.Cut(word, ".")
		name, isMember := strings.CutPrefix(word, "process.env.")
		switch {
		case isMember:
			named = append(named, bash.Text(variable(c, name)+"\n"))
		case environment.Has(word) && next != "" && next == strings.ToUpper(next):
			named = append(named, bash.Text(variable(c, next)+"\n"))
		case environment.Has(word):
			named = append(named, engine.SecretVariables(c))
		case next != "" && (fileReaders.Has(word) || strings.HasSuffix(word, "readFileSync")):
			named = append(named, c.Input(next))
		case strings.HasPrefix(word, "sys.stdin"), word == "STDIN.read":
			if reveal.SelectsSecrets(strings.Join(words[i+1:], ".")) {
				named = append(named, c.Stdin)
			}
		case !reveal.IsSetting(next):
			named = append(named, holds[own]...)
		}
	}
	return named
}
