package platform

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// deployerReads are the tasks of common recipes that only show or fetch. Any other pull or download may be one onto the server.
const deployerReads = "log|logs|logs:*|*:log|*:logs|*:status|db:pull|assets:pull|app:pull|*:local:sync"

var deployerRows = []engine.Program{
	{
		Names:      "kamal",
		Capability: policy.CapDeploy,
		Model:      kamal,
		Grammar:    flags.Grammar{Valued: "-d --destination -c --config-file -h --hosts -r --roles", Switches: "--reuse --interactive --primary --skip-push", Letters: "ipPqvy"},
		Target:     []engine.Source{{Find: kamalTarget}},
		Verbs: engine.Verbs{
			Offline: "., init|config|version|help|docs|secrets|build|registry",
			Read:    engine.UsualReads + ", " + "audit|details, lock status, app containers|stale_containers|images|details|version, * logs|details",
			Write:   "setup, app stale_containers -s|--stop, lock acquire|release, * boot|maintenance|live",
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
		Names:      "hugo",
		Capability: policy.CapDeploy,
		DryRun:     "--dryRun",
		Grammar:    flags.Grammar{Valued: "-b --baseURL -e --environment -d --destination -s --source --target"},
		Verbs:      engine.Verbs{Offline: "., *", Write: "deploy"},
		Examples: `
		write hugo deploy
		elsewhere hugo --minify --baseURL https://shop.acme.example`,
	},
	{
		Names:      "cap",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-f -z --hosts -r --roles"},
		DryRun:     "-n --dry-run",
		Model:      capistrano,
		Verbs: engine.Verbs{
			Offline: "., install|init, -T|--tasks",
			Read:    "doctor*|deploy:check:linked_files|deploy:pending|deploy:pending:diff|" + deployerReads,
			Write:   "deploy*", // deploy:check too, which makes the folders that it misses
		},
		Examples: `
		write cap production deploy:rollback
		write read stage; cap "$stage" deploy
		read cap production db:pull
		read cap production invoke COMMAND=uptime
		read cap -n production deploy
		write cap production deploy:check
		read cap production deploy:check:linked_files
		write cap production 'deploy:restart[role=web]'
		write cap -r web -z web1 production deploy
		unknown cap production git:pull
		write mkdir -p config/deploy && echo 'server "shop-prod"' > config/deploy/eu.rb && cap eu deploy
		elsewhere mkdir -p config/deploy && echo 'server "shop-staging"' > config/deploy/eu.rb && cap eu deploy`,
	},
	{
		Names:      "mina",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Letters: "vd", Valued: "-f"},
		DryRun:     "-s --simulate",
		Model:      capistrano,
		Verbs: engine.Verbs{
			Offline: "., init|ssh_keyscan_domain|git:ensure_pushed, -T|--tasks",
			Read:    "git:revision|" + deployerReads,
			Write:   "deploy*|setup|rollback",
			Destroy: "rails:db_schema_load|rails:db_rollback",
		},
		Examples: `
		read mina production deploy -s
		write mina production rollback
		write mina production setup
		read mina production git:revision
		read mina production 'run[ls -la]'
		destroy mina production 'run[LANG=C rm -rf shared]'
		destroy mina production 'rake[db:drop]'
		destroy mina production rails:db_schema_load
		elsewhere mina staging 'run[rm -rf shared]'
		write mina production 'run[ls]' deploy
		read mina production --simulate 'run[rm -rf shared]'`,
	},
	{
		Names:      "dep deployer deployer.phar",
		Capability: policy.CapDeploy,
		// Its -n only turns questions off.
		Grammar: flags.Grammar{Letters: "nvq", Valued: "-f --file -o --option --branch --tag --revision --hosts --roles -l --limit --start-from --log"},
		DryRun:  "--plan",
		Model:   capistrano,
		Verbs: engine.Verbs{
			Offline: "., init|list|help|tree|config|self-update, ensure", // the last is of Go's dep
			Read:    "deploy:is_locked|deploy:info|releases|" + deployerReads,
			Write:   "deploy*",
		},
		Examples: `
		write dep deploy production -n
		read dep deploy production --plan
		unknown dep contao:manager:download production
		destroy vendor/bin/dep run 'rm -rf storage' production
		write echo '<?php host("web")->setHostname("shop-prod");' > deploy.php && vendor/bin/dep rollback
		elsewhere echo '<?php host("a")->setHostname("shop-prod"); host("b")->setHostname("shop-staging");' > deploy.php && dep deploy b`,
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

// capistrano takes its stage from among its tasks, as Mina and Deployer do.
func capistrano(c *engine.Call) {
	var targets []engine.Target
	var selectors []string
	tasks := slices.DeleteFunc(slices.Clone(c.Operands), func(operand string) bool {
		selector := strings.TrimPrefix(strings.TrimPrefix(operand, "to="), "stage=")
		isStage := len(c.Map().Stage(selector)) > 0 || policy.LooksLive(selector) && !strings.ContainsAny(selector, ":=")
		if isStage || bash.HasHole(operand) && operand == c.Operand(0) && len(c.Operands) > 1 || c.Exists("config/deploy/"+selector+".rb") || strings.HasPrefix(c.Name, "dep") && operand != c.Operand(0) && operand != remoteCommand(c) {
			selectors, targets = append(selectors, selector), append(targets, c.Stage(c.Given(selector))...)
			return true
		}
		beforeArguments, _, _ := strings.Cut(operand, "[")
		return strings.Contains(beforeArguments, "=")
	})
	if len(targets) == 0 {
		targets = deployMachines(c, selectors)
	}
	c.Offline()
	if command := remoteCommand(c); command != "" {
		c.SetAction(tasks...)
		c.Remote(targets).Shell(command)
		return
	}
	for _, task := range tasks {
		name, argument, _ := strings.Cut(strings.TrimSuffix(task, "]"), "[")
		c.Args = c.WithOperands(name)
		if c.Name != "mina" || !lexicon.In("run rails rake", name) || c.Has(c.Program.DryRun) {
			c.Reach(c.Verb(), targets)
			continue
		}
		if name != "run" {
			argument = name + " " + argument
		}
		c.SetAction(name)
		c.Remote(targets).Shell(argument)
	}
}

// remoteCommand gives what `dep run` or `cap invoke` is told to run on the machines.
func remoteCommand(c *engine.Call) string {
	if c.Operand(0) == "run" {
		return c.Operand(1)
	}
	for _, operand := range c.Operands {
		if command, isOne := strings.CutPrefix(operand, "COMMAND="); isOne {
			return command
		}
	}
	return ""
}

// deployMachines gives the environments of the machines that some stages select, or with none of all that the tool has.
func deployMachines(c *engine.Call, selectors []string) (targets []engine.Target) {
	if strings.HasPrefix(c.Name, "dep") {
		file, text, _ := toolconfig.FindUpward(c, c.Dir, append(c.All("-f --file"), "deploy.php", "deploy.yaml", "deploy.yml")...)
		c.LoadNearest(".env.local", ".env") // a deploy.php that asks for variables mostly loads these
		for _, host := range toolconfig.DeployerHosts(file, text, c.Env.Get) {
			if len(selectors) == 0 || slices.ContainsFunc(selectors, func(s string) bool { return s == "all" || s == host.Alias || s == host.Stage }) {
				targets = append(targets, engine.SSHHost(c, engine.FromFile(file, cmp.Or(host.Address, host.Alias)), "")...)
			}
		}
		return targets
	}
	file := "config/deploy.rb"
	text, _ := c.ReadFile(file)
	if stage := cmp.Or(append(selectors, parse.FirstGroup(`set\s*\(?:default_stage,\s*["':](\w+)`, text))...); stage != "" {
		file, targets = "config/deploy/"+stage+".rb", c.Stage(engine.FromFile(file, stage))
		text, _ = c.ReadFile(file)
	}
	for _, server := range toolconfig.CapistranoServers(text) {
		targets = append(targets, engine.SSHHost(c, engine.FromFile(file, server), "")...)
	}
	return targets
}
