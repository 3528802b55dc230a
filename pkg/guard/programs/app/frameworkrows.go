package app

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

var frameworkRows = []engine.Program{
	{
		Names:      "rails rake",
		Capability: policy.CapDatabase,
		Model:      rails,
		Grammar:    flags.Grammar{Letters: "t", Switches: "--trace --sandbox", Valued: "-e --environment -p -b -f"},
		Target:     []engine.Source{{Find: railsDatabase}},
		Verbs: engine.Verbs{
			Offline: `., new|generate|g|destroy|d|routes|about|notes|stats|middleware|secret|version|assets:*|credentials:*|tmp:*|log:*,
				zeitwerk:*|webpacker:*|tailwindcss:*|importmap:*|app:*|rubocop*|lint*|build|-T,
				dartsass:*|css:*|javascript:*|shakapacker:*|vite:*|stimulus:*|i18n:js:*|brakeman*|standard*|annotate_routes|time:zones*, -T|--tasks`,
			Read:  "db:migrate:status*|db:version|db:schema:dump|db:structure:dump|db:abort_if_pending_migrations, console|c --sandbox",
			Write: "db:migrate|db:migrate:up|db:create*|db:seed|db:prepare|db:environment:set|data:migrate",
			Destroy: `db:drop*|db:reset*|db:purge*|db:setup|db:rollback*|db:schema:load*|db:structure:load|db:truncate_all|db:fixtures:load,
				db:migrate:down*|db:migrate:redo*|db:migrate:reset*|db:seed:replant`,
			Otherwise: policy.Unknown,
		},
		Examples: `
		destroy rails runner -e production 'Order.delete_all'
		unknown rails console -e production
		elsewhere RAILS_ENV=production rails assets:precompile
		write ssh shop-prod rails assets:precompile
		read ssh shop-prod rails routes
		elsewhere RAILS_ENV=production DATABASE_URL=postgres://localhost/shop_dev rails db:migrate`,
	},
	{
		Names:      "manage.py django-admin django",
		Capability: policy.CapDatabase,
		Model:      framework,
		Grammar:    flags.Grammar{Switches: "--noinput --fake", Valued: "--settings --database -c --command"},
		DryRun:     "--plan --check --dry-run",
		Target:     []engine.Source{{Find: djangoDatabase}},
		Verbs: engine.Verbs{
			Offline: `., help|check|startapp|startproject|makemigrations|makemessages|compilemessages|collectstatic|diffsettings|version,
				squashmigrations|findstatic|compress|tailwind|spectacular|generateschema|generate_swagger|graphql_schema|graph_models|show_urls`,
			Read:      "showmigrations|sqlmigrate|sqlflush|dumpdata|inspectdb",
			Write:     "migrate|loaddata|createsuperuser|changepassword|createcachetable",
			Unknown:   "shell*|dbshell|runserver*",
			Destroy:   "flush|reset_db|reset_schema|clearsessions|test, migrate * zero",
			Otherwise: policy.Unknown,
		},
		Examples: `destroy python manage.py migrate orders zero --settings shop.settings.production`,
	},
	{
		Names:      "artisan",
		Capability: policy.CapDatabase,
		Model:      framework,
		Grammar:    flags.Grammar{Valued: "--env --database --execute"},
		DryRun:     "--pretend --dry-run",
		Target:     []engine.Source{{Find: laravelDatabase}},
		Verbs: engine.Verbs{
			Offline: `., list|help|about|env|make:*|route:*|config:*|view:*|event:*|key:*|optimize*|storage:*|vendor:*|package:*|ide-helper:*,
				lang:publish|stub:publish|clear-compiled|inspire|pail|ziggy:*|wayfinder:*|l5-swagger:*|filament:upgrade|filament:assets|icons:*`,
			Read:      "migrate:status|db:show|db:table|db:monitor|model:show|queue:failed|schedule:list|schema:dump|horizon:status|horizon:list|octane:status|backup:list",
			Write:     "migrate|migrate:install|db:seed|up|down|queue:restart|queue:retry|cache:clear",
			Destroy:   "migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe|model:prune|queue:flush|queue:clear",
			Otherwise: policy.Unknown,
		},
		Examples: `write php artisan migrate --force --env=production`,
	},
	{
		Names:      "console",
		Capability: policy.CapDatabase,
		Model:      framework,
		Grammar:    flags.Grammar{Valued: "--env -e"},
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: symfonyDatabase}},
		Verbs: engine.Verbs{
			Offline: `., list|about|cache:*|debug:*|lint:*|make:*|assets:*|dotenv:dump|importmap:*|asset-map:*|translation:extract,
				router:match|config:dump*|tailwind:*|sass:*|doctrine:migrations:generate|doctrine:mapping:info`,
			Read:      "doctrine:*:status|doctrine:*:validate|doctrine:*:list|doctrine:migrations:diff|messenger:stats, doctrine:schema:* --dump-sql",
			Write:     "doctrine:*:migrate|doctrine:*:update|doctrine:*:create, doctrine:schema:update -f|--force",
			Destroy:   "doctrine:*:drop|doctrine:fixtures:load, doctrine:schema:drop -f|--force",
			Otherwise: policy.Unknown,
		},
		Examples: `destroy php bin/console doctrine:database:drop --force --env=prod`,
	},
	{
		Names:      "mix iex",
		Capability: policy.CapDatabase,
		Model:      mix,
		Target:     []engine.Source{{Find: ectoDatabase}},
		Verbs: engine.Verbs{
			Read:    "ecto.migrations|ecto.dump",
			Write:   "ecto.migrate|ecto.create|ecto.setup|setup",
			Unknown: "run|phx.server",
			Destroy: "ecto.drop|ecto.reset|ecto.rollback|ecto.load",
			Offline: "., *",
		},
		Examples: `
		destroy MIX_ENV=prod mix ecto.reset
		elsewhere MIX_ENV=prod mix release`,
	},
	{
		Names:      "strapi directus",
		Capability: policy.CapDatabase,
		Target:     []engine.Source{{Find: appDatabase}},
		Verbs: engine.Verbs{
			Offline:   "., build|generate|ts:*|version|report|init|routes:list",
			Read:      "export|configuration:dump|count, schema snapshot",
			Destroy:   "import",
			Otherwise: policy.Unknown,
		},
		Examples: `
		destroy DATABASE_URL=postgres://db.prod.acme.example/shop strapi import -f shop.tar
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop strapi build`,
	},
}
