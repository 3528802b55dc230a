package programs

import (
	"encoding/base64"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/powershell"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/textfile"
)

var powerShellRows = []engine.Program{
	{
		Names:   "pwsh powershell",
		Grammar: flags.Grammar{Words: true, StopAt: 1},
		Model:   pwsh,
		Examples: `
		destroy pwsh -NoProfile -c '$ctx = "acme-prod"; kubectl --context $ctx delete ns shop'
		read powershell.exe -ExecutionPolicy Bypass -Command Invoke-RestMethod https://api.acme.example/health
		elsewhere pwsh -c 'Write-Host "kubectl --context acme-prod delete ns shop"'`,
	},
}

// FollowPowerShell follows a script that is handed to PowerShell.
func FollowPowerShell(c *engine.Call, script string) {
	c.Offline()
	c.TakesText() // the script has had them
	c.Out = powershell.Run(c.Process(), script)
}

// pwsh reads its own options, which may be cut short and have any letter case, up to the one that says what to run.
func pwsh(c *engine.Call) {
	for args := c.Argv[1:]; len(args) > 0; args = args[1:] {
		option, isOption := strings.CutPrefix(strings.ToLower(args[0]), "-")
		abbreviates := func(name string) bool { return isOption && option != "" && strings.HasPrefix(name, option) }
		switch rest := args[1:]; {
		case !isOption && (c.Name == "pwsh" || strings.HasSuffix(option, ".ps1")):
			powerShellFile(c, args)
		case !isOption:
			FollowPowerShell(c, strings.Join(args, " "))
		case len(rest) == 0 || rest[0] == "-":
			continue
		case abbreviates("command"):
			FollowPowerShell(c, strings.Join(rest, " "))
		case abbreviates("file"):
			powerShellFile(c, rest)
		case abbreviates("encodedcommand") || option == "ec":
			encoded, _ := base64.StdEncoding.DecodeString(rest[0]) // PowerShell runs nothing of a malformed one
			FollowPowerShell(c, textfile.Decode(append([]byte("\xff\xfe"), encoded...)))
		case abbreviates("executionpolicy") || abbreviates("windowstyle") || lexicon.In("ep inputformat outputformat settingsfile", option):
			args = rest
			continue
		case abbreviates("workingdirectory") || option == "wd":
			c.Dir, args = c.Path(rest[0]), rest
			continue
		default:
			continue
		}
		return
	}
	if c.Stdin != nil {
		FollowPowerShell(c, c.Stdin.Read())
	}
}

func powerShellFile(c *engine.Call, argv []string) {
	file := c.Path(strings.ReplaceAll(argv[0], `\`, "/"))
	text, readable := c.ScriptText(file)
	if !readable {
		c.Reach(policy.Unknown, engine.NamedInCall(c))
		return
	}
	c.Offline()
	c.TakesText()
	engine.NoteScript(c, text)
	c.Out = powershell.RunFile(c.Process(), file, text, argv[1:])
}
