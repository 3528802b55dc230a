package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// These run another program with variables from a file or a service.
var loaderRows = []engine.Program{
	{
		Names:   "dotenv dotenv-cli dotenvx godotenv env-cmd dotenv-flow",
		Model:   dotenvRunner,
		Grammar: flags.Grammar{Letters: "op", Switches: "--override --overload", Valued: "-e -f --file --env-file -v --env -c", StopAt: 1},
		Examples: `
		destroy dotenvx run -f .env.production -- npm test
		destroy dotenv -c production -- prisma migrate reset
		write env-cmd -f .env.production knex migrate:latest
		elsewhere DATABASE_URL=postgres://localhost/shop_dev dotenv -e .env.production -- prisma migrate reset`,
	},
	{
		Names:    "foreman honcho nf",
		Grammar:  flags.Grammar{Valued: "-e --env", StopAt: 2},
		Model:    procfileRunner,
		Examples: `destroy foreman run -e .env.production prisma migrate reset`,
	},
	{
		Names:    "aws-vault",
		Grammar:  flags.Grammar{Valued: "-d --duration --region -t --backend"},
		Model:    awsVault,
		Examples: `destroy aws-vault exec acme-live -- aws s3 rb s3://uploads`,
	},
	{
		Names:   "doppler infisical op chamber teller sops",
		Model:   secretRunner,
		Grammar: flags.Grammar{Valued: "-c --config -p --project -e --env --env-file --command"},
		Examples: `
		destroy doppler run --config prod -- npx prisma migrate reset
		destroy sops exec-env secrets.prod.yaml 'npx prisma migrate reset'
		write chamber write shop/production tax 20
		write chamber tag write shop/production tax team=billing
		elsewhere chamber tag read shop/production tax`,
	},
}

func dotenvRunner(c *engine.Call) {
	if c.Operand(0) == "run" {
		before := c.Flags
		c.Args = c.Parse(c.Program.Grammar, c.From(1))
		c.Flags = append(before, c.Flags...)
	}
	var files []string
	for _, list := range c.All("-e -f --file --env-file") {
		files = append(files, strings.Split(list, ",")...)
	}
	if len(files) == 0 {
		files = []string{".env"}
	}
	if stage := strings.TrimPrefix(c.Value("-c"), "--"); c.Has("-c") {
		files = []string{files[0] + "." + stage + ".local", files[0] + ".local", files[0] + "." + stage, files[0]}
	}
	// env-cmd and python-dotenv put the file over the environment; the rest put it beneath.
	if c.Has("-o --override --overload") || (c.Name == "env-cmd" || c.Name == "dotenv" && slices.Contains(c.Argv, "run") &&
		slices.Index(c.Argv, "run") < len(c.Argv)-len(c.Operands)) && !c.Has("--no-override") {
		for _, file := range files {
			c.Env = c.Env.With(c.Dotenv(file)...)
		}
	} else {
		c.Load(files...)
	}
	c.Set(c.All("-v --env"))
	switch {
	case c.Has("-p") && len(c.Operands) == 1: // dotenv -p NAME prints it
		c.Prints(c.Env.Get(c.Operand(0)) + "\n")
	case c.Has("--use-shell"):
		c.Shell(strings.Join(c.Operands, " "))
	default:
		c.Start(c.Operands...)
	}
}

func procfileRunner(c *engine.Call) {
	c.Load(strings.Split(cmp.Or(c.Value("-e --env"), ".env"), ",")...)
	if c.Operand(0) == "run" {
		c.Start(c.From(1)...)
		return
	}
	procfile, _ := c.ReadFile("Procfile")
	for line := range strings.Lines(procfile) {
		if name, script, named := strings.Cut(line, ":"); named && c.Operand(0) == "start" && cmp.Or(c.Operand(1), name) == name {
			c.Step(c.Name + " start").Shell(script)
		}
	}
}

func awsVault(c *engine.Call) {
	if c.Operand(0) == "exec" {
		c.Env = c.Env.With(bash.Value{Name: "AWS_PROFILE", Text: c.Operand(1), Origin: bash.Origin{Name: "aws-vault"}})
		c.Start(c.From(2)...)
	}
}

// secretRunner cannot see the variables that a service hands over, but the name of the set tells whose they are.
func secretRunner(c *engine.Call) {
	c.Load(c.All("--env-file")...)
	stage := c.Flag("-c --config -e --env")
	if c.Name == "chamber" {
		stage = c.Given(path.Base(c.Operand(1)))
	}
	if c.Name == "sops" && c.Operand(0) == "exec-env" {
		lookup.WithVariablesOf(c, lookup.EnvironmentOfFile(c, c.Operand(1))).Shell(c.Operand(2))
		return
	}
	if stage.Text == "prd" { // Doppler's default name
		stage.Text = "prod"
	}
	inner := lookup.WithVariablesOf(c, c.Stage(stage))
	switch script := c.Value("--command"); {
	case script != "":
		inner.Shell(script)
	case c.Dash >= 0:
		inner.Start(c.From(c.Dash)...)
	case c.Operand(0) == "run":
		inner.Start(c.From(1)...)
	case strings.HasPrefix(c.Operand(0), "exec-"): // sops exec-file FILE COMMAND
		inner.Shell(c.Operand(2))
	case c.Operand(0) == "secrets" && lexicon.In("set delete upload", c.Operand(1)):
		c.SetAction(c.Operands[:2]...)
		c.Reach(lexicon.GuessChange(c.Operand(1)), c.Stage(stage))
	case c.Name == "chamber" && lexicon.In("write delete import", c.Operand(0)):
		c.SetAction(c.Operand(0))
		c.Reach(lexicon.GuessChange(c.Operand(0)), c.Stage(stage))
	case c.Name == "chamber" && c.Operand(0) == "tag" && c.Operand(1) != "read":
		c.SetAction("tag")
		c.Reach(policy.Write, c.Stage(c.Given(path.Base(c.Operand(2)))))
	case c.Operand(0) == "export" && !c.WithoutOutputStreams().Has("-o --output-file"), c.Operand(0) == "secrets" && c.Operand(1) == "download":
		engine.MayAlter(c)
		c.Out = lookup.VariablesOf(c, c.Stage(stage))
	default:
		engine.MayAlter(c)
	}
}
