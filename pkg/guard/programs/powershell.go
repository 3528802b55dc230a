package programs

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// quietCmdlets only show or filter what is on this machine.
const quietCmdlets = `write-host write-output select-string get-content get-childitem get-item test-path select-object
	where-object format-table format-list out-string measure-object sort-object convertfrom-json`

// FollowPowerShell follows each simple command of a PowerShell script. Its variables and cmdlets are not modelled,
// so they count as unknown programs, whose arguments get the whole-token scan.
func FollowPowerShell(c *engine.Call, script string) {
	script = strings.NewReplacer("`\n", " ", "`\r\n", " ", `\`, "/", "$env:USERPROFILE", "~", "$HOME", "~").Replace(script)
	quote := rune(0)
	separates := func(r rune) bool {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		}
		return quote == 0 && strings.ContainsRune(";|&\n{}()", r)
	}
	for command := range strings.FieldsFuncSeq(script, separates) {
		words := parse.Words(command)
		switch {
		case len(words) == 0:
		case lexicon.In(quietCmdlets, strings.ToLower(words[0])) && !strings.Contains(command, ">"):
		case strings.HasPrefix(words[0], "$") || strings.Contains(words[0], "-") && words[0][0] < 'a' || strings.Contains(command, ">"):
			c.Action = engine.Keywords(c, "PowerShell")[0]
			engine.TamperIfMentioned(c, command)
			c.Reach(policy.Unknown, engine.NamedIn(c, engine.Found{Text: command}))
			fallthrough
		default:
			c.Start(words...)
		}
	}
}
