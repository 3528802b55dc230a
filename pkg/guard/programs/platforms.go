package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/shell"
	"relaybay/pkg/guard/statement"
	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/guard/trace"
	"relaybay/pkg/policy"
)

var platformPrograms = []program{
	{Names: "heroku", Capability: policy.CapDeploy, Model: heroku,
		Grammar: grammar{Valued: "-a --app -r --remote -c --command --confirm -t --to -f --file -n --num -e --env -s --size"},
		Target:  []source{{Find: herokuApp}}, Verbs: verbs{
			Offline: "., login|logout|auth:*|help|version|plugins*|local*|git:*|update|apps|status|whoami",
			Read: `logs|releases|ps|config|addons|domains|certs|access|drains|features|buildpacks|maintenance|pipelines|open|pg|redis,
				pg:ps|pg:locks|pg:outliers|pg:bloat|pg:diagnose|pg:backups|pg:backups:url|pg:pull|pg:credentials|pg:credentials:url,
				releases:output, ps:scale|ps:type .`,
			Write:   "maintenance:*|pg:backups:capture|pg:kill*|ps:kill|ps:type|config:unset|domains:remove|container:*|builds:*",
			Unknown: "pg:psql|psql|redis:cli|ps:exec|console", Destroy: "pg:copy|pg:push"},
		Examples: `
		destroy heroku pg:psql -a acme-shop-live -c 'TRUNCATE carts'
		write heroku run -a acme-shop-live -- rails db:migrate
		write heroku pipelines:promote -a acme-shop-staging
		destroy heroku apps:destroy acme-shop-live
		destroy heroku pg:copy acme-shop-staging::DATABASE DATABASE -a acme-shop-live`},
	{Names: "fly flyctl", Capability: policy.CapDeploy, Model: fly, Grammar: grammar{Valued: "-a --app -c --config -C --command -r --region -i"},
		Target: []source{{Find: flyApp}}, Verbs: verbs{
			Offline: "., auth|version|help|docs|orgs|platform|doctor, config validate, apps list, deploy --build-only",
			Read:    "releases|proxy|open|dashboard|checks, config save|env, sftp get, ssh sftp get, scale show",
			Write:   "launch|scale, machine|machines|m kill|run|clone, volumes|vol extend|fork, ips allocate*",
			Unknown: "console, ssh *, postgres|pg|mpg|redis connect", Destroy: "ips release"},
		Examples: `
		read fly secrets list -a shop-edge
		destroy fly ssh console -a shop-edge -C 'rm -rf /data'`},
	{Names: "vercel vc", Capability: policy.CapDeploy, Grammar: grammar{Valued: "--target --environment -t --token -S --scope --cwd -e -b -m"},
		Target: []source{{Find: vercelTarget}}, Verbs: verbs{
			Offline: "dev|build|link|login|logout|whoami|init|help|teams|switch",
			Read:    "pull, env pull", Write: "., deploy|alias, ./*|/*|dist|out"},
		Examples: `
		destroy vercel env rm API_KEY production
		write vercel promote shop-abc123.vercel.app
		elsewhere vercel build --prod`},
	{Names: "netlify ntl netlify-cli", Capability: policy.CapDeploy, Grammar: grammar{Valued: "-s --site --context -d --dir --alias -m --auth"},
		Target: []source{{Find: netlifyTarget}}, Verbs: verbs{Offline: "., dev|build|serve|link|unlink|login|logout|init|help"},
		Examples: `
		write netlify deploy --prod --dir dist
		elsewhere netlify deploy --dir dist`},
	{Names: "railway", Capability: policy.CapDeploy, Model: railway,
		Grammar: grammar{Valued: "-e --environment -s --service -p --project"}, Target: []source{{Find: railwayTarget}},
		Verbs: verbs{
			Offline: "., login|logout|whoami|link|unlink|init|docs|help|environment|service", Read: "variables|domain|open",
			Write: "up, variables --set, variables set", Unknown: "connect|ssh|shell", Destroy: "down, environment|variables delete"},
		Examples: `
		write railway up -e production
		destroy railway run --environment production npx prisma migrate reset`},
	{Names: "firebase firebase-tools", Capability: policy.CapDeploy, Model: firebase, Grammar: grammar{Valued: "-P --project --only --token -m"},
		DryRun: "--dry-run", Target: []source{{Find: firebaseProject}}, Verbs: verbs{
			Offline: "., login*|logout|init|use|serve|emulators:*|projects:list|hosting:channel:*|setup:*",
			Read:    "functions:secrets:access", Destroy: "database:set|database:update"},
		Examples: `destroy firebase firestore:delete --all-collections -P acme-live-7731`},
	{Names: "supabase", Capability: policy.CapDeploy, Model: supabase, DryRun: "--dry-run",
		Grammar: grammar{Valued: "--project-ref --project-id --db-url --workdir -f --file -s --schema -p --password"},
		Target:  []source{{Find: supabaseProject}}, Verbs: verbs{
			Offline: "., init|login|logout|link|unlink|start|stop|status|completion|services, * new|serve, projects|orgs list",
			Read:    "gen|inspect, db pull|lint", Write: "migration up|repair|squash", Destroy: "migration down"},
		Examples: `
		write supabase db push --db-url postgres://db.prod.acme.example/shop
		destroy supabase projects delete livzxcvbnmlkjhgfdsap`},
	{Names: "wrangler", Capability: policy.CapDeploy, Model: wrangler, DryRun: "--dry-run",
		Grammar: grammar{Valued: "--name --project-name --branch --command --file -c --config --binding --namespace-id"},
		Target:  []source{{Flag: "-e --env", Env: "CLOUDFLARE_ENV", As: policy.NameStage}, {Find: cloudflareResources}},
		Verbs: verbs{
			Offline: "., init|dev|types|login|logout|whoami|docs|generate, pages dev, * --local, d1 migrations create",
			Write:   "secret bulk"},
		Examples: `
		write wrangler deploy --env production
		destroy wrangler d1 execute shop -e production --remote --command 'DROP TABLE carts'
		elsewhere wrangler d1 execute shop -e production --command 'DROP TABLE carts'`},
	{Names: "kamal", Capability: policy.CapDeploy, Model: kamal, Grammar: grammar{Valued: "-d --destination -c --config-file -h --hosts -r --roles"},
		Target: []source{{Find: kamalTarget}}, Verbs: verbs{
			Offline: "., init|config|version|help|docs|secrets|build|registry",
			Read:    "audit|details, app containers|images|details|version, * logs|details", Write: "setup|lock, * boot|maintenance|live",
			Unknown: "console|shell|dbc"},
		Examples: `
		destroy kamal app exec -d production 'bin/rails db:drop'
		write kamal deploy -d production`},
	{Names: "cap mina dep", Capability: policy.CapDeploy, DryRun: "-n --dry-run", Model: capistrano,
		Verbs:    verbs{Offline: "., install, -T|--tasks", Read: "doctor*|deploy:check|deploy:pending", Write: "deploy*"},
		Examples: `write cap production deploy:rollback`},
}

