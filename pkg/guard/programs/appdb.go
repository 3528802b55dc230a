package programs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
)

// The variables from which applications and their tools take a database.
const (
	urlVariables = `DATABASE_URL DB_URL DATABASE_URI SQLALCHEMY_DATABASE_URI SQLALCHEMY_DATABASE_URL POSTGRES_URL POSTGRES_PRISMA_URL
		MYSQL_URL DB_DSN DATABASE_DSN TYPEORM_URL SPRING_DATASOURCE_URL JDBC_DATABASE_URL`
	hostVariables  = "DB_HOST DATABASE_HOST POSTGRES_HOST TYPEORM_HOST MYSQL_HOST PGHOST"
	portVariables  = "DB_PORT DATABASE_PORT POSTGRES_PORT TYPEORM_PORT MYSQL_PORT PGPORT"
	nameVariables  = "DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB TYPEORM_DATABASE MYSQL_DATABASE PGDATABASE"
	storeVariables = "MONGODB_URI MONGO_URI MONGO_URL MONGODB_URL REDIS_URL TEST_DATABASE_URL"
)

// appConnection gives the database that the usual variables name.
func appConnection(c *call) connection {
	// Which of the two forms an application reads cannot be told, so the one that was set more deliberately counts.
	url, host := c.Variable(urlVariables), c.Variable(hostVariables)
	if url.Text != "" && (host.Text == "" || !fromDotenv(url) || fromDotenv(host) || c.Env.Get("PGHOST") == host.Text) {
		return dsn(url)
	}
	if c.Env.Get("DB_CONNECTION") == "sqlite" {
		return connection{}
	}
	return connection{
		address: host, port: number(c.Variable(portVariables).Text),
		database: c.Variable(nameVariables).Text, user: c.Variable("DB_USERNAME DB_USER").Text,
	}
}

func fromDotenv(value found) bool { return strings.Contains(value.Before, ".env") }

// appDatabase is the source of a target for a tool that reads the usual variables, and .env beneath them.
func appDatabase(c *call) []target {
	if url := c.Flag("--url --database-url --db-url -url"); url.Text != "" {
		return dsn(url).reaches(c)
	}
	c.LoadNearest(".env")
	return appConnection(c).reaches(c)
}

// appStores also takes in the caches and document stores that an application as a whole connects to.
func appStores(c *call) []target {
	targets := appConnection(c).reaches(c)
	for name := range strings.FieldsSeq(storeVariables) {
		targets = append(targets, dsn(c.Variable(name)).reaches(c)...)
	}
	return targets
}

// stagedDatabase is the target of a tool that is given a stage. It loads that stage's .env files in the usual order.
// The stage counts by itself, unless the command names a database of its own.
func stagedDatabase(c *call, stage found, fallback string) []target {
	if url := c.Flag("--url"); url.Text != "" {
		return dsn(url).reaches(c)
	}
	own := appConnection(c).address.Text != "" && !strings.Contains(appConnection(c).address.Before, shell.Inherited)
	loadStage(c, cmp.Or(stage.Text, fallback))
	if targets := appConnection(c).reaches(c); own {
		return targets
	} else if len(c.PartOf) == 0 || stage.Text != "" {
		return append(targets, c.Stage(stage)...)
	}
	return nil
}

func loadStage(c *call, stage string) {
	if stage == "test" { // tests leave out .env.local, so that they run alike everywhere
		c.LoadNearest(".env.test.local", ".env.test", ".env.testing", ".env")
	} else {
		c.LoadNearest(".env."+stage+".local", ".env.local", ".env."+stage, ".env")
	}
}

func nodeDatabase(c *call) []target {
	stage := trace.First(c.Flag("--env -e"), c.Variable("NODE_ENV"))
	targets := stagedDatabase(c, stage, "development")
	if c.Name == "sequelize" || c.Name == "sequelize-cli" {
		file := c.Path(cmp.Or(c.Value("--config"), "config/config.json"))
		section := surroundings.ReadDocument(c.Place, file).Get(cmp.Or(stage.Text, "development"))
		return append(targets, configuredDatabase(c, file, section)...)
	}
	return targets
}

// configuredDatabase reads a section of database.yml or its like.
func configuredDatabase(c *call, file string, section surroundings.Document) []target {
	if primary := section.Get("primary"); primary.Exists() {
		section = primary
	}
	value := func(key string) string { return surroundings.ExpandERB(section.Get(key).Text(), c.Env.Get) }
	if url := cmp.Or(value("url"), c.Env.Get(value("use_env_variable"))); url != "" {
		return dsn(trace.FromFile(file, url)).reaches(c)
	}
	return connection{address: trace.FromFile(file, value("host")), port: number(value("port")), database: value("database")}.reaches(c)
}

func railsDatabase(c *call) []target {
	stage := trace.First(c.Flag("-e --environment"), c.Variable("RAILS_ENV RACK_ENV"))
	targets := stagedDatabase(c, stage, "development")
	if c.Env.Get("DATABASE_URL") != "" {
		return targets
	}
	file, text, _ := surroundings.FindUpward(c.Place, c.Dir, "config/database.yml")
	return append(targets, configuredDatabase(c, file, surroundings.ParseDocument(file, text).Get(cmp.Or(stage.Text, "development")))...)
}

// laravelDatabase loads one file: the stage's if it exists, and otherwise .env.
func laravelDatabase(c *call) []target {
	stage := trace.First(c.Flag("--env"), c.Variable("APP_ENV"))
	if file := ".env." + stage.Text; stage.Text != "" && c.Exists(c.Path(file)) {
		c.Load(file)
	} else {
		c.Load(".env")
	}
	return append(appConnection(c).reaches(c), c.Stage(stage)...)
}

