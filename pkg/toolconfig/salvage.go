package toolconfig

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxDroppedLines bounds how often SalvageTOML parses a text.
const maxDroppedLines = 24

// SalvageTOML decodes TOML, leaving out the lines that keep it from parsing, such as the marks of a merge conflict.
// It gives nil where that does not help.
func SalvageTOML(text string) map[string]any {
	if len(text) > maxTOMLSize || nestsTooDeep(text) {
		return nil
	}
	lines := strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n")
	for range maxDroppedLines {
		var table map[string]any
		fault, located := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(strings.Join(lines, "\n")), &table))
		if !located {
			return table
		}
		row, _ := fault.Position()
		if row < 1 || row > len(lines) {
			return nil
		}
		lines = slices.Delete(lines, row-1, row)
	}
	return nil
}
