package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

func herokuApp(c *call) []target {
	app := c.Flag("-a --app")
	if strings.HasPrefix(c.Operand(0), "apps:") || lexicon.In("destroy info", c.Operand(0)) {
		app = engine.First(app, c.Given(c.Operand(1)))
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
	return c.Cloud("heroku", engine.First(app, c.Variable("HEROKU_APP")))
}

func heroku(c *call) {
	switch verb := c.Operand(0); {
	case verb == "git:remote":
		repository(c).Config.Set("remote."+cmp.Or(c.Value("-r --remote"), "heroku")+".url", "https://git.heroku.com/"+c.Value("-a --app"))
	case lexicon.In("run run:detached", verb):
		c.SetAction(verb)
		c.Remote(c.Targets()).Shell(herokuCommand(c.Argv[slices.Index(c.Argv, verb)+1:]))
	case verb == "local:run":
		c.Start(append([]string{"foreman", "run"}, c.Argv[slices.Index(c.Argv, verb)+1:]...)...)
	case verb == "config":
		printVariables(c)
	case verb == "pipelines:promote": // to the apps that are named or, with none, to all that come after it
		c.SetAction(verb)
		for _, app := range c.Map().Own(policy.NameCloud) {
			if to := c.Value("-t --to"); app.Part == "heroku" && (to == "" || slices.Contains(strings.Split(to, ","), app.Name)) {
				c.Reach(write, c.Cloud("heroku", found{Text: app.Name}))
			}
		}
	case lexicon.In("pg:psql psql", verb):
		c.SetAction(verb)
		script := cmp.Or(c.Value("-c --command"), c.Input(cmp.Or(c.Value("-f --file"), "-")).Read())
		(&session{call: c.Using(policy.CapDatabase), server: c.Targets(), dialect: query.Postgres}).sql(script)
	default:
		c.ByTable()
		if verb == "config:get" && len(c.Targets()) > 0 {
			c.Out = bash.Text(engine.StandIn(c, c.Targets()))
		}
	}
}

// herokuCommand gives the script that `heroku run` makes of its words. It takes its own flags from anywhere among them.
func herokuCommand(words []string) string {
	var command []string
	for i := 0; i < len(words); i++ {
		name, _, joined := strings.Cut(words[i], "=")
		switch own := lexicon.In("-a --app -r --remote -s --size", name) || len(command) == 0 && lexicon.In("-e --env --type", name); {
		case own && !joined:
			i++
		case !own && (len(command) > 0 || !strings.HasPrefix(name, "-")):
			command = append(command, words[i])
		}
	}
	if len(command) == 1 {
		return command[0]
	}
	return cmp.Or(bash.Join(command), "sh")
}

// appOfRemote is the target of Heroku's look-alikes: the app that is named, or that of the git remote called after the platform.
func appOfRemote(c *call) []target {
	remote := policy.RepositoryName(repository(c).Config.Get("remote." + c.Name + ".url"))
	linked := found{Text: remote[strings.LastIndex(remote, "/")+1:], After: ", by its git remote"}
	return c.Cloud(c.Name, engine.First(c.Flag("-a --app --app_name"), linked))
}
