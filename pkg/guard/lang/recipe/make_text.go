package recipe

import "strings"

// logicalLines splits text at each line end that no backslash escapes.
func logicalLines(text string) []string {
	var lines []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		line = strings.TrimSuffix(line, "\n")
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 0 || end == len(text) {
			lines, start = append(lines, strings.TrimSuffix(text[start:end], "\n")), end
		}
	}
	return lines
}

// joinContinued makes one line of a logical line that is not a recipe.
func joinContinued(line string) string {
	parts := strings.Split(line, "\\\n")
	for i := 1; i < len(parts); i++ {
		parts[i-1], parts[i] = strings.TrimRight(parts[i-1], " \t"), strings.TrimLeft(parts[i], " \t")
	}
	return strings.TrimLeft(strings.Join(parts, " "), " \t")
}

func withoutComment(line string) string {
	if at := indexOutside(line, "#"); at >= 0 {
		line = line[:at]
	}
	return strings.ReplaceAll(line, `\#`, "#")
}

// indexOutside finds the first of chars that is neither escaped nor inside $(...) or ${...}.
func indexOutside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '$' && i+1 < len(text) && (text[i+1] == '(' || text[i+1] == '{') {
			i += 1 + closer(text[i+1:])
		} else if text[i] == '\\' {
			i++
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

func cutWord(text string) (word, rest string) {
	if at := strings.IndexAny(text, " \t\n"); at >= 0 {
		return text[:at], strings.TrimLeft(text[at:], " \t\n")
	}
	return text, ""
}

func joinContinuedKeepingIndent(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))] + joinContinued(line)
}

// closer gives the index of the bracket that closes the one text starts with, or else the length of text.
func closer(text string) int {
	opening, closing := text[0], byte(')')
	if opening == '{' {
		closing = '}'
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

// splitArguments splits text into at most n arguments, at the commas outside brackets.
func splitArguments(text string, n int) []string {
	var arguments []string
	start := 0
	for i := 0; i < len(text) && len(arguments) < n-1; i++ {
		switch text[i] {
		case '(', '{':
			i += closer(text[i:])
		case ',':
			arguments, start = append(arguments, text[start:i]), i+1
		}
	}
	return append(arguments, text[start:])
}
