package shellword

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAShellReadsBackWhatWasQuoted(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("ab= \t\r\n\"'`\\$&|;<>()*?[]{},#~!é")), 0, 8, -1)
	var words []string
	var script strings.Builder
	for seed := range 300 {
		text := word.Example(seed)
		words = append(words, text, text)
		script.WriteString(`printf '%s\0' ` + Quote(text) + ` "` + InDoubleQuotes(text) + "\"\n")
	}
	got, err := exec.Command("sh", "-c", script.String()).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