func djangoDatabase(c *call) []target {
	settings := trace.First(c.Flag("--settings"), c.Variable("DJANGO_SETTINGS_MODULE"))
	stage := settings.With(settings.Text[strings.LastIndexAny(settings.Text, "._")+1:])
	if len(c.Stage(stage)) == 0 {
		return appDatabase(c)
	}
	return stagedDatabase(c, stage, "")
}

func ectoDatabase(c *call) []target { return stagedDatabase(c, c.Variable("MIX_ENV"), "dev") }

func alembicDatabase(c *call) []target {
	file := c.Path(cmp.Or(c.Value("-c --config"), "alembic.ini"))
	text, _ := c.ReadFile(file)
	url := surroundings.ParseINI(text).Get(cmp.Or(c.Value("-n --name"), "alembic"), "sqlalchemy.url")
	for _, extra := range c.All("-x") {
		if _, value, _ := strings.Cut(extra, "="); isURL(value) {
			return dsn(c.Given(value)).reaches(c)
		}
	}
	if c.Variable(urlVariables).Text != "" {
		return appDatabase(c)
	}
	return append(dsn(trace.FromFile(file, url)).reaches(c), appDatabase(c)...)
}

// prismaDatabase takes the variables or the URL that the schema names.
func prismaDatabase(c *call) []target {
	if url := c.Flag("--url --from-url --to-url"); url.Text != "" {
		return dsn(url).reaches(c)
	}
	schema := c.Path(cmp.Or(c.Value("--schema"), "prisma/schema.prisma"))
	c.Load(".env", path.Join(path.Dir(schema), ".env"))
	c.LoadNearest(".env")
	text, _ := c.ReadFile(schema)
	var targets []target
	named := false
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		if quoted := strings.Split(value, `"`); len(quoted) > 2 && slices.Contains([]string{"url", "directUrl"}, strings.TrimSpace(key)) {
			url := trace.FromFile(schema, quoted[1])
			if named = true; strings.Contains(quoted[0], "env(") {
				url = variableOrListed(c, quoted[1])
			}
			targets = append(targets, dsn(url).reaches(c)...)
		}
	}
	if !named {
		return configFileDatabase(c, "prisma.config.ts")
	}
	return targets
}

// variableOrListed gives a variable that a program names. One that is not set here may still be an environment's listed one.
func variableOrListed(c *call, name string) found {
	return trace.First(c.Variable(name), found{Text: c.Absent(c.Dir, name)})
}

func drizzleDatabase(c *call) []target {
	if url := c.Flag("--url"); url.Text != "" {
		return dsn(url).reaches(c)
	}
	return configFileDatabase(c, c.Value("--config"), "drizzle.config.ts", "drizzle.config.js")
}

func typeormDatabase(c *call) []target {
	return configFileDatabase(c, c.Value("-d --dataSource"), "data-source.ts")
}

// configFileDatabase takes the database from a configuration that is a program, or else from the usual variables.
func configFileDatabase(c *call, names ...string) []target {
	for _, name := range names {
		if text, readable := c.ScriptText(c.Path(name)); readable && name != "" {
			code := readSource(c, text, c.Path(name))
			if c.LoadNearest(".env"); len(code.Variables)+len(code.Addresses) > 0 {
				return sourceTargets(c, &code, path.Base(name))
			}
		}
	}
	return appDatabase(c)
}

// propertiesDatabase is the target of Flyway and Liquibase: a flag, a variable, or a line of their configuration.
func propertiesDatabase(c *call) []target {
	url := trace.First(c.Flag("-url"), c.Variable(strings.ToUpper(c.Program.ID())+"_URL LIQUIBASE_COMMAND_URL"))
	files := strings.Split(c.Value("-configFiles -defaults-file -defaultsFile"), ",")
	for _, file := range append(files, "flyway.conf", "conf/flyway.conf", "liquibase.properties") {
		text, _ := c.ReadFile(c.Path(file))
		if match := urlProperty(text); url.Text == "" && match != "" {
			url = trace.FromFile(file, surroundings.Interpolate(match, c.Env.Get))
		}
	}
	stage := c.Flag("-environment")
	url = trace.First(url, c.InFile("flyway.toml", "environments."+cmp.Or(stage.Text, "default")+".url"))
	if url.Text == "" {
		return append(c.Stage(stage), appConnection(c).reaches(c)...)
	}
	return dsn(url).reaches(c)
}

func urlProperty(text string) string {
	if text == "" {
		return ""
	}
	return append(regexp.MustCompile(`(?m)^\s*(?:[\w.]+\.)?url\s*[=:]\s*(\S+)`).FindStringSubmatch(text), "", "")[1]
}

// goose takes its driver and connection before its verb, or else from its variables.
func goose(c *call) {
	c.Load(cmp.Or(c.Value("-env"), ".env"))
	address := c.Variable("GOOSE_DBSTRING")
	if len(c.Operands) > 2 && (isURL(c.Operand(1)) || strings.ContainsAny(c.Operand(1), "=@"+shell.Hole)) {
		address = c.Given(c.Operand(1))
		c.Operands, c.Doubtful = c.From(2), c.Doubtful[2:]
	}
	c.Reach(c.Verb(), dsn(address).reaches(c))
}

func dbmateDatabase(c *call) []target {
	c.Load(append(c.All("--env-file"), ".env")...)
	return dsn(trace.First(c.Flag("-u --url"), variableOrListed(c, cmp.Or(c.Value("-e --env"), "DATABASE_URL")))).reaches(c)
}

// databaseFlag is the target of a tool that takes nothing but a flag, or a stage of its own configuration.
func databaseFlag(c *call) []target {
	targets := dsn(c.Flag("-database -u --url --to")).reaches(c)
	return append(targets, c.Stage(c.Flag("--env -env"))...)
}
