package cms

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var wordPressRows = []engine.Program{
	{
		Names:      "wp wp-cli wp-cli.phar",
		Capability: policy.CapDatabase,
		Model:      wp,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "--ssh --http --url --path", Switches: "--allow-root --skip-plugins --skip-themes --network --all-tables"},
		Verbs: engine.Verbs{
			Offline: "., help|cli|package",
			Read: `** list|get|status|count|exists|has|is-*|path|search|size|tables|columns|prefix|check|check-update|verify-checksums|version,
				** pluck|type|list-caps|image-size|info|get-autoload|url-to-id|supports, export, db export|dump, cron test`,
			Write:   "cache|rewrite flush, transient delete, core download|update-db",
			Unknown: "eval|eval-file|shell, db cli|connect",
			Destroy: "search-replace, db import|clean",
		},
		Examples: `
		destroy wp @production search-replace http://shop.test https://shop.acme.example
		read wp @production search-replace http://shop.test https://shop.acme.example --dry-run
		elsewhere wp search-replace https://shop.acme.example http://shop.test
		read wp @production post meta get 7 price
		read wp --ssh=deploy@web1.prod.acme.example/srv/shop db query 'SELECT 1'
		write ssh shop-prod wp plugin update --all
		write printf '@eu:\n  ssh: shop-prod:22/srv\n@both:\n  - @eu\n' > wp-cli.yml && wp @both cache flush
		elsewhere printf '@staging:\n  ssh: shop-prod/srv/staging\n' > wp-cli.yml && wp @staging db reset --yes`,
	},
	{
		Names:      "trellis",
		Capability: policy.CapDeploy,
		Model:      trellis,
		Grammar:    flags.Grammar{Valued: "--tags --skip-tags --extra-vars --branch --release -u --user -n --number -f --file"},
		Target:     []engine.Source{{Find: trellisEnvironment}},
		Verbs: engine.Verbs{
			Offline: "., alias|check|dotenv|galaxy|info|init|key|new|open|shell-init|valet|vault|venv|vm|up|down",
			Read:    "logs",
			Write:   "deploy|provision|rollback, droplet|server create|dns",
			Unknown: "ssh, db open",
		},
		Examples: `
		write trellis provision --tags nginx production
		read trellis logs production
		elsewhere trellis deploy staging shop.acme.example`,
	},
}

func wp(c *engine.Call) {
	name, isAlias := strings.CutPrefix(c.Operand(0), "@")
	if isAlias {
		c.Skip(1)
	} else {
		name = ""
	}
	switch effect := c.Verb(); {
	case effect == policy.NoEffect:
		c.Offline()
	case c.Operand(0) == "db" && c.Operand(1) == "query":
		runSQL(c, wpSites(c, name), c.Operand(2), "")
	default:
		c.Reach(effect, wpSites(c, name))
	}
}

func wpSites(c *engine.Call, name string) (targets []engine.Target) {
	if ssh := c.Flag("--ssh"); ssh.Text != "" {
		return engine.SSHHost(c, ssh.With(toolconfig.WPLogin(ssh.Text)), "")
	}
	if c.Has("--http") {
		return c.Address(c.Flag("--http"), 0)
	}
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "wp-cli.local.yml", "wp-cli.yml")
	global, _ := c.ReadFile(cmp.Or(c.Env.Get("WP_CLI_CONFIG_PATH"), "~/.wp-cli/config.yml"))
	aliases := append(toolconfig.WPAliases(text), toolconfig.WPAliases(global)...)
	chosen := toolconfig.SiteAlias{Name: name}
	if at := slices.IndexFunc(aliases, func(alias toolconfig.SiteAlias) bool { return alias.Name == name }); at >= 0 {
		chosen = aliases[at]
	}
	if name == "" && chosen.Login == "" {
		return siteHere(c)
	}
	for _, alias := range aliases {
		if name == "all" || slices.Contains(chosen.Members, "@"+alias.Name) {
			targets = append(targets, siteAt(c, file, alias)...)
		}
	}
	return append(targets, siteAt(c, file, chosen)...)
}

func trellis(c *engine.Call) {
	if c.Operand(0) == "exec" {
		c.Start(c.Argv[slices.Index(c.Argv, "exec")+1:]...)
		return
	}
	c.ByTable()
}

func trellisEnvironment(c *engine.Call) []engine.Target {
	name := c.Operand(1)
	if slices.Contains([]string{"db", "droplet", "server"}, c.Operand(0)) {
		name = c.Operand(2)
	}
	if targets := lookup.Stage(c, c.Given(name)); len(targets) > 0 || name == "" || policy.LooksNotLive(name) {
		return targets
	}
	var targets []engine.Target
	file, _, _ := toolconfig.FindUpward(c, c.Dir, "hosts/"+name, "trellis/hosts/"+name)
	for _, host := range toolconfig.InventoryHosts(c, []string{file}, "all", "") {
		targets = append(targets, engine.SSHHost(c, engine.Found{Text: host, After: ", a host in its inventory"}, "")...)
	}
	return targets
}
