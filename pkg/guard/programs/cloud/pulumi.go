package cloud

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var pulumiRows = []engine.Program{
	{
		Names:      "pulumi",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-s --stack -C --cwd -t --target -m"},
		Model:      pulumi,
		DryRun:     "--preview-only",
		Verbs: engine.Verbs{
			Offline: "., new|login|logout|whoami|version|about|plugin|install|config, stack ls|list|select|init",
			Read:    "preview|logs, state ., stack tag ls|list|get, stack ., stack output|export|history|graph",
			Write:   "up|update|refresh|import|cancel|watch",
			Destroy: "destroy|down|dn, stack rm|remove|delete|import, state delete|remove|rm",
		},
		Examples: `
		destroy pulumi stack select acme/shop/prod && pulumi destroy --yes
		elsewhere pulumi up -s staging`,
	},
}

func pulumi(c *engine.Call) {
	c.Dir = c.Path(c.Value("-C --cwd"))
	if c.Operand(0) == "env" && c.Operand(1) == "run" {
		lookup.WithVariablesOf(c, c.Stage(c.Given(path.Base(c.Operand(2))))).Start(c.From(3)...)
		return
	}
	effect, selection := c.Verb(), "pulumi stack in "+c.Dir
	named := ""
	if c.Operand(0) == "stack" && lexicon.In("select init rm remove delete", c.Operand(1)) {
		named = c.Operand(2)
		c.Select(selection, engine.Found{Text: named, After: ", the stack selected earlier in the command"})
	}
	c.Offline()
	if effect == policy.NoEffect {
		return
	}
	stack := engine.First(c.Given(named), c.Flag("-s --stack"), c.Variable("PULUMI_STACK"), c.Selected(selection), selectedStack(c))
	name := stack.With(stack.Text[strings.LastIndex(stack.Text, "/")+1:])
	targets := c.Stage(name)
	if len(targets) == 0 {
		configured := func(key string) engine.Found { return c.InFile("Pulumi."+name.Text+".yaml", "config."+key) }
		targets = slices.Concat(workingFolder(c), c.Cloud("pulumi", stack), c.Cloud("aws", configured("aws:profile")),
			c.Cloud("gcp", configured("gcp:project")), c.Resolve(policy.NameContext, "", configured("kubernetes:context")))
	}
	c.Reach(effect, append(targets, c.Cloud("aws", c.Variable("AWS_PROFILE"))...))
}

// selectedStack reads what `pulumi stack select` last stored for the project. The file's name ends in a hash of its path.
func selectedStack(c *engine.Call) engine.Found {
	home := cmp.Or(c.Env.Get("PULUMI_HOME"), c.Path("~/.pulumi"))
	project := c.InFile("Pulumi.yaml Pulumi.yml", "name").Text
	for _, file := range c.Glob(toolconfig.QuoteGlob(home+"/workspaces/"+project) + "-*-workspace.json") {
		return engine.Found{Text: toolconfig.ReadDocument(c, file).Get("stack").Text(), After: ", the selected stack"}
	}
	return engine.Found{}
}
