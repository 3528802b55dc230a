package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var dotnetRows = []engine.Program{
	{
		Names:      "dotnet dotnet-ef",
		Capability: policy.CapDatabase,
		Model:      dotnet,
		Grammar: flags.Grammar{
			Switches: "--no-build --no-launch-profile",
			Valued:   "-p --project -s --startup-project -c --configuration --context --connection -lp --launch-profile --environment --filter",
		},
		DryRun: "--dry-run",
		Verbs: engine.Verbs{
			Offline: "., migrations add|script|bundle|has-pending-model-changes, dbcontext list|script|optimize|info",
			Read:    "migrations list|remove, dbcontext scaffold",
			Write:   "database update",
			Destroy: "database drop, database update 0, migrations remove -f|--force",
		},
		Examples: `
		write dotnet ef database update --connection 'Host=db.prod.acme.example;Database=shop'
		elsewhere ASPNETCORE_ENVIRONMENT=Production dotnet publish`,
	},
}

// dotnetProjects gives the project files at a path, or those of the solution there.
func dotnetProjects(c *engine.Call, given string) []string {
	dir := c.Path(strings.ReplaceAll(given, `\`, "/"))
	if strings.HasSuffix(dir, "proj") {
		return []string{dir}
	} else if lexicon.In(".sln .slnx .dll", path.Ext(dir)) {
		dir, _, _ = strings.Cut(path.Dir(dir), "/bin/")
	}
	if own := c.Glob(toolconfig.QuoteGlob(dir) + "/*.??proj"); len(own) > 0 {
		return own
	}
	return append(c.Glob(toolconfig.QuoteGlob(dir)+"/*/*.??proj"), c.Glob(toolconfig.QuoteGlob(dir)+"/*/*/*.??proj")...)
}

func dotnetSettings(c *engine.Call, projects []string, stage string) []engine.Target {
	if len(projects) == 0 {
		projects = []string{c.Path("unknown.csproj")}
	}
	var targets []engine.Target
	for _, project := range projects {
		targets = append(targets, dotnetTargets(c, project, stage)...)
	}
	return targets
}

func dotnet(c *engine.Call) {
	verb := c.Operand(0)
	c.SetAction(verb)
	switch {
	case verb == "ef" || c.Name == "dotnet-ef":
		if verb == "ef" {
			c.Skip(1)
		}
		entityFramework(c)
	case verb == "test" || verb == "watch" && c.Operand(1) == "test":
		RunTests(c)
	case verb == "run" || verb == "watch" || path.Ext(verb) == ".dll":
		given := c.Value("-p --project")
		if path.Ext(verb) == ".dll" {
			given = verb
		}
		projects, inner := dotnetProjects(c, given), *c
		if len(projects) == 1 && given != verb && !c.Has("--no-launch-profile") {
			applyLaunchProfile(&inner, path.Dir(projects[0]))
		}
		runCompiled(c, imports.DotNet, c.From(1), dotnetSettings(&inner, projects, "Production"), func() []string { return projects })
	}
}

// applyLaunchProfile sets the variables of the profile that is named, or of the first that starts the project.
func applyLaunchProfile(c *engine.Call, dir string) {
	wanted := c.Value("-lp --launch-profile")
	for name, profile := range toolconfig.ReadDocument(c, dir+"/Properties/launchSettings.json").Get("profiles").Entries() {
		if name == wanted || wanted == "" && profile.Get("commandName").Text() == "Project" {
			for variable, value := range profile.Get("environmentVariables").Entries() {
				c.Env = c.Env.With(bash.Value{Name: variable, Text: value.Text(), Origin: bash.Origin{Name: "launchSettings.json"}})
			}
			return
		}
	}
}

func entityFramework(c *engine.Call) {
	switch effect := c.Verb(); {
	case effect == policy.NoEffect:
		c.LocalEffect()
	case c.Has("--connection"):
		c.Reach(effect, database.DSN(c.Flag("--connection")).Reaches(c))
	default:
		projects := dotnetProjects(c, cmp.Or(c.Value("-s --startup-project"), c.Value("-p --project")))
		c.Reach(effect, append(dotnetSettings(c, projects, "Development"), appDatabase(engine.WithoutArguments(c))...))
	}
}

// dotnetTargets gives the environments in the settings of the .NET project in a file. Stage is the one it has unless it is told another.
func dotnetTargets(c *engine.Call, project, stage string) []engine.Target {
	dir, settings := path.Dir(project), toolconfig.Settings{}
	given := engine.First(c.Flag("--environment"), c.Variable("ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT"))
	if at := slices.Index(c.Operands, "--environment"); at >= 0 {
		given = c.Given(c.Operand(at + 1))
	}
	stage = cmp.Or(given.Text, stage)
	files := []string{dir + "/appsettings.json", dir + "/appsettings." + stage + ".json"}
	text, _ := c.ReadFile(project)
	if id, _, hasSecrets := strings.Cut(text, "</UserSecretsId>"); hasSecrets && strings.EqualFold(stage, "Development") {
		id = id[strings.LastIndexByte(id, '>')+1:]
		files = append(files, "~/.microsoft/usersecrets/"+id+"/secrets.json", "~/AppData/Roaming/Microsoft/UserSecrets/"+id+"/secrets.json")
	}
	for _, file := range files {
		settings.Merge(file, toolconfig.ReadDocument(c, c.Path(file)))
	}
	for _, value := range engine.Variables(c, func(name, _ string) bool { return strings.Contains(name, "__") }) {
		settings[toolconfig.SettingKey(value.Name)] = toolconfig.Setting{Value: value.Text, Source: value.Name}
	}
	return append(settingsTargets(c, settings), c.Stage(given)...)
}

// dotnetTestSettings gives the environments in the settings of the projects that a suite is made of, if it opens a database.
func dotnetTestSettings(c *engine.Call) []engine.Target {
	if len(dotnetSettings(engine.Aside(c), dotnetProjects(c, "."), "Development")) == 0 {
		return nil
	}
	graph := follow(c, imports.DotNet, filesAsEntries(dotnetProjects(c, c.Operand(1))), wholeProgram)
	if !graph.MayOpen(imports.Database) {
		return nil
	}
	return dotnetSettings(c, dotnetProjects(c, "."), "Development")
}