func herokuApp(c *call) []target {
	app := c.Flag("-a --app")
	if strings.HasPrefix(c.Operand(0), "apps:") || lexicon.In("destroy info", c.Operand(0)) {
		app = trace.First(app, c.Given(c.Operand(1)))
	}
	if remote := c.Value("-r --remote"); app.Text == "" && (remote != "" || c.Env.Get("HEROKU_APP") == "") {
		config := repository(c).Config
		for _, name := range config.Remotes() {
			host, linked, _ := strings.Cut(policy.RepositoryName(config.Get("remote."+name+".url")), "/")
			if wanted := cmp.Or(remote, config.Get("heroku.remote"), name); strings.HasSuffix(host, "heroku.com") && wanted == name {
				if app.Text == "" || name == "heroku" {
					app = found{Text: linked, After: ", by its git remote"}
				}
			}
		}
	}
	return c.Cloud("heroku", trace.First(app, c.Variable("HEROKU_APP")))
}

func heroku(c *call) {
	switch verb := c.Operand(0); {
	case verb == "git:remote":
		repository(c).Config.Set("remote."+cmp.Or(c.Value("-r --remote"), "heroku")+".url", "https://git.heroku.com/"+c.Value("-a --app"))
	case lexicon.In("run run:detached", verb):
		c.Did(verb)
		c.Remote(c.Targets()).Shell(herokuCommand(c.Argv[slices.Index(c.Argv, verb)+1:]))
	case verb == "pipelines:promote": // to the apps that are named or, with none, to all that come after it
		c.Did(verb)
		for _, app := range c.Atlas().Own(policy.NameCloud) {
			if to := c.Value("-t --to"); app.Part == "heroku" && (to == "" || slices.Contains(strings.Split(to, ","), app.Name)) {
				c.Reach(write, c.Cloud("heroku", found{Text: app.Name}))
			}
		}
	case lexicon.In("pg:psql psql", verb):
		c.Did(verb)
		script := cmp.Or(c.Value("-c --command"), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())
		(&session{call: c.Using(policy.CapDatabase), server: c.Targets(), dialect: statement.Postgres}).sql(script)
	default:
		c.ByTable()
		if verb == "config:get" && len(c.Targets()) > 0 {
			c.Out = shell.Text(c.StandIn(c.Targets()))
		}
	}
}

