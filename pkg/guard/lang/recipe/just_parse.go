package recipe

import (
	"cmp"
	"runtime"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/toolconfig"
)

// justToken is a name, a symbol or, if quote is set, a string or a command in backticks.
type justToken struct {
	text  string
	quote byte
}

type justTokens []justToken

func (t justTokens) text(i int) string {
	if i >= len(t) {
		return ""
	}
	return t[i].text
}

func (t justTokens) is(i int, text string) bool {
	return i < len(t) && t[i].quote == 0 && t[i].text == text
}

// valueEnd gives the index after the string, name, call or group at i.
func (t justTokens) valueEnd(i int, calls bool) int {
	if calls && !t.is(i, "(") && t.is(i+1, "(") {
		i++
	}
	for depth := 0; i < len(t); i++ {
		if t.is(i, "(") {
			depth++
		} else if t.is(i, ")") {
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return min(i+1, len(t))
}

// scanJustLine scans to the end of a line that is outside brackets and strings.
func scanJustLine(text string) (tokens justTokens, rest string) {
	for depth := 0; text != ""; {
		n := 1
		switch c := text[0]; {
		case c == '\n' && depth <= 0:
			return tokens, text[1:]
		case strings.HasPrefix(text, "\\\n"):
			n = 2
		case c <= ' ':
		case c == '#':
			line, _, _ := strings.Cut(text, "\n")
			n = len(line)
		case c == '"' || c == '\'' || c == '`':
			var content string
			content, n = justString(text)
			tokens = append(tokens, justToken{content, c})
		default:
			n = justNameLength(text)
			if n == 0 {
				n = 1
				if len(text) > 1 && lexicon.Set(":= == != =~ && ||").Has(text[:2]) {
					n = 2
				}
				depth += strings.Count("([{", text[:1]) - strings.Count(")]}", text[:1])
			}
			tokens = append(tokens, justToken{text: text[:n]})
		}
		text = text[n:]
	}
	return tokens, ""
}

func justNameLength(text string) int {
	n := 0
	for ; n < len(text); n++ {
		if n > 0 && strings.HasPrefix(text[n:], "::") {
			n++
		} else if c := text[n]; c != '_' && c != '-' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return n
}

// justString gives the content of the string that text starts with, and the length of it all.
func justString(text string) (content string, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	var out strings.Builder
	i := len(quote)
	for ; i < len(text) && !strings.HasPrefix(text[i:], quote); i++ {
		c := text[i]
		if c == '\\' && quote[0] == '"' && i+1 < len(text) {
			i++
			c = text[i]
			if c == 'n' {
				c = '\n'
			}
		}
		out.WriteByte(c)
	}
	return out.String(), min(i+len(quote), len(text))
}

func (j *justfile) parse(path, text string) {
	if j.done[path] || !j.spend(len(text)) || !j.enter() {
		return
	}
	defer j.leave()
	j.done[path] = true
	attributes := map[string]string{}
	for text != "" {
		var line justTokens
		line, text = scanJustLine(text)
		switch {
		case len(line) == 0:
			continue
		case line.is(0, "["):
			readJustAttributes(line, attributes)
			continue
		case !j.declaration(path, line):
			recipe := parseJustHeader(line)
			recipe.attributes = attributes
			recipe.body, text = cutJustBody(text)
			j.define(recipe, path)
		}
		attributes = map[string]string{}
	}
}

// readJustAttributes gives each attribute its strings as value, or "true".
func readJustAttributes(line justTokens, attributes map[string]string) {
	name := ""
	for _, token := range line {
		if token.quote != 0 {
			attributes[name] = strings.TrimPrefix(attributes[name][:min(len(attributes[name]), stepCost)]+" "+token.text, "true ")
		} else if justNameLength(token.text) > 0 {
			name = token.text
			attributes[name] = "true"
		}
	}
}

// declaration takes any line that does not open a recipe.
func (j *justfile) declaration(path string, line justTokens) bool {
	last := line[len(line)-1]
	switch {
	case line.is(1, ":="):
		j.assignments[line[0].text] = line[2:]
	case line.is(0, "export") && line.is(2, ":="):
		j.assignments[line[1].text], j.exported = line[3:], append(j.exported, line[1].text)
	case line.is(0, "alias") && line.is(2, ":="):
		j.aliases[line[1].text] = line.text(3)
	case line.is(0, "set") && (len(line) == 2 && !line.is(1, ":") || line.is(2, ":=")):
		j.settings[line[1].text] = cmp.Or(line.text(3), "true")
	case line.is(0, "import") && last.quote != 0:
		if imported, text, found := toolconfig.FindIn(j.fs, hostpath.Dir(path), last.text); found {
			j.parse(imported, text)
		}
	case line.is(0, "mod") && last.quote != 0:
		j.modules[line[len(line)-2].text] = last.text
	case line.is(0, "mod") && (len(line) == 2 && !line.is(1, ":") || line.is(1, "?")):
		j.modules[last.text] = ""
	default:
		return false
	}
	return true
}

func (j *justfile) define(recipe *justRecipe, path string) {
	has := func(attribute string) bool { return recipe.attributes[attribute] != "" }
	here := has(strings.Replace(runtime.GOOS, "darwin", "macos", 1)) || has("unix") && runtime.GOOS != "windows"
	if !here && (has("linux") || has("macos") || has("unix") || has("windows")) {
		return
	}
	j.recipes[recipe.name] = recipe
	if j.first == "" && path == j.path || has("default") {
		j.first = recipe.name
	}
}

func parseJustHeader(line justTokens) *justRecipe {
	if line.is(0, "@") {
		line = line[1:]
	}
	recipe := &justRecipe{name: line.text(0)}
	var parameter justParameter
	i := 1
	for i < len(line) && !line.is(i, ":") {
		token := line[i].text
		i++
		if token == "+" || token == "*" || token == "$" {
			parameter.variadic, parameter.exported = parameter.variadic || token != "$", parameter.exported || token == "$"
			continue
		}
		parameter.name = token
		if line.is(i, "=") {
			end := line.valueEnd(i+1, true)
			parameter.fallback, i = line[i+1:end], end
		}
		recipe.parameters, parameter = append(recipe.parameters, parameter), justParameter{}
	}
	dependencies := &recipe.before
	for i++; i < len(line); {
		end := line.valueEnd(i, false)
		switch {
		case line.is(i, "&&"):
			dependencies = &recipe.after
		case end-i > 2:
			*dependencies = append(*dependencies, line[i+1:end-1])
		default:
			*dependencies = append(*dependencies, line[i:end])
		}
		i = end
	}
	return recipe
}

// cutJustBody takes the indented lines that text starts with, less the indentation of the first.
func cutJustBody(text string) (body []string, rest string) {
	indent := ""
	for text != "" && text[0] <= ' ' {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if len(body) == 0 {
			if strings.TrimSpace(line) == "" {
				continue
			}
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		body = append(body, strings.TrimPrefix(line, indent))
	}
	return body, text
}
