package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

// sourceEnvrc is what direnv does, in plain shell.
const sourceEnvrc = `dotenv() { set -a; . "${1:-.env}"; set +a; }; dotenv_if_exists() { dotenv "$@"; }; . ./.envrc; unset -f dotenv`

// environmentManager follows `run` and `exec` of the tools that only set up a language's environment.
func environmentManager(c *call) {
	switch verb := c.Operand(0); {
	case verb == "tool" && c.Operand(1) == "run":
		c.Start(append([]string{"uvx"}, c.From(2)...)...)
		return
	case verb == "test" && c.Name != "pdm":
		runTests(c)
		return
	case c.Name == "pdm" && tomlTask(c): // it may leave out `run`
		return
	case c.Name == "direnv" && verb == "export":
		prints(c, sourceEnvrc)
		return
	case lexicon.In("list show versions version current", verb):
		c.Offline()
		return
	case !lexicon.In("run exec x e", verb):
		return
	}
	c.Dir = c.Path(c.Value("-C --directory"))
	c.Args = c.Parse(grammar{StopAt: 1, Valued: `--env-file --with --with-requirements --python -p --project --directory --package --group --extra
		-n --name -e --environment --spec --prefix --no-group --only-group
		--index --index-url --with-editable --using --node`}, c.From(1))
	c.Dir = c.Path(c.Value("--directory"))
	c.Load(c.All("--env-file")...)
	managedVariables(c)
	command := c.Operands
	switch i := slices.Index(command, "--"); {
	case tomlTask(c):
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

// managedVariables adds the variables that a manager sets without being told to by a flag.
func managedVariables(c *call) {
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
			if value.Text() != "" && !isTemplate(value.Text()) {
				c.Env = c.Env.With(bash.Value{Name: name, Text: value.Text(), Origin: bash.Origin{Name: path.Base(file)}})
			}
		}
	}
}

// isTemplate reports whether a setting is built from other variables. It is then not taken to replace one, since it may well keep it.
func isTemplate(text string) bool { return strings.Contains(text, "{") }
