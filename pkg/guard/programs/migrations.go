package programs

import (
	"cmp"
	"slices"
	"strings"

	code "relaybay/pkg/guard/source"
	"relaybay/pkg/policy"
)

var migrationPrograms = []program{
	{Names: "prisma", Capability: policy.CapDatabase, Model: prisma, Grammar: grammar{Valued: "--schema --url --from-url --to-url --shadow-database-url --file --name"},
		Target: []source{{Find: prismaDatabase}}, Verbs: verbs{
			Offline: "., generate|format|validate|init|version|debug|help",
			Read:    "migrate status|diff, db pull, introspect",
			Write:   "migrate deploy|resolve, db push|seed, migrate dev --create-only",
			Unknown: "studio", Destroy: "migrate reset|dev, db push --force-reset|--accept-data-loss"},
		Examples: `destroy npx prisma db execute --url "$LIVE_DATABASE_URL" --file db/reset.sql`},
	{Names: "drizzle-kit", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--config --url --dialect --schema"},
		Target: []source{{Find: drizzleDatabase}}, Verbs: verbs{
			Offline: "., generate*|check*|up*|drop|export", Read: "pull|introspect*", Write: "migrate|push*", Unknown: "studio",
			Destroy: "push* --force"},
		Examples: `destroy DATABASE_URL=postgres://db.prod.acme.example/shop drizzle-kit push --force`},
	{Names: "knex", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--env --knexfile --cwd --client"},
		Target: []source{{Find: nodeDatabase}}, Verbs: verbs{
			Offline: "., init|*:make", Read: "migrate:status|migrate:list|migrate:currentVersion",
			Write: "migrate:latest|migrate:up|migrate:unlock|seed:run", Destroy: "migrate:rollback|migrate:down"},
		Examples: `destroy knex migrate:rollback --all --env production`},
	{Names: "sequelize sequelize-cli", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--env --url --config --name --to"},
		Target: []source{{Find: nodeDatabase}}, Verbs: verbs{
			Offline: "., init*|*:generate|migration:create|model:create|seed:create", Read: "db:migrate:status",
			Write: "db:migrate|db:seed|db:seed:all|db:create", Destroy: "db:drop|db:migrate:undo*|db:seed:undo*"},
		Examples: `destroy NODE_ENV=production sequelize-cli db:drop`},
	{Names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", Capability: policy.CapDatabase, Model: withQueryVerb,
		Grammar: grammar{Valued: "-d --dataSource"}, Target: []source{{Find: typeormDatabase}}, Verbs: verbs{
			Offline: "., init|version|entity:create|migration:create|subscriber:create",
			Read:    "migration:show|migration:generate|migration:list|migration:pending|schema:log",
			Write:   "migration:run|migration:up|schema:update|schema:create|cache:clear",
			Destroy: "schema:drop|schema:sync|schema:fresh|migration:revert|migration:down|migration:fresh"},
		Examples: `read DB_HOST=db.prod.acme.example typeorm query 'SELECT 1' -d src/db.ts`},
	{Names: "rails rake", Capability: policy.CapDatabase, Model: rails, Grammar: grammar{Valued: "-e --environment -p -b -f"},
		Target: []source{{Find: railsDatabase}}, Verbs: verbs{
			Offline: `., new|generate|g|destroy|d|routes|about|notes|stats|middleware|secret|version|assets:*|credentials:*|tmp:*|log:*,
				zeitwerk:*|webpacker:*|tailwindcss:*|importmap:*|app:*|rubocop*|lint*|build|-T, -T|--tasks`,
			Read:  "db:migrate:status*|db:version|db:schema:dump|db:structure:dump|db:abort_if_pending_migrations, console|c --sandbox",
			Write: "db:migrate|db:migrate:up|db:create*|db:seed|db:prepare|db:environment:set|data:migrate",
			Destroy: `db:drop*|db:reset|db:purge*|db:setup|db:rollback*|db:schema:load*|db:structure:load|db:truncate_all|db:fixtures:load,
				db:migrate:down|db:migrate:redo|db:migrate:reset|db:seed:replant`,
			Otherwise: unknown},
		Examples: `
		destroy rails runner -e production 'Order.delete_all'
		unknown rails console -e production
		elsewhere RAILS_ENV=production rails assets:precompile
		write ssh shop-prod rails assets:precompile
		read ssh shop-prod rails routes
		elsewhere RAILS_ENV=production DATABASE_URL=postgres://localhost/shop_dev rails db:migrate`},
	{Names: "manage.py django-admin django", Capability: policy.CapDatabase, Model: framework,
		Grammar: grammar{Valued: "--settings --database -c --command"}, DryRun: "--plan --check --dry-run",
		Target: []source{{Find: djangoDatabase}}, Verbs: verbs{
			Offline: "., help|check|startapp|startproject|makemigrations|makemessages|compilemessages|collectstatic|diffsettings|version",
			Read:    "showmigrations|sqlmigrate|sqlflush|dumpdata|inspectdb",
			Write:   "migrate|loaddata|createsuperuser|changepassword|createcachetable",
			Unknown: "shell*|dbshell|runserver*", Destroy: "flush|reset_db|reset_schema|clearsessions|test, migrate * zero", Otherwise: unknown},
		Examples: `destroy python manage.py migrate orders zero --settings shop.settings.production`},
	{Names: "artisan", Capability: policy.CapDatabase, Model: framework, Grammar: grammar{Valued: "--env --database --execute"},
		DryRun: "--pretend", Target: []source{{Find: laravelDatabase}}, Verbs: verbs{
			Offline: "., list|help|about|env|make:*|route:*|config:*|view:*|event:*|key:*|optimize*|storage:*|vendor:*|package:*|ide-helper:*",
			Read:    "migrate:status|db:show|db:table|db:monitor|model:show|queue:failed|schedule:list|schema:dump",
			Write:   "migrate|migrate:install|db:seed|up|down|queue:restart|queue:retry|cache:clear",
			Destroy: "migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe|model:prune|queue:flush|queue:clear", Otherwise: unknown},
		Examples: `write php artisan migrate --force --env=production`},
	{Names: "console", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--env -e"}, DryRun: "--dry-run --dump-sql",
		Target: []source{{Find: nodeDatabase}}, Verbs: verbs{
			Offline: "., list|about|cache:*|debug:*|lint:*|make:*|assets:*", Read: "doctrine:*:status|doctrine:*:validate|doctrine:*:list",
			Write: "doctrine:*:migrate|doctrine:*:update|doctrine:*:create", Destroy: "doctrine:*:drop|doctrine:fixtures:load", Otherwise: unknown},
		Examples: `destroy php bin/console doctrine:database:drop --force --env=prod`},
	{Names: "mix", Capability: policy.CapDatabase, Model: framework, Target: []source{{Find: ectoDatabase}}, Verbs: verbs{
		Read: "ecto.migrations|ecto.dump", Write: "ecto.migrate|ecto.create|ecto.setup", Unknown: "run|phx.server",
		Destroy: "ecto.drop|ecto.reset|ecto.rollback|ecto.load", Offline: "., *"},
		Examples: `
		destroy MIX_ENV=prod mix ecto.reset
		elsewhere MIX_ENV=prod mix release`},
	{Names: "alembic", Capability: policy.CapDatabase, Grammar: grammar{Valued: "-c --config -n --name -x -m"},
		Target: []source{{Find: alembicDatabase}}, Verbs: verbs{
			Offline: "., init|revision|history|heads|branches|show|merge|edit|list_templates, upgrade|downgrade|stamp --sql",
			Read:    "current|check, revision --autogenerate", Write: "upgrade|stamp", Destroy: "downgrade"},
		Examples: `elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop alembic upgrade head --sql`},
	{Names: "flask", Capability: policy.CapDatabase, Grammar: grammar{Valued: "--app -A"}, Target: []source{{Find: appDatabase}}, Verbs: verbs{
		Offline: "., routes, db init|revision|history|heads|show", Read: "db current|check|migrate", Write: "db upgrade|stamp",
		Destroy: "db downgrade", Otherwise: unknown},
		Examples: `write DATABASE_URL=postgres://db.prod.acme.example/shop flask db upgrade`},
	{Names: "flyway", Capability: policy.CapDatabase, Grammar: grammar{Words: true}, Model: everyVerb,
		Target:   []source{{Find: propertiesDatabase}},
		Verbs:    verbs{Offline: "., version|help", Read: "info|validate|check", Write: "migrate|baseline|repair", Destroy: "clean|undo"},
		Examples: `destroy flyway -url=jdbc:postgresql://db.prod.acme.example/shop info clean migrate`},
	{Names: "liquibase", Capability: policy.CapDatabase, Grammar: grammar{Words: true, Valued: "-url -defaults-file -changelog-file -username"},
		Target: []source{{Find: propertiesDatabase}}, Verbs: verbs{
			Offline: "., init|checks",
			Read:    "status|history|validate|diff*|snapshot*|generate*|list-locks|connect|*-sql|*SQL|*Sql, update-sql|rollback-sql|rollback-count-sql",
			Write:   "update|update-count|update-to-tag|tag|changelog-sync|changelogSync|release-locks|clear-checksums",
			Destroy: "drop-all|dropAll|rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate|rollback-one-*"},
		Examples: `read liquibase --url jdbc:postgresql://db.prod.acme.example/shop update-sql`},
	{Names: "goose", Capability: policy.CapDatabase, Grammar: grammar{Words: true, Valued: "-dir -table -env"}, Model: goose,
		Verbs:    verbs{Offline: "., create|fix|validate", Read: "status|version", Write: "up*", Destroy: "down*|reset|redo"},
		Examples: `destroy goose -dir db postgres 'host=db.prod.acme.example dbname=shop' reset`},
	{Names: "migrate sql-migrate", Capability: policy.CapDatabase, Grammar: grammar{Words: true, Valued: "-database -path -source -env -dir -ext"},
		Target:   []source{{Find: databaseFlag}},
		Verbs:    verbs{Offline: "., create|new", Read: "version|status", Write: "up|force|goto", Destroy: "down|drop|redo"},
		Examples: `destroy migrate -path db -database postgres://db.prod.acme.example/shop down 1`},
	{Names: "dbmate", Capability: policy.CapDatabase, Grammar: grammar{Valued: "-u --url -e --env --env-file -d --migrations-dir"},
		Target:   []source{{Find: dbmateDatabase}},
		Verbs:    verbs{Offline: "., new|n", Read: "status|dump|wait", Write: "up|migrate|create", Destroy: "drop|down|rollback|load"},
		Examples: `destroy dbmate --env-file .env.production drop`},
	{Names: "sqitch yoyo pgroll tern", Capability: policy.CapDatabase, Target: []source{{Find: appDatabase}}, Verbs: verbs{
		Offline: "., init|add|new|plan|bundle|rework|tag", Destroy: "revert|rebase|rollback|reapply", Write: "deploy|complete"},
		Examples: `destroy sqitch revert db:pg://shop@db.prod.acme.example/shop`},
	{Names: "atlas", Capability: policy.CapDatabase, Grammar: grammar{Valued: "-u --url --to --env --dir --dev-url"}, DryRun: "--dry-run",
		Target: []source{{Find: databaseFlag}}, Verbs: verbs{
			Offline: "migrate new|hash|diff|lint|validate, schema fmt", Destroy: "schema clean, migrate down", Write: "migrate apply|set"},
		Examples: `destroy atlas schema clean --url postgres://db.prod.acme.example/shop`},
	{Names: "sqlx diesel node-pg-migrate graphile-migrate sea-orm-cli migrate-mongo db-migrate aerich", Capability: policy.CapDatabase,
		Grammar: grammar{Valued: "--database-url -D --source"}, Target: []source{{Find: appDatabase}}, Verbs: verbs{
			Offline: "., create|init, migrate|migration add|generate", Read: "prepare|print-schema|status, migrate|migration info|list|pending|status",
			Write:   "up|upgrade|setup, migrate|migration ., migrate|migration run|up, database|db create|setup",
			Destroy: "down|downgrade|redo|reset, migrate|migration revert|redo|down|fresh|reset, database|db drop|reset"},
		Examples: `destroy DATABASE_URL=postgres://db.prod.acme.example/shop sqlx database reset -y`},
}

