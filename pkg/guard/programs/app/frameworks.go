package app

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/toolconfig"
)

func nodeDatabase(c *engine.Call) []engine.Target {
	stage := engine.First(c.Flag("--env -e"), c.Variable("NODE_ENV"))
	section := cmp.Or(stage.Text, "development")
	settings := sectionSettings(toolconfig.ReadDocument(c, c.Path("config/config.json")).Get(section))
	for _, file := range nodeConfigs(c.Value("--knexfile --config")) {
		settings += sectionText(c, file, section)
	}
	targets := stagedDatabase(c, stage, "development", settings)
	if c.Name == "sequelize" || c.Name == "sequelize-cli" {
		targets = append(targets, sequelizeSection(c, c.Value("--config"), section)...)
	}
	return append(targets, nodeSections(c, c.Value("--knexfile --config"), section)...)
}

func sequelizeSection(c *engine.Call, file, stage string) []engine.Target {
	file = c.Path(cmp.Or(file, "config/config.json"))
	return configuredDatabase(c, file, toolconfig.ReadDocument(c, file).Get(stage))
}

func nodeConfigs(given string) []string {
	return []string{given, "knexfile.js", "knexfile.ts", "config/config.js"}
}

// nodeSections reads a stage's part of a given file, and of those that Knex and Sequelize usually have.
func nodeSections(c *engine.Call, given, stage string) (targets []engine.Target) {
	for _, file := range nodeConfigs(given) {
		targets = append(targets, sectionDatabase(c, file, stage)...)
	}
	return targets
}

// sectionDatabase reads the block that follows a key in a configuration that is a program, such as one stage of a knexfile.
func sectionDatabase(c *engine.Call, file, key string) []engine.Target {
	text := sectionText(c, file, key)
	if text == "" {
		return nil
	}
	block, _ := readConfiguration(c, "settings = {"+text, file)
	return sourceTargets(c, &block, path.Base(file))
}

func sectionText(c *engine.Call, file, key string) string {
	if file == "" {
		return ""
	}
	text, _ := c.ScriptText(file)
	if !strings.Contains(text, key) {
		return ""
	}
	start := regexp.MustCompile(`\b` + regexp.QuoteMeta(key) + `['"]?\s*[:=]\s*\{`).FindStringIndex(text)
	if start == nil {
		return ""
	}
	end := start[1]
	for depth := 1; end < len(text) && depth > 0; end++ {
		depth += strings.Count(text[end:end+1], "{") - strings.Count(text[end:end+1], "}")
	}
	return text[start[1]:end]
}

// configuredDatabase reads a section of database.yml or its like.
func configuredDatabase(c *engine.Call, file string, section toolconfig.Document) []engine.Target {
	if primary := section.Get("primary"); primary.Exists() {
		section = primary
	}
	value := func(key string) string { return toolconfig.ExpandERB(section.Get(key).Text(), c.Env.Get) }
	if url := cmp.Or(value("url"), c.Env.Get(value("use_env_variable"))); url != "" {
		return database.DSN(engine.FromFile(file, url)).Reaches(c)
	}
	return database.Connection{Address: engine.FromFile(file, value("host")), Port: parse.Number(value("port")), Database: value("database")}.Reaches(c)
}

func railsDatabase(c *engine.Call) []engine.Target {
	stage := engine.First(c.Flag("-e --environment"), c.Variable("RAILS_ENV RACK_ENV"))
	_, section := railsSettings(c, stage.Text)
	return append(stagedDatabase(c, stage, "development", sectionSettings(section)), railsSection(c, cmp.Or(stage.Text, "development"))...)
}

func railsSettings(c *engine.Call, stage string) (file string, section toolconfig.Document) {
	file, text, _ := toolconfig.FindUpward(c, c.Dir, "config/database.yml")
	return file, engine.Remembered(c, "database.yml for "+stage, []string{file}, func() toolconfig.Document {
		return toolconfig.ParseDocument(file, strings.ReplaceAll(text, "<%= Rails.env %>", stage))
	}).Get(stage)
}

// railsSection reads a stage's part of database.yml. DATABASE_URL overrides it, unless it has a URL of its own.
func railsSection(c *engine.Call, stage string) []engine.Target {
	file, section := railsSettings(c, stage)
	if c.Env.Get("DATABASE_URL") != "" && !section.Get("url").Exists() {
		return nil
	}
	return configuredDatabase(c, file, section)
}

func symfonyDatabase(c *engine.Call) []engine.Target {
	return stagedDatabase(c, engine.First(c.Flag("--env -e"), c.Variable("APP_ENV")), "dev", "")
}

// laravelDatabase loads one file: the stage's if it exists, and otherwise .env.
func laravelDatabase(c *engine.Call) []engine.Target {
	stage := engine.First(c.Flag("--env"), c.Variable("APP_ENV"))
	if file := ".env." + stage.Text; stage.Text != "" && c.Exists(file) {
		c.Load(file)
	} else {
		c.Load(".env")
	}
	return append(appConnection(c).Reaches(c), stageUnlessLocal(c, stage, "")...)
}

func ectoDatabase(c *engine.Call) []engine.Target {
	stage := c.Variable("MIX_ENV")
	return append(stagedDatabase(c, stage, "dev", ""), ectoSection(c, cmp.Or(stage.Text, "dev"))...)
}

