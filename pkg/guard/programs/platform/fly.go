package platform

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var flyRows = []engine.Program{
	{
		Names:      "fly flyctl",
		Capability: policy.CapDeploy,
		Model:      fly,
		Console:    "postgres|pg|mpg connect",
		Grammar:    flags.Grammar{Switches: "--remote-only --local-only --now --build-only", Valued: "-a --app -c --config -C --command -r --region -i --image --dockerfile --strategy --vm-size --build-arg -e --env -o --org -t --access-token"},
		Target:     []engine.Source{{Find: flyApp}},
		Verbs: engine.Verbs{
			Offline: "., auth|version|help|docs|platform|doctor|agent|settings|jobs|incidents, orgs list|show, tokens debug|attenuate, " +
				"mcp add|remove|server|wrap, config validate, apps list, deploy --build-only",
			Read: engine.UsualReads + ", " + "releases|monitor|proxy|open|dashboard|checks|dig|ping, ** dashboard|proxy|api-proxy|find|plans|regions|export|wait|place, " +
				"apps errors|open|releases, certs check|setup, ips private, config save|env, sftp get, ssh sftp get|find, ssh log, scale show",
			Write:   "launch|scale, machine|machines|m kill|run|clone, volumes|vol extend|fork, ips allocate*",
			Unknown: "console, ssh *, postgres|pg|mpg|redis connect",
			Destroy: "ips release",
		},
		Examples: `
		read fly secrets list -a shop-edge
		read echo 'SELECT 1' | fly pg connect -a shop-edge
		unknown fly pg connect -a shop-edge
		read fly machine exec 148e 'df -h' -a shop-edge
		destroy fly ssh console -a shop-edge -C 'rm -rf /data'`,
	},
}

func flyApp(c *engine.Call) []engine.Target {
	app := engine.First(c.Flag("-a --app"), c.Variable("FLY_APP"))
	if lexicon.In("apps app", c.Operand(0)) && c.Operand(2) != "" || c.Operand(0) == "destroy" {
		app = c.Given(c.Operand(len(c.Operands) - 1))
	}
	if lexicon.In("deploy launch", c.Operand(0)) && c.Operand(1) != "" { // its working folder
		c.Dir = c.Path(c.Operand(1))
	}
	if file := c.Value("-c --config"); app.Text == "" && file != "" {
		if c.IsFolder(file) {
			file += "/fly.toml"
		}
		app = engine.FromFile(file, toolconfig.ReadDocument(c, c.Path(file)).Get("app").Text())
	} else if app.Text == "" {
		app = c.InFile("fly.toml", "app")
	}
	return append(c.Cloud("fly", app), lookup.Resources(c, "fly", c.From(2))...)
}

func fly(c *engine.Call) {
	switch script := c.Value("-C --command"); {
	case script != "" && lexicon.In("ssh console", c.Operand(0)):
		c.SetAction(c.Operands...)
		c.Remote(c.Targets()).Shell(script)
	case lexicon.In("machine machines m", c.Operand(0)) && c.Operand(1) == "exec" && len(c.Operands) > 2:
		c.SetAction(c.Operands[:2]...)
		c.Remote(c.Targets()).Shell(c.Operand(len(c.Operands) - 1))
	default:
		c.ByTable()
		if local, _, _ := strings.Cut(c.Operand(1), ":"); c.Operand(0) == "proxy" {
			c.Tunnel(parse.Number(local), c.Targets())
		}
	}
}
