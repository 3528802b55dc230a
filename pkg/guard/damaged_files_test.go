package guard_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard/lang/bash"
)

// damage cuts a text short, cuts a piece out of it, or puts a stray mark in it.
func damage(random *rand.Rand, text string) string {
	at := random.IntN(len(text) + 1)
	switch random.IntN(3) {
	case 0:
		return text[:at]
	case 1:
		return text[:at] + text[min(at+1+random.IntN(8), len(text)):]
	}
	const marks = "\"'`${}()[]<>@\\.:|\n"
	return text[:at] + string(marks[random.IntN(len(marks))]) + text[at:]
}

// A reader that panics loses the rest of the call, which shows where the command goes on to name live.
func TestHalfWrittenFilesAndScriptsCrashNoReader(t *testing.T) {
	const rounds, tail = 3, " # db.prod.acme.example"
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
	for _, family := range []string{"imports", "pipelines", "tasks", "powershell"} {
		for _, whole := range testkit.ReadCases(t, family+".jsonl") {
			for range rounds {
				c := whole
				c.Files = maps.Clone(c.Files)
				for _, name := range slices.Sorted(maps.Keys(c.Files)) {
					if random.IntN(2) == 0 {
						c.Files[name] = damage(random, c.Files[name])
					}
				}
				if c.Tool != "" {
					c.Tool, c.Command = "", "pwsh -c "+bash.Join([]string{damage(random, gjson.GetBytes(c.Input, "command").Str)})
				}
				c.Command += tail
				for _, finding := range w.judge(c).Findings {
					if strings.Contains(finding.Route.String(), bash.Crashed) {
						t.Errorf("%s crashes on %s with %q", c.ID, c.Command, c.Files)
					}
				}
			}
		}
	}
}
