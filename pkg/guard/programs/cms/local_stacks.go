package cms

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// These run a site in containers on this machine. The project's folder and the ssh agent are shared with those,
// so what is run there is followed as if it ran here.
var localStackRows = []engine.Program{
	{
		Names:   "ddev",
		Grammar: flags.Grammar{StopAt: 1},
		Model:   ddev,
		Examples: `
		write ddev drush @live cr
		read ddev exec -s web 'wp @production plugin list'
		elsewhere ddev import-db --file=live.sql.gz
		elsewhere ddev pull production
		destroy ddev push production -y
		elsewhere ddev push pantheon --environment=DDEV_PANTHEON_ENVIRONMENT=dev
		write mkdir -p .ddev/commands/host && echo 'drush @prod deploy' > .ddev/commands/host/ship && ddev ship`,
	},
	{
		Names:   "lando ahoy",
		Grammar: flags.Grammar{StopAt: 1},
		Model:   lando,
		Examples: `
		write lando drush @prod cim -y
		elsewhere lando pull --database=live --files=live
		write echo 'tooling: {ship: {cmd: drush @prod}}' > .lando.yml && lando ship deploy
		write echo 'commands: {drush: {cmd: drush "$@"}}' > .ahoy.yml && ahoy drush @prod cr`,
	},
}

// bundledTools are those that a stack runs by their own names. Its database clients are tied to its own database.
const bundledTools = "drush wp artisan console composer php npm npx yarn pnpm node terminus acli platform upsun craft magento typo3 cake"

func ddev(c *engine.Call) {
	verb := c.Operand(0)
	c.Offline()
	file, _, isCustom := toolconfig.FindUpward(c, c.Dir, ".ddev/commands/host/"+verb, ".ddev/commands/web/"+verb)
	switch {
	case verb == "exec" || verb == ".":
		args := c.Parse(flags.Grammar{Valued: "-s --service -d --dir -u --user -p --project", StopAt: 1}, c.From(1))
		if len(args.Operands) == 1 {
			c.Shell(args.Operand(0))
		} else {
			c.Start(args.Operands...)
		}
	case verb == "push": // it replaces the database and the files at the provider
		c.SetAction(verb)
		hosted := c.Using(policy.CapDatabase)
		hosted.Reach(policy.Destroy, lookup.ProductionUnlessTold(hosted))
	case lexicon.In(bundledTools, verb):
		c.Start(c.Operands...)
	case isCustom:
		c.Dir = path.Join(file, "../../../..")
		engine.ShellFile(c, append([]string{file}, c.From(1)...))
	}
}

// lando also follows Ahoy, whose commands are declared in much the same way.
func lando(c *engine.Call) {
	verb := c.Operand(0)
	c.Offline()
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "."+c.Name+".yml")
	config := toolconfig.ParseDocumentOnce(c, file, text)
	declared := config.Get("tooling", verb, "cmd")
	scripts := declared.Texts()
	for _, step := range declared.Items() {
		for _, script := range step.Entries() { // a step may name its service
			scripts = append(scripts, script.Text())
		}
	}
	switch ahoyScript := config.Get("commands", verb, "cmd").Text(); {
	case ahoyScript != "":
		c.Step(c.Name+" "+verb).Shell(ahoyScript, c.Operands...)
	case len(scripts) > 0:
		for _, script := range scripts {
			script = strings.ReplaceAll(strings.TrimSpace(script), "/app/", path.Dir(file)+"/")
			c.Step(c.Name + " " + verb).Shell(script + " " + bash.Join(c.From(1)))
		}
	case verb == "ssh":
		args := c.Parse(flags.Grammar{Valued: "-c --command -s --service -u --user"}, c.From(1))
		c.Shell(cmp.Or(args.Value("-c --command"), "true"))
	case verb == "exec":
		args := c.Parse(flags.Grammar{Valued: "-u --user"}, c.From(1))
		c.Start(args.From(1)...)
	case lexicon.In(bundledTools, verb):
		c.Start(c.Operands...)
	}
}
