package app

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

var migrationRows = []engine.Program{
	{
		Names:      "prisma",
		Capability: policy.CapDatabase,
		Model:      prisma,
		Grammar:    flags.Grammar{Valued: "--schema --url --from-url --to-url --shadow-database-url --file --name"},
		Target:     []engine.Source{{Find: prismaDatabase}},
		Verbs: engine.Verbs{
			Offline: "., generate|format|validate|init|version|debug|help",
			Read:    "migrate status|diff, db pull, introspect",
			Write:   "migrate deploy|resolve, db push|seed, migrate dev --create-only",
			Unknown: "studio",
			Destroy: "migrate reset|dev, db push --force-reset|--accept-data-loss",
		},
		Examples: `destroy npx prisma db execute --url "$LIVE_DATABASE_URL" --file db/reset.sql`,
	},
	{
		Names:      "drizzle-kit",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--config --url --dialect --schema"},
		Target:     []engine.Source{{Find: drizzleDatabase}},
		Verbs: engine.Verbs{
			Offline: "., generate*|check*|up*|drop|export",
			Read:    "pull|introspect*",
			Write:   "migrate|push*",
			Unknown: "studio",
			Destroy: "push* --force",
		},
		Examples: `destroy DATABASE_URL=postgres://db.prod.acme.example/shop drizzle-kit push --force`,
	},
	{
		Names:      "knex",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--env --knexfile --cwd --client"},
		Target:     []engine.Source{{Find: nodeDatabase}},
		Verbs: engine.Verbs{
			Offline: "., init|*:make",
			Read:    "migrate:status|migrate:list|migrate:currentVersion",
			Write:   "migrate:latest|migrate:up|migrate:unlock|seed:run",
			Destroy: "migrate:rollback|migrate:down",
		},
		Examples: `destroy knex migrate:rollback --all --env production`,
	},
	{
		Names:      "sequelize sequelize-cli",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--env --url --config --name --to"},
		Target:     []engine.Source{{Find: nodeDatabase}},
		Verbs: engine.Verbs{
			Offline: "., init*|*:generate|migration:create|model:create|seed:create",
			Read:    "db:migrate:status",
			Write:   "db:migrate|db:seed|db:seed:all|db:create",
			Destroy: "db:drop|db:migrate:undo*|db:seed:undo*",
		},
		Examples: `destroy NODE_ENV=production sequelize-cli db:drop`,
	},
	{
		Names:      "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
		Capability: policy.CapDatabase,
		Model:      withQueryVerb,
		Grammar:    flags.Grammar{Valued: "-d --dataSource"},
		Target:     []engine.Source{{Find: typeormDatabase}},
		Verbs: engine.Verbs{
			Offline: "., init|version|entity:create|migration:create|subscriber:create",
			Read:    "migration:show|migration:generate|migration:list|migration:pending|schema:log",
			Write:   "migration:run|migration:up|schema:update|schema:create|cache:clear",
			Destroy: "schema:drop|schema:sync|schema:fresh|migration:revert|migration:down|migration:fresh",
		},
		Examples: `read DB_HOST=db.prod.acme.example typeorm query 'SELECT 1' -d src/db.ts`,
	},
	{
		Names:      "alembic",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "-c --config -n --name -x -m"},
		Target:     []engine.Source{{Find: alembicDatabase}},
		Verbs: engine.Verbs{
			Offline: "., init|revision|history|heads|branches|show|merge|edit|list_templates, upgrade|downgrade|stamp --sql",
			Read:    "current|check, revision --autogenerate",
			Write:   "upgrade|stamp",
			Destroy: "downgrade",
		},
		Examples: `elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop alembic upgrade head --sql`,
	},
	{
		Names:      "flask",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--app -A"},
		Target:     []engine.Source{{Find: appDatabase}},
		Verbs: engine.Verbs{
			Offline:   "., routes, db init|revision|history|heads|show",
			Read:      "db current|check|migrate",
			Write:     "db upgrade|stamp",
			Destroy:   "db downgrade",
			Otherwise: policy.Unknown,
		},
		Examples: `write DATABASE_URL=postgres://db.prod.acme.example/shop flask db upgrade`,
	},
	{
		Names:      "flyway",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true},
		Model:      everyVerb,
		Target:     []engine.Source{{Find: propertiesDatabase}},
		Verbs:      engine.Verbs{Offline: "., version|help", Read: "info|validate|check", Write: "migrate|baseline|repair", Destroy: "clean|undo"},
		Examples:   `destroy flyway -url=jdbc:postgresql://db.prod.acme.example/shop info clean migrate`,
	},
	{
		Names:      "liquibase",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true, Valued: "-url -defaults-file -changelog-file -username"},
		Target:     []engine.Source{{Find: propertiesDatabase}},
		Verbs: engine.Verbs{
			Offline: "., init|checks",
			Read:    "status|history|validate|diff*|snapshot*|generate*|list-locks|connect|*-sql|*SQL|*Sql, update-sql|rollback-sql|rollback-count-sql",
			Write:   "update|update-count|update-to-tag|tag|changelog-sync|changelogSync|release-locks|clear-checksums",
			Destroy: "drop-all|dropAll|rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate|rollback-one-*",
		},
		Examples: `read liquibase --url jdbc:postgresql://db.prod.acme.example/shop update-sql`,
	},
	{
		Names:      "goose",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true, Valued: "-dir -table -env"},
		Model:      goose,
		Verbs:      engine.Verbs{Offline: "., create|fix|validate", Read: "status|version", Write: "up*", Destroy: "down*|reset|redo"},
		Examples:   `destroy goose -dir db postgres 'host=db.prod.acme.example dbname=shop' reset`,
	},
	{
		Names:      "migrate sql-migrate",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Words: true, Valued: "-database -path -source -env -dir -ext"},
		Target:     []engine.Source{{Find: databaseFlag}},
		Verbs:      engine.Verbs{Offline: "create|new", Read: "version|status", Write: "up|force|goto", Destroy: "down|drop|redo"},
		Examples: `
		destroy migrate -path db -database postgres://db.prod.acme.example/shop down 1
		unknown ssh shop-prod /app/bin/migrate`,
	},
	{
		Names:      "dbmate",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "-u --url -e --env --env-file -d --migrations-dir"},
		Target:     []engine.Source{{Find: dbmateDatabase}},
		Verbs:      engine.Verbs{Offline: "., new|n", Read: "status|dump|wait", Write: "up|migrate|create", Destroy: "drop|down|rollback|load"},
		Examples:   `destroy dbmate --env-file .env.production drop`,
	},
	{
		Names:      "sqitch yoyo pgroll tern",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Find: appDatabase}},
		Verbs: engine.Verbs{
			Read:    engine.UsualReads,
			Offline: "., init|add|new|plan|bundle|rework|tag",
			Destroy: "revert|rebase|rollback|reapply",
			Write:   "deploy|complete",
		},
		Examples: `destroy sqitch revert db:pg://shop@db.prod.acme.example/shop`,
	},
	{
		Names:      "dbt",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "-t --target --profile --profiles-dir --project-dir -s --select --exclude --vars"},
		Target:     []engine.Source{{Find: dbtTarget}},
		Verbs: engine.Verbs{
			Offline: "., init|deps|clean|parse|ls|list, docs serve",
			Read:    "compile|test|debug|show|source|docs",
			Write:   "run|build|seed|snapshot|clone|retry",
			Destroy: "run|build|seed -f|--full-refresh",
		},
		Examples: `
		write dbt build -t prod
		elsewhere dbt parse --target prod`,
	},
	{
		Names:      "atlas",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "-u --url --to --env --dir --dev-url"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: databaseFlag}},
		Verbs: engine.Verbs{
			Read:    engine.UsualReads,
			Offline: "migrate new|hash|diff|lint|validate, schema fmt",
			Destroy: "schema clean, migrate down",
			Write:   "migrate apply|set",
		},
		Examples: `destroy atlas schema clean --url postgres://db.prod.acme.example/shop`,
	},
	{
		Names:      "sqlx diesel node-pg-migrate graphile-migrate sea-orm-cli migrate-mongo db-migrate aerich",
		Capability: policy.CapDatabase,
		Grammar:    flags.Grammar{Valued: "--database-url -D --source"},
		Target:     []engine.Source{{Find: appDatabase}},
		Verbs: engine.Verbs{
			Offline: "., create|init, migrate|migration add|generate",
			Read:    engine.UsualReads + ", " + "prepare|print-schema|status, migrate|migration info|list|pending|status",
			Write:   "up|upgrade|setup, migrate|migration ., migrate|migration run|up, database|db create|setup",
			Destroy: "down|downgrade|redo|reset, migrate|migration revert|redo|down|fresh|reset, database|db drop|reset",
		},
		Examples: `destroy DATABASE_URL=postgres://db.prod.acme.example/shop sqlx database reset -y`,
	},
}
