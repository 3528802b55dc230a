package toolconfig

import "strings"

const (
	// maxInterpolated bounds the bytes that one file's references may expand to; later ones expand to nothing.
	maxInterpolated = 4 << 20
	// maxFallbackDepth bounds the nesting of ${A:-${B:-...}}.
	maxFallbackDepth = 16
)

// Variable is an environment variable.
type Variable struct{ Name, Value string }

// ParseDotenv gives the variables of a .env file in file order. A reference takes its value from getenv, which may be nil,
// and then from an earlier line, as the loaders do that never override the environment.
//
// joho/godotenv is not used: it gives no order, knows no ${VAR:-x}, and drops the whole file for one odd line.
func ParseDotenv(text string, getenv Getenv) []Variable {
	var variables []Variable
	earlier := map[string]string{}
	expander := interpolator{budget: maxInterpolated, getenv: func(name string) string {
		if getenv != nil && getenv(name) != "" {
			return getenv(name)
		}
		return earlier[name]
	}}
	// The loaders of Node and Python take a lone CR for the end of a line too.
	for text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"); text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		if name, start := dotenvName(line); name != "" {
			var value string
			var quote byte
			value, quote, rest = dotenvValue(text[start:])
			if quote != '\'' {
				value = expander.expand(value, quote == '"', 0)
			}
			earlier[name] = value
			variables = append(variables, Variable{name, value})
		}
		text = rest
	}
	return variables
}

// dotenvName gives the name that a line assigns, if any, and where its value starts.
func dotenvName(line string) (name string, start int) {
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return "", 0
	}
	words := strings.Fields(line[:at])
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if len(words) != 1 {
		return "", 0
	}
	name = unquote(words[0])
	if nameLength(name) == 0 {
		return "", 0
	}
	return name, at + 1
}

// dotenvValue reads the value that text starts with. A quote that is not properly closed reaches only to the end of its line.
func dotenvValue(text string) (value string, quote byte, rest string) {
	trimmed := strings.TrimLeft(text, " \t")
	if trimmed != "" && strings.ContainsRune("\"'`", rune(trimmed[0])) {
		quote = trimmed[0]
		for i := 1; i < len(trimmed); i++ {
			if trimmed[i] == '\\' && quote == '"' {
				i++
			} else if trimmed[i] == quote {
				tail, rest, _ := strings.Cut(trimmed[i+1:], "\n")
				tail = strings.Trim(tail, " \t\r;")
				if tail == "" || tail[0] == '#' {
					return trimmed[1:i], quote, rest
				}
				break
			}
		}
		text = trimmed
	}
	value, rest, _ = strings.Cut(text, "\n")
	value, _, _ = strings.Cut(value, " #")
	value, _, _ = strings.Cut(value, "\t#")
	if quote != 0 {
		value = strings.ReplaceAll(value, string(rune(quote)), "")
	}
	return strings.TrimSpace(value), 0, rest
}

// Interpolate expands $VAR, ${VAR}, ${VAR:-x} and ${VAR:+x}, as dotenv and compose files use them.
func Interpolate(text string, getenv Getenv) string {
	expander := interpolator{getenv: getenv, budget: maxInterpolated}
	return expander.expand(text, false, 0)
}

type interpolator struct {
	getenv Getenv
	budget int
}

func (p *interpolator) expand(text string, escapes bool, depth int) string {
	if !strings.ContainsAny(text, `$\`) || depth > maxFallbackDepth {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		rest := text[i+1:]
		switch {
		case text[i] == '\\' && rest != "" && (rest[0] == '$' || escapes && strings.ContainsRune(`"\nrt`, rune(rest[0]))):
			out.WriteByte(unescape(rest[0]))
			i++
		case text[i] == '$' && strings.HasPrefix(rest, "{"):
			end := closingBrace(rest)
			out.WriteString(p.reference(rest[1:end], depth))
			i += end + 1
		case text[i] == '$' && nameLength(rest) > 0:
			out.WriteString(p.reference(rest[:nameLength(rest)], depth))
			i += nameLength(rest)
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

func (p *interpolator) reference(inside string, depth int) string {
	name := inside[:nameLength(inside)]
	value, operator := p.getenv(name), strings.TrimPrefix(inside[len(name):], ":")
	if strings.HasPrefix(operator, "+") && value != "" ||
		operator != "" && strings.ContainsRune("-=", rune(operator[0])) && value == "" {
		return p.expand(operator[1:], false, depth+1)
	}
	if len(value) > p.budget {
		return ""
	}
	p.budget -= len(value)
	return value
}

// closingBrace gives the index of the brace that closes the one text starts with, or else the length of text.
func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

// nameLength gives the length of the variable name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}
