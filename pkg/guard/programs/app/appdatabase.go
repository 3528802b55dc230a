package app

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// The variables from which applications and their tools take a database.
const (
	urlVariables = `DATABASE_URL DB_URL DATABASE_URI SQLALCHEMY_DATABASE_URI SQLALCHEMY_DATABASE_URL POSTGRES_URL POSTGRES_PRISMA_URL
		MYSQL_URL DB_DSN DATABASE_DSN TYPEORM_URL SPRING_DATASOURCE_URL JDBC_DATABASE_URL`
	hostVariables  = "DB_HOST DATABASE_HOST POSTGRES_HOST TYPEORM_HOST MYSQL_HOST PGHOST"
	portVariables  = "DB_PORT DATABASE_PORT POSTGRES_PORT TYPEORM_PORT MYSQL_PORT PGPORT"
	nameVariables  = "DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB TYPEORM_DATABASE MYSQL_DATABASE PGDATABASE"
	storeVariables = `MONGODB_URI MONGO_URI MONGO_URL MONGODB_URL REDIS_URL TEST_DATABASE_URL TURSO_DATABASE_URL SUPABASE_URL
		NEXT_PUBLIC_SUPABASE_URL`
)

// appConnection gives the database that the usual variables name.
func appConnection(c *engine.Call) database.Connection {
	// Which of the two forms an application reads cannot be told, so the one that was set more deliberately counts.
	url, host := c.Variable(urlVariables), c.Variable(hostVariables)
	if url.Text != "" && (host.Text == "" || url.Origin.Kind != bash.Loaded || host.Origin.Kind == bash.Loaded || c.Env.Get("PGHOST") == host.Text) {
		return database.DSN(url)
	}
	if c.Env.Get("DB_CONNECTION") == "sqlite" {
		return database.Connection{}
	}
	return database.Connection{
		Address: host, Port: parse.Number(c.Variable(portVariables).Text),
		Database: c.Variable(nameVariables).Text, User: c.Variable("DB_USERNAME DB_USER").Text,
	}
}

// urlArgument gives the database URL among a tool's arguments, under whatever flag.
func urlArgument(c *engine.Call) engine.Found {
	for _, word := range c.Words() {
		if word == bash.Hole && c.Has("--url -url --database-url") || parse.IsURL(word) && !strings.HasPrefix(word, "file:") &&
			!strings.HasPrefix(word, "docker:") && !strings.HasPrefix(word, "http") {
			return c.Given(word)
		}
	}
	return engine.Found{}
}

// appDatabase is the source of a target for a tool that reads the usual variables, and .env beneath them.
func appDatabase(c *engine.Call) []engine.Target {
	if url := urlArgument(c); url.Text != "" {
		return database.DSN(url).Reaches(c)
	}
	c.LoadNearest(".env")
	return appConnection(c).Reaches(c)
}

// Stores also takes in the caches and document stores that an application as a whole connects to.
func Stores(c *engine.Call) []engine.Target {
	engine.UsesEveryAim(c)
	targets := appConnection(c).Reaches(c)
	for name := range strings.FieldsSeq(storeVariables) {
		targets = append(targets, database.DSN(c.Variable(name)).Reaches(c)...)
	}
	if c.Variable(urlVariables+" "+hostVariables).Text != "" {
		return targets
	}
	for _, value := range c.Env.Own() { // with none of the usual names, the application has one of its own
		if value.Origin.Kind == bash.Loaded && kindOf(value.Name, value.Text) == databaseAddress && !policy.LooksLive(value.Name) {
			targets = append(targets, valueTargets(c, value)...)
		}
	}
	return targets
}

// stagedDatabase is the target of a tool that is given a stage. It loads that stage's .env files in the usual order.
// The stage counts by itself, unless the command names a database of its own.
func stagedDatabase(c *engine.Call, stage engine.Found, fallback, settings string) []engine.Target {
	if url := urlArgument(c); url.Text != "" {
		return database.DSN(url).Reaches(c)
	}
	own := appConnection(c).Address.Text != "" && appConnection(c).Address.Origin.Kind != bash.Inherited
	LoadStage(c, cmp.Or(stage.Text, fallback))
	if targets := appConnection(c).Reaches(c); own {
		return targets
	} else if len(c.PartOf) == 0 || stage.Text != "" {
		return append(targets, stageUnlessLocal(c, stage, settings)...)
	}
	return nil
}

// dbtTarget takes the output that a profile selects, by its host or else by its name.
func dbtTarget(c *engine.Call) []engine.Target {
	c.Dir = c.Path(c.Value("--project-dir"))
	file := path.Join(cmp.Or(c.Value("--profiles-dir"), c.Env.Get("DBT_PROFILES_DIR"), "."), "profiles.yml")
	if !c.Exists(file) {
		file = "~/.dbt/profiles.yml"
	}
	profile := toolconfig.ReadDocument(c, c.Path(file)).Get(cmp.Or(c.Value("--profile"), c.InFile("dbt_project.yml", "profile").Text))
	output := engine.First(c.Flag("-t --target"), c.Variable("DBT_TARGET"), engine.FromFile(file, profile.Get("target").Text()))
	settings := profile.Get("outputs", output.Text)
	server := database.Connection{
		Address: engine.FromFile(file, settings.Get("host").Text()), Port: parse.Number(settings.Get("port").Text()),
		Database: cmp.Or(settings.Get("dbname").Text(), settings.Get("database").Text()),
	}
	if targets := server.Reaches(c); len(targets) > 0 {
		return targets
	}
	return append(c.Stage(output), engine.NamedInVariables(c)...) // a profile often takes its host from a variable
}
