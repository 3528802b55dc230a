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
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/toolconfig"
)

var managerRows = []engine.Program{
	{
		Names: "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba pipx bundle bundler mise asdf devbox direnv " +
			"rbenv pyenv nodenv nvm fnm volta",
		Grammar: flags.Grammar{Valued: "-C --directory --project", StopAt: 1},
		Model:   environmentManager,
		Examples: `
		write uv run --env-file .env.production --with psycopg alembic upgrade head
		write mkdir -p mise-tasks/ops && echo 'cap production deploy' > mise-tasks/ops/ship && mise ops:ship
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
	case lexicon.In("pdm mise", c.Name) && !lexicon.In("run exec x install use", verb) && managerTask(c): // they may leave out `run`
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
	switch i := slices.Index(command, "--"); {
	case managerTask(c):
		return
	case c.Name == "direnv" && len(command) > 1:
		c.Shell(`cd "$1"; `+sourceEnvrc+`; cd -; shift; "$@"`, append([]string{"direnv"}, command...)...)
		return
	case c.Name == "nvm" && len(command) > 1 && strings.ContainsAny(command[0], "0123456789"):
		command = command[1:]
	case c.Name == "mise" && i >= 0 && c.Dash < 0:
		command = command[i+1:]
	}
	if c.Has("-m --module") {
		command = append([]string{"python", "-m"}, command...)
	} else if strings.HasSuffix(c.Operand(0), ".py") {
		command = append([]string{"python"}, command...)
	}
	c.Start(command...)
}

// managerTask follows a task that a manager declares, and reports whether there is one of that name.
func managerTask(c *engine.Call) bool {
	task := *c
	if c.Name == "mise" {
		managedVariables(&task)
		name := strings.ReplaceAll(c.Operand(0), ":", "/")
		for folder := range strings.FieldsSeq("mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks") {
			if file, _, isFound := toolconfig.FindUpward(c, c.Dir, folder+"/"+name, folder+"/"+name+".sh"); isFound {
				task.Dir = file[:strings.LastIndex(file, "/"+folder+"/")]
				task.Start(append([]string{file}, c.From(1)...)...)
				c.Out = task.Out
				return true
			}
		}
	}
	defer func() { c.Out = task.Out }()
	return tomlTask(&task)
}

// managedVariables adds the variables that a manager sets without being told to by a flag.
func managedVariables(c *engine.Call) {
	switch c.Name {
	case "uv":
		c.Load(strings.Fields(c.Env.Get("UV_ENV_FILE"))...)
	case "pipenv":
		c.LoadNearest(cmp.Or(c.Env.Get("PIPENV_DOTENV_LOCATION"), ".env"))
	case "mise":
		file, text, _ := toolconfig.FindUpward(c, c.Dir, "mise.toml", ".mise.toml")
		settings := toolconfig.ParseDocument(file, text).Get("env")
		for _, name := range settings.Get("_", "file").Texts() {
			c.Env = c.Env.With(c.Dotenv(toolconfig.Absolute(path.Dir(file), name))...)
		}
		for name, value := range settings.Entries() {
			if value.Text() != "" && !app.IsTemplate(value.Text()) {
				c.Env = c.Env.With(bash.Value{Name: name, Text: value.Text(), Origin: bash.Origin{Name: path.Base(file)}})
			}
		}
	}
}