// herokuCommand gives the script that `heroku run` makes of its words. It takes its own flags from anywhere among them.
func herokuCommand(words []string) string {
	var command []string
	for i := 0; i < len(words); i++ {
		name, _, joined := strings.Cut(words[i], "=")
		switch own := lexicon.In("-a --app -r --remote -s --size", name); {
		case own && !joined:
			i++
		case !own && (len(command) > 0 || !strings.HasPrefix(name, "-")):
			command = append(command, words[i])
		}
	}
	if len(command) == 1 {
		return command[0]
	}
	return cmp.Or(shell.Join(command), "sh")
}

func flyApp(c *call) []target {
	app := trace.First(c.Flag("-a --app"), c.Variable("FLY_APP"))
	if lexicon.In("apps app", c.Operand(0)) && c.Operand(2) != "" || c.Operand(0) == "destroy" {
		app = c.Given(c.Operand(len(c.Operands) - 1))
	}
	if file := c.Value("-c --config"); app.Text == "" && file != "" {
		app = trace.FromFile(file, surroundings.ReadDocument(c.Place, c.Path(file)).Get("app").Text())
	} else if app.Text == "" {
		app = c.InFile("fly.toml", "app")
	}
	return c.Cloud("fly", app)
}

func fly(c *call) {
	switch script := c.Value("-C --command"); {
	case script != "":
		c.Did(c.Operands...)
		c.Remote(c.Targets()).Shell(script)
	default:
		c.ByTable()
		if local, _, _ := strings.Cut(c.Operand(1), ":"); c.Operand(0) == "proxy" {
			c.Tunnel(number(local), c.Targets())
		}
	}
}

// productionOf gives the production side of a site that also has previews:
// the linked site where the map lists it, and otherwise the stage of that name.
func productionOf(c *call, provider string, site found) []target {
	if targets := c.Cloud(provider, site); len(targets) > 0 {
		return targets
	}
	if targets := c.Stage(found{Text: "production"}); len(targets) > 0 {
		return targets
	}
	return c.Stage(found{Text: "prod"})
}

func vercelTarget(c *call) []target {
	c.Dir = c.Path(c.Value("--cwd"))
	site, stage := trace.First(c.Variable("VERCEL_PROJECT_ID"), c.InFile(".vercel/project.json", "projectId")), c.Value("--target --environment")
	switch verb := c.Operand(0); {
	case verb == "env" && stage == "":
		stage = c.Operand(len(c.Operands) - 1)
	case lexicon.In("remove rm project projects", verb):
		return append(resources(c, "vercel", c.Operands), handedArguments(c, c.Operands)...)
	case verb == "alias" || verb == "domains":
		return handedArguments(c, c.Operands)
	case lexicon.In("promote rollback", verb) || c.Has("--prod --production"):
		stage = "production"
	}
	if stage == "production" {
		return productionOf(c, "vercel", site)
	}
	return append(c.Stage(found{Text: stage}), handedArguments(c, c.From(1))...)
}

func netlifyTarget(c *call) []target {
	site := trace.First(c.Flag("-s --site"), c.Variable("NETLIFY_SITE_ID"), c.InFile(".netlify/state.json", "siteId"))
	switch context := c.Value("--context"); {
	case c.Has("--prod -p --prod-if-unlocked") || context == "production":
		return productionOf(c, "netlify", site)
	case c.Operand(0) == "deploy" || context != "":
		return nil
	}
	return append(c.Cloud("netlify", site), resources(c, "netlify", c.Operands)...)
}

const railwaySwitch = "railway environment"

func railwayTarget(c *call) []target {
	linked := surroundings.ReadDocument(c.Place, c.Path("~/.railway/config.json")).Get("projects", c.Dir)
	stage := trace.First(c.Flag("-e --environment"), c.Switches[railwaySwitch], c.Variable("RAILWAY_ENVIRONMENT"),
		found{Text: linked.Get("environmentName").Text(), After: ", the linked environment"})
	if c.Operand(0) == "environment" {
		stage = trace.First(c.Given(c.Operand(2)), stage)
	}
	if targets := append(c.Stage(stage), resources(c, "railway", c.Words())...); len(targets) > 0 {
		return targets
	}
	link := found{After: ", the linked project"}
	return append(c.Cloud("railway", link.With(linked.Get("environment").Text())), c.Cloud("railway", link.With(linked.Get("project").Text()))...)
}

func railway(c *call) {
	switch verb := c.Operand(0); {
	case verb == "run" || verb == "local":
		c.Did(verb)
		c.Args = grammar{Valued: c.Program.Valued, StopAt: 2}.Parse(c.Argv[1:])
		withVariablesOf(c, c.Targets()).Start(c.From(1)...)
	case verb == "environment" && len(c.Operands) == 2:
		c.Switch(railwaySwitch, c.Given(c.Operand(1)))
	case verb == "link":
		c.Switch(railwaySwitch, c.Flag("-e --environment"))
	default:
		c.ByTable()
	}
}

