package imports

import (
	"slices"
	"strings"
)

// maxSpelled bounds the commands and the addresses that are taken from one file.
const maxSpelled = 16

// Commands gives the words of the programs that Go or Rust code starts, where each word is a plain string.
func (m Module) Commands() [][]string {
	var commands [][]string
	for _, start := range [...]struct{ mark, ends string }{{"exec.Command(", ")"}, {"Command::new(", ";"}} {
		for at := range occurrences(m.Text, start.mark) {
			var words []string
			between := ""
			for i, part := range strings.Split(m.Text[at+len(start.mark):min(len(m.Text), at+maxImportList)], `"`) {
				if i%2 == 1 {
					words = append(words, part)
					continue
				}
				part, _, isLast := strings.Cut(part, start.ends)
				if isLast && start.ends == ";" {
					part, _, _ = strings.Cut(part, ")")
				}
				if between += part; isLast {
					break
				}
			}
			between = strings.NewReplacer(".args", "", ".arg", "").Replace(between)
			if strings.Trim(between, "()[],& \t\r\n") == "" && len(words) > 0 && len(commands) < maxSpelled {
				commands = append(commands, words)
			}
		}
	}
	return commands
}

// Addresses gives the strings in the file that start as a URL does.
func (m Module) Addresses() []string {
	var addresses []string
	for line := range strings.Lines(m.Text) {
		if !strings.Contains(line, "://") || isComment(strings.TrimSpace(line)) {
			continue
		}
		for i, text := range strings.Split(line, `"`) {
			if i%2 == 1 && strings.Contains(text, "://") && !slices.Contains(addresses, text) && len(addresses) < maxSpelled {
				addresses = append(addresses, text)
			}
		}
	}
	return addresses
}
