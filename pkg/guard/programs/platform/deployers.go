package platform

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var deployerRows = []engine.Program{
	{
		Names:      "kamal",
		Capability: policy.CapDeploy,
		Model:      kamal,
		Grammar:    flags.Grammar{Valued: "-d --destination -c --config-file -h --hosts -r --roles", Switches: "--reuse --interactive --primary --skip-push", Letters: "ipPqvy"},
		Target:     []engine.Source{{Find: kamalTarget}},
		Verbs: engine.Verbs{
			Offline: "., init|config|version|help|docs|secrets|build|registry",
			Read:    engine.UsualReads + ", " + "audit|details, lock status, app containers|images|details|version, * logs|details",
			Write:   "setup, lock acquire|release, * boot|maintenance|live",
			Unknown: "console|shell|dbc",
		},
		Examples: `
		destroy kamal app exec -d production 'bin/rails db:drop'
		read kamal lock status -d production
		write kamal deploy -d production`,
	},
	{
		Names:      "trigger.dev",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "-c --config -p --project-ref --env-file --profile -b --branch"},
		Target:     []engine.Source{{Flag: "-e --env", Default: "prod", As: policy.NameStage}},
		Verbs:      engine.Verbs{Offline: "., dev|init|login|logout|whoami|update|switch|list-profiles|analyze|mcp", Write: "deploy|promote"},
		Examples: `
		write npx trigger.dev@latest deploy
		elsewhere npx trigger.dev@latest deploy --env staging`,
	},
	{
		Names:      "cap mina dep",
		Capability: policy.CapDeploy,
		DryRun:     "-n --dry-run",
		Model:      capistrano,
		Verbs:      engine.Verbs{Offline: "., install, -T|--tasks", Read: "doctor*|deploy:check|deploy:pending", Write: "deploy*"},
		Examples:   `write cap production deploy:rollback`,
	},
}

func kamalTarget(c *engine.Call) []engine.Target {
	destination, file := c.Flag("-d --destination"), cmp.Or(c.Value("-c --config-file"), "config/deploy.yml")
	if destination.Text != "" {
		file = strings.TrimSuffix(file, ".yml") + "." + destination.Text + ".yml"
	}
	targets, servers := c.Stage(destination), toolconfig.ReadDocument(c, c.Path(file)).Get("servers")
	hosts := servers.Texts()
	for _, role := range servers.Entries() {
		hosts = slices.Concat(hosts, role.Texts(), role.Get("hosts").Texts())
	}
	for _, host := range hosts {
		targets = append(targets, engine.SSHHost(c, engine.FromFile(file, host), "")...)
	}
	return targets
}

func kamal(c *engine.Call) {
	config := toolconfig.ReadDocument(c, c.Path(cmp.Or(c.Value("-c --config-file"), "config/deploy.yml")))
	if alias := config.Get("aliases", c.Operand(0)).Text(); alias != "" {
		at := slices.Index(c.Argv, c.Operand(0))
		c.Args = c.Parse(c.Program.Grammar, slices.Concat(c.Argv[1:at], parse.Words(alias), c.Argv[at+1:]))
	}
	if at := slices.Index(c.Operands, "exec"); at > 0 {
		c.SetAction(c.Operands[:at+1]...)
		if c.Operand(0) == "accessory" {
			at++
		}
		c.Remote(c.Targets()).Shell(strings.Join(c.From(at+1), " "))
		return
	}
	c.ByTable()
}

// capistrano takes its stage from among its tasks.
func capistrano(c *engine.Call) {
	var targets []engine.Target
	tasks := slices.DeleteFunc(slices.Clone(c.Operands), func(operand string) bool {
		selected := c.Stage(c.Given(strings.TrimPrefix(operand, "to=")))
		targets = append(targets, selected...)
		return len(selected) > 0 || strings.Contains(operand, "=")
	})
	c.Offline()
	for _, task := range tasks {
		c.Args = c.WithOperands(task)
		c.Reach(c.Verb(), targets)
	}
}
