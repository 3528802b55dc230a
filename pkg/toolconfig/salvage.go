package toolconfig

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The bounds on how often, and how much in all, one version of a text is parsed.
const (
	maxDroppedLines  = 24
	maxSalvagedBytes = 4 << 20
)

// SalvageTOML decodes what it can of TOML that may be broken. It gives each side of a merge conflict a table of its own,
// and leaves out the lines that keep a side from parsing.
func SalvageTOML(text string) []map[string]any {
	var tables []map[string]any
	for _, lines := range sidesOf(strings.ReplaceAll(text, "\r", "\n")) {
		if table := withoutBrokenLines(lines); table != nil {
			tables = append(tables, table)
		}
	}
	return tables
}

// sidesOf gives the lines of a text or, where git has marked a conflict in it, those of both versions.
func sidesOf(text string) [][]string {
	var ours, theirs []string
	isOurs, isTheirs := true, true
	for line := range strings.Lines(text) {
		switch line[:min(len(line), len("======="))] {
		case "<<<<<<<":
			isOurs, isTheirs = true, false
		case "|||||||":
			isOurs, isTheirs = false, false
		case "=======":
			isOurs, isTheirs = isOurs && isTheirs, true
		case ">>>>>>>":
			isOurs, isTheirs = true, true
		default:
			if isOurs {
				ours = append(ours, line)
			}
			if isTheirs {
				theirs = append(theirs, line)
			}
		}
	}
	return slices.CompactFunc([][]string{ours, theirs}, slices.Equal)
}

func withoutBrokenLines(lines []string) map[string]any {
	parsed := 0
	for range maxDroppedLines {
		text := strings.Join(lines, "")
		if parsed += len(text); parsed > maxSalvagedBytes || nestsTooDeep(text) {
			return nil
		}
		var table map[string]any
		fault, located := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), &table))
		if !located {
			return table
		}
		row, _ := fault.Position()
		if row < 1 || len(lines) == 0 {
			return nil
		}
		row = min(row, len(lines))
		lines = slices.Delete(lines, row-1, row)
	}
	return nil
}
