package guard_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// forms gives model-labelled calls that are easy to misread: a flag that a row does not list, a noun that holds a verb,
// a tool that runs another, a selection that should or should not outlast its command.
func forms(t testing.TB) (cases []testkit.Case) {
	files, err := filepath.Glob("testdata/*.jsonl")
	testkit.Must(t, err)
	for _, file := range files {
		lines, err := os.ReadFile(file)
		testkit.Must(t, err)
		for line := range strings.Lines(string(lines)) {
			c := testkit.Case{ID: line}
			testkit.Must(t, json.Unmarshal([]byte(line), &c))
			cases = append(cases, c)
		}
	}
	return cases
}

func TestFormsThatAreEasyToMisread(t *testing.T) {
	w := newWorld(t)
	for _, c := range forms(t) {
		if got := w.judge(c); !sameAnswer(label(got), c.Label) {
			t.Errorf("%s\tgot %s: %+v", c.ID, label(got), got.Findings)
		}
	}
}
