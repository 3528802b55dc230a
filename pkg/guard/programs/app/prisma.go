package app

import (
	"cmp"
	"path"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

func prisma(c *engine.Call) {
	if c.Operand(0) == "db" && c.Operand(1) == "execute" {
		c.SetAction("db", "execute")
		c.Reach(query.EffectOfSQL(c.Input(cmp.Or(c.Value("--file"), "-")).Read()), c.Targets())
		return
	}
	c.ByTable()
	// A shadow database is reset each time that it is used.
	if shadow := c.Flag("--shadow-database-url"); shadow.Text != "" {
		c.Reach(policy.Destroy, database.DSN(shadow).Reaches(c))
	} else if c.Operand(0) == "migrate" && (c.Operand(1) == "dev" || c.Has("--from-migrations --to-migrations")) {
		targets, _ := prismaSettings(c, "shadowDatabaseUrl")
		c.Reach(policy.Destroy, targets)
	}
}

func prismaDatabase(c *engine.Call) []engine.Target {
	if url := c.Flag("--url --from-url --to-url"); url.Text != "" {
		return database.DSN(url).Reaches(c)
	}
	if targets, isSet := prismaSettings(c, "url|directUrl"); isSet {
		return targets
	}
	return configFileDatabase(c, "prisma.config.ts")
}

// prismaSettings gives the environments at some keys of the schema and of prisma.config.ts, and whether either sets one.
func prismaSettings(c *engine.Call, keys string) (targets []engine.Target, isSet bool) {
	c, schemaFlag, configFlag := engine.WithoutArguments(c), c.Value("--schema"), c.Value("--config")
	configFiles := []string{cmp.Or(configFlag, "prisma.config.ts"), "prisma.config.js", "prisma.config.mjs", ".config/prisma.ts"}
	configFile, config, _ := toolconfig.FindIn(c, c.Dir, configFiles...)
	if config != "" {
		readConfiguration(c, config, configFile)
	}
	schema := cmp.Or(schemaFlag, parse.FirstGroup(`\bschema:\s*['"]([^'"]+)`, config), c.InFile("package.json", "prisma.schema").Text, "prisma")
	schemaFile, text, _ := toolconfig.FindIn(c, c.Dir, schema, schema+"/schema.prisma", schema+"/schema/schema.prisma", "schema.prisma")
	c.Load(".env", path.Join(path.Dir(cmp.Or(schemaFile, "prisma/")), ".env"))
	c.LoadNearest(".env")
	setting := parse.Regexp(`(?m)(?:^|[{,])\s*(?:` + keys + `)\s*[:=]\s*([^,}\n]+)`)
	for _, file := range [][2]string{{schemaFile, text}, {configFile, config}} {
		for _, match := range setting.FindAllStringSubmatch(file[1], -1) {
			if url, isRead := settingValue(c, file[0], match[1]); isRead {
				targets, isSet = append(targets, database.DSN(url).Reaches(c)...), true
			}
		}
	}
	return targets, isSet
}

// settingValue gives the first of the variables and strings in a JavaScript expression to have a value, and whether it holds any.
func settingValue(c *engine.Call, file, expression string) (value engine.Found, isRead bool) {
	terms := parse.Regexp(`\benv(?:<[^>]*>)?(?:\.|[(\[]['"])(\w+)['"]?|['"]([^'"]+)['"]`).FindAllStringSubmatch(expression, -1)
	for _, term := range terms {
		if term[1] != "" {
			value = engine.First(value, engine.VariableOrListed(c, term[1]))
		}
		value = engine.First(value, engine.FromFile(file, term[2]))
	}
	return value, len(terms) > 0
}
