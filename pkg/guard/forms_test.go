package guard_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// forms gives model-labelled calls that are easy to misread: a flag that a row does not list, a noun that holds a verb,
// a tool that runs another, a selection that should or should not outlast its command.
func forms(t testing.TB) (cases []testkit.Case) {
	lines, err := os.ReadFile("testdata/forms.jsonl")
	testkit.Must(t, err)
	for line := range strings.Lines(string(lines)) {
		c := testkit.Case{ID: line}
		testkit.Must(t, json.Unmarshal([]byte(line), &c))
		cases = append(cases, c)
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
