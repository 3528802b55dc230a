// Package docs_test holds the manual to its word: its commands run, and its links lead somewhere.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

var fenced = regexp.MustCompile("(?ms)^ *````.*?^ *````$|^ *```(\\w*)\n(.*?)^ *```$")

// block is a piece of code on a page.
type block struct{ language, text string }

// read gives the text of a file, named from the repository's top.
func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testkit.Root(t), name))
	testkit.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func blocksOf(markdown string) (blocks []block) {
	for _, match := range fenced.FindAllStringSubmatch(markdown, -1) {
		blocks = append(blocks, block{match[1], match[2]})
	}
	return blocks
}

func withoutBlocks(markdown string) string { return fenced.ReplaceAllString(markdown, "") }
