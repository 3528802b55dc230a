package secrets

import "strings"

func isSecretManifest(text string) bool {
	return strings.Contains(text, "kind: Secret") || strings.Contains(text, `"Secret"`) || strings.Contains(text, `'Secret'`)
}

// inManifest finds the values that YAML marks by indentation: those under a Secret's data, and a secret's block of text.
func (s *search) inManifest(p passage) {
	if !strings.Contains(p.text, "\n") || !strings.Contains(p.text, ":") {
		return
	}
	for _, document := range splitDocuments(p.split("\r\n")) {
		isSecret := false
		for _, line := range document {
			isSecret = isSecret || isSecretManifest(line.text)
		}
		section, block := -1, -1 // the indentation of the lines that opened them
		for _, line := range document {
			content := line.trim(" \t")
			indent := len(line.text) - len(strings.TrimLeft(line.text, " \t"))
			if block >= 0 && indent > block {
				s.note(beforeOperators(content), secretLiteral, byHint)
				continue
			}
			if block = -1; indent <= section {
				section = -1
			}
			key, value, isField := content.cut(":")
			switch value = value.trim(` "'`); {
			case !isField || strings.Contains(strings.TrimPrefix(key.text, "- "), " "):
			case strings.HasPrefix(value.text, "|") || strings.HasPrefix(value.text, ">"):
				if section >= 0 || secrecyOf(key.text) >= keyName {
					block = indent
				}
			case section >= 0:
				s.note(beforeOperators(value), secretLiteral, byHint)
			case value.text == "" && (key.text == "stringData" || key.text == "data" && isSecret):
				section = indent
			}
		}
	}
}

func splitDocuments(lines []passage) (documents [][]passage) {
	start := 0
	for i, line := range lines {
		if strings.HasPrefix(line.text, "---") && !strings.HasPrefix(line.text, "----") {
			documents, start = append(documents, lines[start:i]), i+1
		}
	}
	return append(documents, lines[start:])
}
