package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// stageVariables are those by which an application is told its stage.
const stageVariables = "APP_ENV APP_ENVIRONMENT NODE_ENV RAILS_ENV RACK_ENV FLASK_ENV DJANGO_ENV GO_ENV ENVIRONMENT ENV STAGE"

func stageOf(c *engine.Call) string { return cmp.Or(c.Variable(stageVariables).Text, "development") }

// LoadStage loads the files of a stage in the order that Next.js, Vite, Bun and dotenv-flow share.
func LoadStage(c *engine.Call, stage string) {
	if stage == "test" { // tests leave out .env.local, so that they run alike everywhere
		c.LoadNearest(".env.test.local", ".env.test", ".env.testing", ".env")
	} else {
		c.LoadNearest(".env."+stage+".local", ".env.local", ".env."+stage, ".env")
	}
}

// loadAsCodeDoes loads the files of variables that a program's code names, and .env if it has a loader that needs no name.
func loadAsCodeDoes(c *engine.Call, graph *imports.Graph, args []string) {
	named := graph.DotenvFiles()
	for _, arg := range args { // a file that the program is given replaces its default
		if file := arg[strings.IndexByte(arg, '=')+1:]; parse.IsDotenvName(file) && c.Exists(file) {
			c.Load(file)
			named = slices.DeleteFunc(named, func(file imports.NamedFile) bool { return stageOfFile(file.Name) != "" })
		}
	}
	for _, file := range named {
		if file.IsTemplate {
			file.Name += stageOf(c)
		} else if !isChosen(c, graph, file, named, args) {
			continue
		}
		loadNamed(c, file)
	}
	if graph.Uses("dotenv/config") {
		engine.LoadConfigured(c, "dotenv/config")
	}
	switch {
	case graph.Uses(`@next/env dotenv-flow @adonisjs Symfony\Component\Dotenv`) || graph.Contains("loadEnv("):
		LoadStage(c, stageOf(c))
	case len(named) == 0 && (graph.LoadsDotenv() || graph.IsPartial && mayHaveLoader(c, graph)),
		graph.Uses("dotenv/config dotenv/load @prisma/client decouple github.com/joho/godotenv/autoload"),
		graph.LoadsDotenv() && graph.Contains("load_dotenv()", "config()", "Load()", "dotenv()"):
		if graph.Language == imports.Python && len(graph.Modules) > 0 { // its loaders search upward from the file that calls them
			from := *c
			from.Dir = path.Dir(graph.Modules[0].File)
			from.LoadNearest(".env")
			c.Env = from.Env
		}
		c.LoadNearest(".env")
	}
}

// mayHaveLoader reports whether code that was not read may load .env. A compiled program must list the library that does.
func mayHaveLoader(c *engine.Call, graph *imports.Graph) bool {
	if graph.Language < imports.Go {
		return true
	}
	manifest := c.InFile("go.mod Cargo.toml", "").Text
	return strings.Contains(manifest, "otenv") || strings.Contains(manifest, "viper") || strings.Contains(manifest, "cleanenv")
}

// stageOfFile gives "prod" for .env.prod, .env.prod.local and prod.env, and nothing for .env and .env.local.
func stageOfFile(name string) string {
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(path.Base(name), ".env", ""), ".local", ""), ".")
}

// isChosen reports whether code loads a file that it names. Where it picks among stages, the variables or the arguments must pick this one.
func isChosen(c *engine.Call, graph *imports.Graph, file imports.NamedFile, all []imports.NamedFile, args []string) bool {
	stage := stageOfFile(file.Name)
	if stage == "" || strings.Contains(file.Line, "DEFAULT") {
		return true
	}
	module := graph.Modules[slices.IndexFunc(graph.Modules, func(m imports.Module) bool { return m.File == file.In })]
	picks := strings.Contains(file.Line, " ? ") || strings.Contains(file.Line, " if ") ||
		slices.ContainsFunc(strings.Fields(stageVariables), func(name string) bool { return name != "ENV" && module.Contains(name) }) ||
		slices.ContainsFunc(all, func(other imports.NamedFile) bool {
			return other.In == file.In && !lexicon.In(stage, stageOfFile(other.Name)) && stageOfFile(other.Name) != ""
		})
	return !picks || slices.ContainsFunc(append(lexicon.Words(strings.Join(args, " ")), stageOf(c)), func(word string) bool {
		return len(word) >= len("dev") && (strings.HasPrefix(stage, word) || strings.HasPrefix(word, stage))
	})
}

func loadNamed(c *engine.Call, named imports.NamedFile) {
	file := locate(c, named)
	if file == "" {
		return
	}
	line := strings.ToLower(named.Line)
	if strings.Contains(line, "overload") || strings.Contains(line, "override") && !strings.Contains(line, "false") {
		c.Env = c.Env.With(c.Dotenv(file)...)
	} else {
		c.Load(file)
	}
	text, _ := c.ReadFile(file)
	engine.Mention(c, text) // what the program prints may come from there
}

// locate finds a file whose path the code builds: from the folder it runs in, or from its own or one above that.
func locate(c *engine.Call, named imports.NamedFile) string {
	if (strings.HasPrefix(named.Name, "/") || strings.HasPrefix(named.Name, "~")) && c.Exists(named.Name) {
		return c.Path(named.Name)
	}
	for _, dir := range projectFolders(c, c.Dir, path.Dir(named.In)) {
		if file := path.Join(dir, named.Name); c.Exists(file) {
			return file
		}
	}
	return ""
}

// applySettings follows what a program does to its own variables. Given is what the process had before the program loaded any file.
func applySettings(c *engine.Call, given *bash.Env, settings []code.Setting, file string) {
	for _, setting := range settings {
		value := bash.Value{Name: setting.Name, Text: filledIn(c, setting.Text), Origin: bash.Origin{Name: path.Base(file)}}
		_, wasGiven := given.Lookup(setting.Name)
		host, _ := policy.SplitAddress(value.Text)
		switch {
		case value.Text == "" && setting.Text != "", bash.HasHole(value.Text) && (!parse.IsURL(value.Text) || bash.HasHole(host)):
		case setting.IsLate, setting.IsDefault && (wasGiven || setting.AfterDotenv):
			c.Env = c.Env.Beneath(value)
		default:
			c.Env = c.Env.With(value)
		}
	}
}
