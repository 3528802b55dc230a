package docs_test

import (
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

var (
	// mention takes a command up to where it ends, or to where the command that `check` is given starts.
	mention     = regexp.MustCompile("(?m)(?:^ *|`|\\$ |&& |; |sudo )relaybay ([a-z].*?)(?:$|`|;| -- | #| [|>&])")
	flagName    = regexp.MustCompile(`(?: |^)(--[a-z-]+)`)
	commandName = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// commandsOf gives the relaybay commands that a page shows as code.
func commandsOf(markdown string) (commands []string) {
	code := inlineCode.FindAllString(withoutBlocks(markdown), -1)
	for _, block := range blocksOf(markdown) {
		if block.language == "sh" || block.language == "console" {
			code = append(code, block.text)
		}
	}
	for _, match := range mention.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
		commands = append(commands, match[1])
	}
	return commands
}

func TestEveryCommandAndFlagThatAPageNamesExists(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	helps := map[string]string{}
	helpOf := func(words []string) string {
		name := strings.Join(words, " ")
		if _, asked := helps[name]; !asked {
			helps[name] = s.Run("relaybay", append(strings.Fields(name), "--help")...).Stdout
		}
		return helps[name]
	}
	for _, page := range pages(t) {
		for _, command := range commandsOf(read(t, page)) {
			words := strings.Fields(command)
			depth := 1
			if strings.Contains(helpOf(words[:1]), "[command]") && len(words) > 1 && commandName.MatchString(words[1]) {
				depth = 2
			}
			help := helpOf(words[:depth])
			if !strings.Contains(help, "\n  relaybay "+strings.Join(words[:depth], " ")) {
				t.Errorf("%s: there is no command `relaybay %s`", page, command)
				continue
			}
			for _, flag := range flagName.FindAllStringSubmatch(command, -1) {
				// Help leaves out the flags that only a joined machine needs, but still takes them.
				if !strings.Contains(help, flag[1]+" ") && s.Run("relaybay", append(words[:depth:depth], "--help", flag[1])...).Status != 0 {
					t.Errorf("%s: `relaybay %s` has no flag %s", page, command, flag[1])
				}
			}
		}
	}
}
