package programs

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
)

var platformPrograms = []program{
	{
		Names:      "heroku",
		Capability: policy.CapDeploy,
		Model:      heroku,
		Grammar:    grammar{Letters: "x", Switches: "--tail --exit-code", Valued: "-a --app -r --remote -c --command --confirm -t --to -f --file -n --num -e --env -s --size"},
		Target:     []source{{Find: herokuApp}},
		Verbs: verbs{
			Offline: "., login|logout|auth:*|help|version|plugins*|local*|git:*|update|apps|status|whoami",
			Read: "*:info|*:get|*:list|*:wait|info" + ", " + `logs|releases|ps|config|addons|domains|certs|access|drains|features|buildpacks|maintenance|pipelines|open|pg|redis,
				pg:ps|pg:locks|pg:outliers|pg:bloat|pg:diagnose|pg:backups|pg:backups:url|pg:pull|pg:credentials|pg:credentials:url,
				releases:output|builds:info|builds:output, ps:scale|ps:type .`,
			Write: "maintenance:*|pg:backups:capture|pg:kill*|ps:kill|ps:type|config:unset|domains:remove|container:*|builds:*, " +
				"*:stats-reset, pg:backups capture|cancel|schedule|unschedule",
			Unknown: "pg:psql|psql|redis:cli|ps:exec|console",
			Destroy: "pg:copy|pg:push|container:rm, pg:backups restore|delete",
		},
		Examples: `
		destroy heroku pg:psql -a acme-shop-live -c 'TRUNCATE carts'
		write heroku run -a acme-shop-live -- rails db:migrate
		write heroku pipelines:promote -a acme-shop-staging
		destroy heroku apps:destroy acme-shop-live
		destroy heroku pg:copy acme-shop-staging::DATABASE DATABASE -a acme-shop-live`,
	},
	{
		Names:      "gigalixir scalingo clever",
		Capability: policy.CapDeploy,
		Grammar:    grammar{Valued: "-a --app --app_name"},
		Target:     []source{{Find: appOfRemote}},
		Verbs: verbs{
			Offline: "., login|logout|help|version|apps|account*",
			Read:    "logs|status|stats|*:list|*:get|*-list|*-info" + ", " + "config|env|ps|pg|releases|domains|pg:backups",
			Unknown: "run|*console|*ssh|*psql",
		},
		Examples: `elsewhere gigalixir pg:destroy -a scratch`,
	},
	{
		Names:      "fly flyctl",
		Capability: policy.CapDeploy,
		Model:      fly,
		Grammar:    grammar{Valued: "-a --app -c --config -C --command -r --region -i -o --org -t --access-token"},
		Target:     []source{{Find: flyApp}},
		Verbs: verbs{
			Offline: "., auth|version|help|docs|orgs|platform|doctor, config validate, apps list, deploy --build-only",
			Read:    engine.UsualReads + ", " + "releases|proxy|open|dashboard|checks, config save|env, sftp get, ssh sftp get, scale show",
			Write:   "launch|scale, machine|machines|m kill|run|clone, volumes|vol extend|fork, ips allocate*",
			Unknown: "console, ssh *, postgres|pg|mpg|redis connect",
			Destroy: "ips release",
		},
		Examples: `
		read fly secrets list -a shop-edge
		destroy fly ssh console -a shop-edge -C 'rm -rf /data'`,
	},
	{
		Names:      "vercel vc",
		Capability: policy.CapDeploy,
		Model:      vercel,
		Grammar:    grammar{Valued: "--target --environment -t --token -S --scope --cwd -e --env -b --build-env -m --meta"},
		Target:     []source{{Find: vercelTarget}},
		Verbs: verbs{
			Offline: "dev|build|link|login|logout|whoami|init|help|teams|switch",
			Read:    engine.UsualReads + ", " + "pull, env pull",
			Write:   "., deploy|alias, ./*|/*|dist|out",
		},
		Examples: `
		destroy vercel env rm API_KEY production
		write vercel promote shop-abc123.vercel.app
		elsewhere vercel build --prod`,
	},
	{
		Names:      "netlify ntl netlify-cli",
		Capability: policy.CapDeploy,
		Model:      netlify,
		Grammar:    grammar{Valued: "-s --site --context -d --dir --alias -m --auth"},
		Target:     []source{{Find: netlifyTarget}},
		Verbs:      verbs{Read: "status*|logs*|watch|open*|*:list|*:get|*:info", Offline: "., dev|build|serve|link|unlink|login|logout|init|help"},
		Examples: `
		write netlify deploy --prod --dir dist
		elsewhere netlify deploy --dir dist`,
	},
	{
		Names:      "railway",
		Capability: policy.CapDeploy,
		Model:      railway,
		Grammar:    grammar{Valued: "-e --environment -s --service -p --project"},
		Target:     []source{{Find: railwayTarget}},
		Verbs: verbs{
			Offline: "., login|logout|whoami|link|unlink|init|docs|help|environment|service",
			Read:    engine.UsualReads + ", " + "variables|domain|open",
			Write:   "up, variables --set, variables set",
			Unknown: "connect|ssh|shell",
			Destroy: "down, environment|variables delete",
		},
		Examples: `
		write railway up -e production
		destroy railway run --environment production npx prisma migrate reset`,
	},
	{
		Names:      "firebase firebase-tools",
		Capability: policy.CapDeploy,
		Model:      firebase,
		Grammar:    grammar{Valued: "-P --project --only --token -m"},
		DryRun:     "--dry-run",
		Target:     []source{{Find: firebaseProject}},
		Verbs: verbs{
			Offline: "., login*|logout|init|use|serve|emulators:*|projects:list|hosting:channel:*|setup:*",
			Read:    "*:list|*:get|*:log|*:describe|*:export|*:sdkconfig|firestore:indexes|firestore:locations|open" + ", " + "functions:secrets:access",
			Destroy: "database:set|database:update",
		},
		Examples: `destroy firebase firestore:delete --all-collections -P acme-live-7731`,
	},
	{
		Names:      "supabase",
		Capability: policy.CapDeploy,
		Model:      supabase,
		DryRun:     "--dry-run",
		Grammar:    grammar{Valued: "--project-ref --project-id --db-url --workdir -f --file -s --schema -p --password"},
		Target:     []source{{Find: supabaseProject}},
		Verbs: verbs{
			Offline: "., init|login|logout|link|unlink|start|stop|status|completion|services, * new|serve, projects|orgs list",
			Read:    engine.UsualReads + ", " + "gen|inspect, db pull|lint",
			Write:   "migration up|repair|squash",
			Destroy: "migration down",
		},
		Examples: `
		write supabase db push --db-url postgres://db.prod.acme.example/shop
		destroy supabase projects delete livzxcvbnmlkjhgfdsap`,
	},
	{
		Names:      "wrangler",
		Capability: policy.CapDeploy,
		Model:      wrangler,
		DryRun:     "--dry-run",
		Grammar:    grammar{Valued: "--name --project-name --branch --command --file -c --config --binding --namespace-id"},
		Target:     []source{{Flag: "-e --env", Env: "CLOUDFLARE_ENV", As: policy.NameStage}, {Find: cloudflareResources}},
		Verbs: verbs{
			Read:    engine.UsualReads,
			Offline: "., init|dev|types|login|logout|whoami|docs|generate, pages dev, * --local, d1 migrations create",
			Write:   "secret bulk",
		},
		Examples: `
		write wrangler deploy --env production
		destroy wrangler d1 execute shop -e production --remote --command 'DROP TABLE carts'
		elsewhere wrangler d1 execute shop -e production --command 'DROP TABLE carts'`,
	},
	{
		Names:      "kamal",
		Capability: policy.CapDeploy,
		Model:      kamal,
		Grammar:    grammar{Valued: "-d --destination -c --config-file -h --hosts -r --roles"},
		Target:     []source{{Find: kamalTarget}},
		Verbs: verbs{
			Offline: "., init|config|version|help|docs|secrets|build|registry",
			Read:    engine.UsualReads + ", " + "audit|details, app containers|images|details|version, * logs|details",
			Write:   "setup|lock, * boot|maintenance|live",
			Unknown: "console|shell|dbc",
		},
		Examples: `
		destroy kamal app exec -d production 'bin/rails db:drop'
		write kamal deploy -d production`,
	},
	{
		Names:      "cap mina dep",
		Capability: policy.CapDeploy,
		DryRun:     "-n --dry-run",
		Model:      capistrano,
		Verbs:      verbs{Offline: "., install, -T|--tasks", Read: "doctor*|deploy:check|deploy:pending", Write: "deploy*"},
		Examples:   `write cap production deploy:rollback`,
	},
}