func firebaseProject(c *call) []target {
	active := surroundings.ReadDocument(c.Place, c.Path("~/.config/configstore/firebase-tools.json")).Get("activeProjects", c.Dir).Text()
	project := trace.First(c.Flag("-P --project"), c.Switches["firebase"], found{Text: active, After: ", the active project"})
	if aliased := c.InFile(".firebaserc", "projects."+cmp.Or(project.Text, "default")); aliased.Text != "" {
		if targets := c.Cloud("firebase", aliased); len(targets) > 0 {
			return targets
		}
	}
	return append(c.Cloud("firebase", project), c.Stage(project)...)
}

func firebase(c *call) {
	if c.Operand(0) == "use" && c.Operand(1) != "" {
		c.Switch("firebase", c.Given(c.Operand(1)))
	}
	c.ByTable()
}

// supabaseProject minds that some commands act on the local stack unless told otherwise, and the rest on the linked project.
func supabaseProject(c *call) []target {
	c.Dir = c.Path(c.Value("--workdir"))
	action := c.Operand(0) + ":" + c.Operand(1)
	switch {
	case c.Has("--db-url"):
		return dsn(c.Flag("--db-url")).reaches(c)
	case c.Has("--local"), lexicon.In("db:reset db:diff db:lint db:start db:query migration:up migration:down migration:squash seed:buckets test:db",
		action) && !c.Has("--linked"):
		return nil
	case c.Operand(0) == "projects":
		return resources(c, "supabase", c.Operands)
	}
	return c.Cloud("supabase", c.Yield(source{
		Flag: "--project-ref --project-id", Switch: "supabase", Env: "SUPABASE_PROJECT_ID", File: "supabase/.temp/project-ref",
	}))
}

func supabase(c *call) {
	if c.Operand(0) == "link" {
		c.Switch("supabase", found{Text: c.Value("--project-ref"), After: ", the project linked earlier in the command"})
	}
	if c.Operand(0) == "db" && c.Operand(1) == "query" {
		c.Reach(genericSQLEffect(cmp.Or(c.Operand(2), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())), c.Targets())
		return
	}
	c.ByTable()
}

func cloudflareResources(c *call) []target {
	name := c.Flag("--name --project-name")
	if stage := c.Value("-e --env"); stage == "" {
		name = trace.First(name, c.InFile("wrangler.toml wrangler.jsonc wrangler.json", "name"))
	} else {
		name = trace.First(name, c.InFile("wrangler.toml wrangler.jsonc wrangler.json", "env."+stage+".name"))
	}
	words := c.Words()
	for i := range words {
		words[i], _, _ = strings.Cut(words[i], "/") // an object is bucket/key
	}
	return append(c.Cloud("cloudflare", name), resources(c, "cloudflare", words)...)
}

func wrangler(c *call) {
	local := c.Operand(0) == "d1" && lexicon.In("execute migrations export", c.Operand(1)) && !c.Has("--remote")
	switch {
	case local:
		c.Offline()
	case c.Operand(0) == "d1" && c.Operand(1) == "execute":
		c.Did("d1", "execute")
		c.Reach(genericSQLEffect(cmp.Or(c.Value("--command"), c.Input(c.Value("--file")).Read())), c.Targets())
	default:
		c.ByTable()
	}
}

func kamalTarget(c *call) []target {
	destination, file := c.Flag("-d --destination"), cmp.Or(c.Value("-c --config-file"), "config/deploy.yml")
	if destination.Text != "" {
		file = strings.TrimSuffix(file, ".yml") + "." + destination.Text + ".yml"
	}
	targets, servers := c.Stage(destination), surroundings.ReadDocument(c.Place, c.Path(file)).Get("servers")
	hosts := servers.Texts()
	for _, role := range servers.Entries() {
		hosts = slices.Concat(hosts, role.Texts(), role.Get("hosts").Texts())
	}
	for _, host := range hosts {
		targets = append(targets, sshHost(c, trace.FromFile(file, host), "")...)
	}
	return targets
}

func kamal(c *call) {
	if at := slices.Index(c.Operands, "exec"); at > 0 {
		c.Did(c.Operands[:at+1]...)
		if c.Operand(0) == "accessory" {
			at++
		}
		c.Remote(c.Targets()).Shell(strings.Join(c.From(at+1), " "))
		return
	}
	c.ByTable()
}

// capistrano takes its stage from among its tasks.
func capistrano(c *call) {
	var targets []target
	tasks := slices.DeleteFunc(slices.Clone(c.Operands), func(operand string) bool {
		selected := c.Stage(c.Given(operand))
		targets = append(targets, selected...)
		return len(selected) > 0 || strings.Contains(operand, "=")
	})
	c.Offline()
	for _, task := range tasks {
		c.Operands, c.Doubtful = []string{task}, []bool{false}
		c.Reach(c.Verb(), targets)
	}
}
