package runner

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/app"
)

var managerRows = []engine.Program{
	{
		Names: "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba pipx bundle bundler asdf devbox direnv " +
			"rbenv pyenv nodenv nvm fnm volta",
		Grammar: flags.Grammar{Valued: "-C --directory --project", StopAt: 1},
		Model:   environmentManager,
		Examples: `
		write uv run --env-file .env.production --with psycopg alembic upgrade head
		write echo '{"shell": {"scripts": {"ship": ["cap production deploy"]}}}' > devbox.json && devbox run ship
		elsewhere poetry add acme-prod`,
	},
}

// sourceEnvrc is what direnv does, in plain shell.
const sourceEnvrc = `dotenv() { set -a; . "${1:-.env}"; set +a; }; dotenv_if_exists() { dotenv "$@"; }; . ./.envrc; unset -f dotenv`

// environmentManager follows `run` and `exec` of the tools that only set up a language's environment.
func environmentManager(c *engine.Call) {
	switch verb := c.Operand(0); {
	case verb == "tool" && c.Operand(1) == "run":
		c.Start(append([]string{"uvx"}, c.From(2)...)...)
		return
	case verb == "test" && c.Name != "pdm":
		app.RunTests(c)
		return
	case c.Name == "pdm" && !lexicon.In("run install use", verb) && tomlTask(c): // it may leave out `run`
		return
	case c.Name == "direnv" && verb == "export":
		c.Prints(sourceEnvrc)
		return
	case lexicon.In("list show versions version current", verb):
		c.Offline()
		return
	case !lexicon.In("run exec x e", verb):
		return
	}
	c.Dir = c.Path(c.Value("-C --directory"))
	c.Args = c.Parse(flags.Grammar{StopAt: 1, Valued: `--env-file --with --with-requirements --python -p --project --directory --package --group --extra
		-n --name -e --environment --spec --prefix --no-group --only-group
		--index --index-url --with-editable --using --node`}, c.From(1))
	c.Dir = c.Path(c.Value("--directory"))
	c.Load(c.All("--env-file")...)
	managedVariables(c)
	command := c.Operands
	switch {
	case tomlTask(c):
		return
	case c.Name == "direnv" && len(command) > 1:
		c.Shell(`cd "$1"; `+sourceEnvrc+`; cd -; shift; "$@"`, append([]string{"direnv"}, command...)...)
		return
	case c.Name == "nvm" && len(command) > 1 && strings.ContainsAny(command[0], "0123456789"):
		command = command[1:]
	}
	if c.Has("-m --module") {
		command = append([]string{"python", "-m"}, command...)
	} else if strings.HasSuffix(c.Operand(0), ".py") {
		command = append([]string{"python"}, command...)
	}
	c.Start(command...)
}

// managedVariables adds the variables that a manager sets without being told to by a flag.
func managedVariables(c *engine.Call) {
	switch c.Name {
	case "uv":
		c.Load(strings.Fields(c.Env.Get("UV_ENV_FILE"))...)
	case "pipenv":
		c.LoadNearest(cmp.Or(c.Env.Get("PIPENV_DOTENV_LOCATION"), ".env"))
	}
}
