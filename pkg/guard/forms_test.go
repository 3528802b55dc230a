package guard_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// These model-labelled calls take forms that are easy to misread: a flag that a row does not list, a noun that holds a verb,
// a tool that runs another, a selection that should or should not outlast its command.
func TestFormsThatAreEasyToMisread(t *testing.T) {
	lines, err := os.ReadFile("testdata/forms.jsonl")
	testkit.Must(t, err)
	w := newWorld(t)
	for line := range strings.Lines(string(lines)) {
		var c testkit.Case
		testkit.Must(t, json.Unmarshal([]byte(line), &c))
		if got := w.judge(c); !sameAnswer(label(got), c.Label) {
			t.Errorf("%s\tgot %s: %+v", line, label(got), got.Findings)
		}
	}
}