func prisma(c *call) {
	if c.Operand(0) == "db" && c.Operand(1) == "execute" {
		c.Did("db", "execute")
		c.Reach(genericSQLEffect(c.Input(cmp.Or(c.Value("--file"), "-")).Read()), c.Targets())
		return
	}
	c.ByTable()
	if shadow := c.Flag("--shadow-database-url"); shadow.Text != "" { // a shadow database is reset
		c.Reach(destroy, dsn(shadow).reaches(c))
	}
}

func withQueryVerb(c *call) {
	if c.Operand(0) == "query" {
		c.Did("query")
		c.Reach(c.UnlessDry(genericSQLEffect(cmp.Or(c.Operand(1), c.Input("-").Read()))), c.Targets())
		return
	}
	c.ByTable()
}

// everyVerb follows a tool that runs each of its operands in turn.
func everyVerb(c *call) {
	c.Offline()
	for _, verb := range slices.Clone(c.Operands) {
		one := *c
		one.Operands, one.Doubtful = []string{verb}, []bool{false}
		one.ByTable()
	}
}

func rails(c *call) {
	var tasks []string
	for _, operand := range c.Operands {
		if len(c.Set([]string{operand})) > 0 || strings.Contains(operand, " ") {
			tasks = append(tasks, operand)
		}
	}
	if c.Operands, c.Doubtful = tasks, make([]bool, len(tasks)); len(tasks) == 2 && !strings.Contains(tasks[0], ":") &&
		len(c.Stage(found{Text: tasks[1]})) > 0 { // the old form: rails console production
		c.Set([]string{"RAILS_ENV=" + tasks[1]})
	}
	rakeTask(c, c.Operand(0))
	switch verb := c.Operand(0); {
	case verb == "runner" || verb == "r":
		script := c.Operand(1)
		if strings.HasSuffix(script, ".rb") || script == "-" {
			script = c.Input(script).Read()
		}
		runsCode(c, script)
	case verb == "db:migrate" && c.Env.Get("VERSION") == "0":
		c.Reach(destroy, c.Targets())
	case strings.HasPrefix(verb, "test") || strings.HasPrefix(verb, "spec") || strings.HasPrefix(verb, "db:test"):
		runTests(c)
	case strings.Contains(verb, ":"):
		everyVerb(c)
	default:
		framework(c)
	}
}

// framework follows a framework's own command, whose console may be given its code and whose tests are a test run.
func framework(c *call) {
	verb, script := c.Operand(0), c.Value("-c --command --execute")
	console := slices.Contains([]string{"shell", "shell_plus", "tinker", "console", "c"}, verb)
	switch {
	case verb == "test":
		runTests(c)
	case console && script != "":
		runsCode(c, script)
	case console && c.Stdin != nil:
		runsCode(c, c.Stdin.Read())
	case (verb == "dbshell" || verb == "dbconsole" || verb == "db") && c.Stdin != nil:
		c.Did(verb)
		c.Reach(genericSQLEffect(c.Stdin.Read()), c.Targets())
	default:
		c.ByTable()
	}
}

func runsCode(c *call, script string) {
	c.Did(c.Operand(0))
	c.Reach(code.ORM(script), c.Targets())
}