// ectoSection reads the address that a stage's configuration spells out for its repository.
func ectoSection(c *engine.Call, stage string) []engine.Target {
	file := "config/" + stage + ".exs"
	text, _ := c.ScriptText(file)
	_, repo, configured := strings.Cut(text, "Repo,")
	if !configured {
		return nil
	}
	repo, _, _ = strings.Cut(repo, "\nconfig ")
	value := func(keys string) string {
		return parse.FirstGroup(`(?m)^[^#\n]*\b(?:`+keys+`): *"([^"]*)`, repo)
	}
	return database.Connection{Address: engine.FromFile(file, value("url|hostname")), Database: value("database")}.Reaches(c)
}

func alembicDatabase(c *engine.Call) []engine.Target {
	file := c.Path(cmp.Or(c.Value("-c --config"), "alembic.ini"))
	text, _ := c.ReadFile(file)
	url := toolconfig.ParseINI(text).Get(cmp.Or(c.Value("-n --name"), "alembic"), "sqlalchemy.url")
	for _, extra := range c.All("-x") {
		if _, value, _ := strings.Cut(extra, "="); parse.IsURL(value) {
			return database.DSN(c.Given(value)).Reaches(c)
		}
	}
	if c.Variable(urlVariables).Text != "" {
		return appDatabase(c)
	}
	scripts := cmp.Or(toolconfig.ParseINI(text).Get("alembic", "script_location"), "alembic")
	setUp := path.Join(path.Dir(file), strings.TrimPrefix(scripts, "%(here)s"), "env.py")
	return slices.Concat(database.DSN(engine.FromFile(file, url)).Reaches(c), importedDatabase(c, imports.Python, setUp), appDatabase(c))
}

// importedDatabase gives the databases that a tool finds by running a file of the project's.
func importedDatabase(c *engine.Call, language imports.Language, file string) []engine.Target {
	if !c.Exists(file) {
		return nil
	}
	inner := engine.WithoutArguments(c)
	graph := followProgram(inner, language, []imports.Module{{File: c.Path(file)}}, nil)
	return append(heldTargets(inner, graph, imports.Database, noneJudged), namedSettingsTargets(inner, graph)...)
}

func drizzleDatabase(c *engine.Call) []engine.Target {
	if url := c.Flag("--url"); url.Text != "" {
		return database.DSN(url).Reaches(c)
	}
	return configFileDatabase(c, c.Value("--config"), "drizzle.config.ts", "drizzle.config.js")
}

func typeormDatabase(c *engine.Call) []engine.Target {
	return configFileDatabase(c, c.Value("-d --dataSource"), "data-source.ts")
}

// configFileDatabase takes the database from a configuration that is a program, or else from the usual variables.
func configFileDatabase(c *engine.Call, names ...string) []engine.Target {
	for _, name := range names {
		if text, readable := c.ScriptText(name); readable && name != "" {
			program, graph := readConfiguration(c, text, name)
			c.LoadNearest(".env")
			targets := sourceTargets(c, &program, path.Base(name))
			if len(program.Variables) == 0 && (len(graph.Modules) > 1 || len(program.Addresses) == 0) { // its own address may be only a fallback
				targets = append(targets, heldTargets(c, graph, imports.Database, noneJudged)...)
			}
			if len(targets)+len(program.Variables)+len(program.Addresses) > 0 {
				return targets
			}
		}
	}
	return appDatabase(c)
}

// propertiesDatabase is the target of Flyway and Liquibase: a flag, a variable, or a line of their configuration.
func propertiesDatabase(c *engine.Call) []engine.Target {
	url := engine.First(c.Flag("-url"), c.Variable(strings.ToUpper(c.Program.ID())+"_URL LIQUIBASE_COMMAND_URL"))
	files := strings.Split(c.Value("-configFiles -defaults-file -defaultsFile"), ",")
	for _, file := range append(files, "flyway.conf", "conf/flyway.conf", "liquibase.properties") {
		text, _ := c.ReadFile(file)
		if match := urlProperty(text); url.Text == "" && match != "" {
			url = engine.FromFile(file, toolconfig.Interpolate(match, c.Env.Get))
		}
	}
	stage := c.Flag("-environment")
	url = engine.First(url, c.InFile("flyway.toml", "environments."+cmp.Or(stage.Text, "default")+".url"))
	if url.Text == "" {
		return append(c.Stage(stage), appConnection(c).Reaches(c)...)
	}
	return database.DSN(url).Reaches(c)
}

func urlProperty(text string) string {
	return parse.FirstGroup(`(?m)^\s*(?:[\w.]+\.)?url\s*[=:]\s*(\S+)`, text)
}

// goose takes its driver and connection before its verb, or else from its variables.
func goose(c *engine.Call) {
	c.Load(cmp.Or(c.Value("-env"), ".env"))
	address := c.Variable("GOOSE_DBSTRING")
	if len(c.Operands) > 2 && (parse.IsURL(c.Operand(1)) || strings.ContainsAny(c.Operand(1), "=@"+bash.Hole)) {
		address = c.Given(c.Operand(1))
		c.Operands, c.Doubtful = c.From(2), c.Doubtful[2:]
	}
	c.Reach(c.Verb(), database.DSN(address).Reaches(c))
}

func dbmateDatabase(c *engine.Call) []engine.Target {
	c.Load(append(c.All("--env-file"), ".env")...)
	return database.DSN(engine.First(c.Flag("-u --url"), engine.VariableOrListed(c, cmp.Or(c.Value("-e --env"), "DATABASE_URL")))).Reaches(c)
}

// databaseFlag is the target of a tool that takes nothing but a flag, or a stage of its own configuration.
func databaseFlag(c *engine.Call) []engine.Target {
	targets := database.DSN(engine.First(c.Flag("-database -u --url"), urlArgument(c))).Reaches(c)
	return append(targets, c.Stage(c.Flag("--env -env"))...)
}
