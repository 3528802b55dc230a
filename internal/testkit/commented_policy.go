package testkit

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// CommentedPolicy draws a policy.toml in one of the layouts that people write, with comments wherever TOML allows one.
// Its rules are rule0, rule1 and so on, for the program shopctl.
func CommentedPolicy(t *rapid.T) (text string, comments []string) {
	oneOf := func(layouts ...string) string { return rapid.SampledFrom(layouts).Draw(t, "layout") }
	// Until the end, ¶ marks a line's end that may get a comment.
	list := func(a, b string) string {
		return fmt.Sprintf(oneOf(`[%q, %q]`, "[¶  %q,¶  %q,¶]", "[¶¶  '%s',¶  '%s'¶]", "[ %q¶, %q¶]", "[%q,¶%q]"), a, b)
	}
	var top, tables string
	disabled := "disable_rules = " + list("kubectl", "helm")
	switch oneOf("table", "dotted", "inline") {
	case "table":
		tables = "[guard]¶mode = 'block'¶¶" + disabled + "¶"
	case "dotted":
		top = "guard.mode = 'block'¶guard." + disabled + "¶"
	default:
		top = "guard = { mode = 'block', " + disabled + " }¶"
	}
	var bracketed string
	inBrackets := rapid.Bool().Draw(t, "rules in brackets")
	for i := range rapid.IntRange(0, 3).Draw(t, "rules") {
		keys := []string{fmt.Sprintf("id = 'rule%d'", i), "program = 'shopctl'", "matches = " + list("shopctl a", "shopctl b"), "effect = 'write'"}
		if inBrackets {
			bracketed += "  { " + strings.Join(keys, ", ") + " },¶"
		} else {
			tables += "¶[[rule]]¶" + strings.Join(keys, "¶") + "¶"
		}
	}
	if inBrackets {
		top += "rule = [¶" + bracketed + "]¶"
	}
	tables += oneOf("", "¶[[secrets.detector]]¶id = 'billing'¶pattern = 'bk-[0-9]{8}'¶", "[secrets]¶excuse = '^sample$'¶")
	for line := range strings.SplitSeq("¶"+top+tables, "¶") {
		if rapid.Bool().Draw(t, "commented") {
			comments = append(comments, fmt.Sprintf(`# note %d, with "a ] and a }`, len(comments)))
			line = strings.TrimPrefix(line+" "+comments[len(comments)-1], " ")
		}
		text += line + "\n"
	}
	return text, comments
}
