package cms

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var drushRows = []engine.Program{
	{
		Names:      "drush drush.php",
		Capability: policy.CapDatabase,
		Model:      drush,
		DryRun:     "--simulate",
		Grammar:    flags.Grammar{Letters: "nvdq", Valued: "-l --uri -r --root --file --format --fields --field --filter"},
		Verbs: engine.Verbs{
			Offline: "., help|list|version|topic|docs:*|sa|site:alias|site-alias|use|site:set",
			Read: `st|*status|*:get|*-get|*:list|*-list|*:info|*-info|*:show*|*-show*|*:tail|*-tail|*:information|*-information,
				cget|cst|cg|sget|mget|ms|mmsg|migrate:messages|pml|rls|rq|*requirements|status-report|route|core:route|dd|drupal:directory,
				uinf|updbst|vl|ws|wt|wd-one|fi|fbi|sec|pm:security*|twig:unused|locale:export|browse|sql:dump|sql-dump|sql:conf*|sql:connect,
				sql-conf*|sql-connect`,
			Write: `cr|cc|cache:*|cache-*|cron|core:cron|deploy*|updb|updatedb|cim|cex|config:export|config-export|cset|sset|mset|en|pmu,
				uli|user:login|user-login|upwd|user:password|ublk|uublk|urol|ucrt|mim|if|image:flush|queue:run`,
			Unknown: "ev|eval|php|php:*|php-*|scr",
			Destroy: "si|sin|site:install|site-install|sqlsan|sql:sanitize|sql-sanitize|sql:create|cdel|sdel|edel|ucan|user:cancel|wd|mr|migrate:rollback",
		},
		Examples: `
		write drush @live cr
		read drush @shop.prod watchdog:show
		elsewhere drush @staging updb -y
		elsewhere drush --uri=https://shop.acme.example cr
		read drush sql:sync @prod @self -y
		destroy drush sql:sync @self @prod -y
		write drush rsync @self:%files @prod:%files
		destroy drush @prod sqlq 'TRUNCATE sessions'
		read drush @prod ssh uptime
		write mkdir -p drush/sites && echo 'eu: {host: shop-prod}' > drush/sites/self.site.yml && drush @eu deploy`,
	},
}

const drushSelection = "drush alias"

func drush(c *engine.Call) {
	alias := c.Selected(drushSelection).Text
	if strings.HasPrefix(c.Operand(0), "@") {
		alias = c.Operand(0)
		c.Skip(1)
	}
	effect := c.Verb()
	switch verb := strings.ReplaceAll(c.Operand(0), "-", ":"); {
	case lexicon.In("use site:set", verb):
		c.Select(drushSelection, c.Given(c.Operand(1)))
		c.Offline()
	case effect == policy.NoEffect:
		c.Offline()
	case lexicon.In("sql:sync rsync core:rsync cpull config:pull", verb):
		if effect = policy.Write; verb == "sql:sync" || strings.Contains(strings.Join(c.Argv, " "), "--delete") {
			effect = policy.Destroy
		}
		c.Reach(policy.Read, drushSite(c, c.Operand(1)))
		c.Reach(c.UnlessDry(effect), drushSite(c, c.Operand(2)))
	case lexicon.In("sqlq sql:query sqlc sql:cli", verb):
		runSQL(c, drushSite(c, alias), c.Operand(1), c.Value("--file"))
	case lexicon.In("ssh site:ssh", verb):
		c.Remote(drushSite(c, alias)).Shell(cmp.Or(strings.Join(c.From(1), " "), "sh"))
	default:
		c.Reach(effect, drushSite(c, alias))
	}
}

// drushSite gives the environments of @ENVIRONMENT or @SITE.ENVIRONMENT, which a path may follow.
func drushSite(c *engine.Call, word string) []engine.Target {
	name, isAlias := strings.CutPrefix(word, "@")
	if name, _, _ = strings.Cut(name, ":"); !isAlias || name == "self" || name == "none" {
		return siteHere(c)
	}
	site := "self"
	if parts := strings.Split(name, "."); len(parts) > 1 {
		site, name = parts[len(parts)-2], parts[len(parts)-1]
	}
	file, text, isFound := toolconfig.FindUpward(c, c.Dir, "drush/sites/"+site+".site.yml")
	if !isFound {
		file = "~/.drush/sites/" + site + ".site.yml"
		text, _ = c.ReadFile(file)
	}
	for _, alias := range toolconfig.DrushAliases(text, c.Env.Get) {
		if alias.Name == name {
			return siteAt(c, file, alias)
		}
	}
	return siteAt(c, file, toolconfig.SiteAlias{Name: name})
}
