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

var toolchainRows = []engine.Program{
	{
		Names:      "go",
		Capability: policy.CapDatabase,
		Model:      goTool,
		Grammar:    flags.Grammar{Words: true, Switches: "-v -race -short -cover", Valued: "-C -tags -ldflags -mod -run -count -timeout -o"},
		Examples: `
		destroy DATABASE_URL=postgres://db.prod.acme.example/shop go test ./...
		unknown go run ./cmd/backfill --dsn postgres://db.prod.acme.example/shop
		elsewhere go build -ldflags '-X main.api=api.acme.example' ./...`,
	},
	{
		Names:      "cargo",
		Capability: policy.CapDatabase,
		Model:      cargo,
		Grammar: flags.Grammar{
			Letters: "qrv", Switches: "--release --locked --workspace",
			Valued: "-C --manifest-path --bin --example -p --package -F --features --profile --target",
		},
		Examples: `unknown DATABASE_URL=postgres://db.prod.acme.example/shop cargo run --bin backfill`,
	},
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
	{
		Names:      "mvn mvnw gradle gradlew sbt swift",
		Capability: policy.CapDatabase,
		Model:      javaBuild,
		Grammar:    flags.Grammar{Letters: "Bqv", Attached: "-D -P", Valued: "-x --exclude-task -pl --projects -p --project-dir -f --args --tests"},
		Examples: `
		unknown SPRING_PROFILES_ACTIVE=prod ./gradlew bootRun
		elsewhere SPRING_PROFILES_ACTIVE=prod mvn package -DskipTests`,
	},
	{
		Names:      "java",
		Capability: policy.CapDatabase,
		Model:      java,
		Grammar:    flags.Grammar{Words: true, Valued: "-cp -classpath -class-path", Switches: "-jar", StopAt: 1},
		Examples:   `unknown java -Dspring.datasource.url=jdbc:postgresql://db.prod.acme.example/shop -jar build/libs/shop.jar`,
	},
}

func filesAsEntries(files []string) []imports.Module {
	entries := make([]imports.Module, len(files))
	for i, file := range files {
		entries[i].File = file
	}
	return entries
}

// runCompiled follows a program whose code is only looked at for its imports, and so does something unknown with what it holds.
// Configured are the environments in its settings. Its files are listed only if it holds a way in.
func runCompiled(c *engine.Call, language imports.Language, args []string, configured []engine.Target, files func() []string) {
	targets := slices.Concat(configured, engine.NamedInArgs(c, args), givenVariables(c))
	stored := usualSettingsTargets(engine.Aside(c), language)
	if len(targets)+len(stored) == 0 && !holdsWayIn(c) && !hasWayInFile(c, func(string) bool { return true }, c.Dir) {
		c.Reach(policy.Unknown, nil)
		return
	}
	inner := engine.WithoutArguments(c)
	graph := followProgram(inner, language, filesAsEntries(files()), args)
	if graph.Clients() == 0 && !graph.IsPartial && len(configured) == 0 {
		c.LocalEffect()
		c.TakesText()
		return
	}
	if len(stored) > 0 && graph.MayOpen(imports.Database) {
		targets = append(targets, usualSettingsTargets(inner, language)...)
	}
	c.Reach(policy.Unknown, append(targets, programTargets(inner, graph, graph.Clients(), noneJudged)...))
}

// goArguments gives the words after `go run` or `go test` and their flags: the package or the files, and then the program's own.
func goArguments(c *engine.Call) []string {
	grammar := c.Program.Grammar
	grammar.StopAt = 1
	return c.Parse(grammar, c.Argv[slices.Index(c.Argv, c.Operand(0))+1:]).Operands
}

func goTool(c *engine.Call) {
	c.Dir = c.Path(c.Value("-C"))
	c.SetAction(c.Operand(0))
	switch c.Operand(0) {
	case "version", "env", "list", "doc":
		c.Offline()
	case "test":
		RunTests(c)
	case "build", "install":
		goBuild(c)
	case "tool":
		c.Start(goArguments(c)...)
	case "run":
		goRun(c, goArguments(c))
	}
}

func goRun(c *engine.Call, words []string) {
	if len(words) == 0 {
		return
	}
	module, _, _ := strings.Cut(strings.TrimPrefix(c.InFile("go.mod", "").Text, "module "), "\n")
	folder, isOwn := strings.CutPrefix(words[0], module+"/")
	if host, _, _ := strings.Cut(words[0], "/"); !isOwn && strings.Contains(strings.Trim(host, "."), ".") && path.Ext(host) != ".go" ||
		strings.HasSuffix(words[0], "/relaybay") {
		name, _, _ := strings.Cut(path.Base(words[0]), "@") // a published tool, run from its source
		c.Start(append([]string{name}, words[1:]...)...)
		return
	}
	runCompiled(c, imports.Go, words[1:], nil, func() []string {
		if path.Ext(words[0]) != ".go" {
			return imports.GoFiles(c, c.Path(folder), false)
		}
		var files []string
		for _, word := range words {
			if path.Ext(word) == ".go" {
				files = append(files, c.Files(word)...)
			}
		}
		return files
	})
}

func cargo(c *engine.Call) {
	if strings.HasPrefix(c.Operand(0), "+") { // cargo +nightly
		c.Skip(1)
	}
	c.SetAction(c.Operand(0))
	switch c.Operand(0) {
	case "version":
		c.Offline()
	case "sqlx":
		c.Start(c.Argv[1:]...)
	case "test", "t", "nextest":
		RunTests(c)
	case "run", "r", "make", "xtask", "watch":
		runCompiled(c, imports.Rust, c.From(1), nil, func() []string { return []string{cargoEntry(c)} })
	}
}

// cargoPackage gives the folder of the package that the call names, or of the nearest one.
func cargoPackage(c *engine.Call) string {
	if manifest := c.Value("--manifest-path"); manifest != "" {
		return path.Dir(c.Path(manifest))
	}
	file, _, _ := toolconfig.FindUpward(c, c.Dir, "Cargo.toml")
	name := c.Value("-p --package")
	if c.Operand(0) == "xtask" {
		name = "xtask"
	}
	member, _, _ := toolconfig.FindIn(c, path.Dir(file), path.Join(name, "Cargo.toml"), "crates/"+name+"/Cargo.toml")
	return path.Dir(cmp.Or(member, file))
}

func cargoEntry(c *engine.Call) string {
	dir, name, folder := cargoPackage(c), c.Value("--bin --example"), "src/bin/"
	if c.Has("--example") {
		folder = "examples/"
	}
	files := []string{folder + name + ".rs", folder + name + "/main.rs", "src/main.rs"}
	for _, binary := range toolconfig.ReadDocument(c, dir+"/Cargo.toml").Get("bin").Items() {
		if file := binary.Get("path").Text(); file != "" && binary.Get("name").Text() == name {
			files = []string{file}
		}
	}
	file, _, _ := toolconfig.FindIn(c, dir, files...)
	return file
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

// javaModules gives the folders of the modules that a call builds: the one that it names, this one, or each below it.
func javaModules(c *engine.Call) []string {
	dir := c.Path(strings.TrimPrefix(c.Value("-pl --projects -p --project-dir"), ":"))
	for _, goal := range c.Operands {
		if module := c.Path("./" + strings.ReplaceAll(goal[:max(strings.LastIndexByte(goal, ':'), 0)], ":", "/")); module != c.Dir && c.Exists(module+"/src") {
			return []string{module}
		}
	}
	modules := []string{dir}
	if !c.Exists(dir + "/src") {
		for _, source := range c.Glob(toolconfig.QuoteGlob(dir) + "/*/src") {
			modules = append(modules, path.Dir(source))
		}
	}
	return modules
}

func buildFiles(c *engine.Call, modules []string) []string {
	var files []string
	for _, module := range modules {
		if file, _, found := toolconfig.FindIn(c, module, "pom.xml", "build.gradle.kts", "build.gradle", "build.sbt"); found {
			files = append(files, file)
		}
	}
	return files
}

func javaSettings(c *engine.Call, modules []string, isTest bool) []engine.Target {
	targets := springStages(c)
	for _, module := range modules {
		targets = append(targets, springTargets(c, module, isTest)...)
	}
	return targets
}

func javaBuild(c *engine.Call) {
	has := func(words lexicon.Set) bool {
		return slices.ContainsFunc(c.Operands, func(goal string) bool { return words.Has(strings.ToLower(goal[strings.LastIndex(goal, ":")+1:])) })
	}
	words := strings.Join(c.Argv, " ")
	skipsTests := strings.Contains(words, "-DskipTests") || strings.Contains(words, "maven.test.skip") || slices.Contains(c.All("-x --exclude-task"), "test")
	isGradle := strings.HasPrefix(c.Name, "gradle")
	c.SetAction(c.Operand(0))
	switch {
	case has("flywayclean") || strings.Contains(words, "flyway:clean") || has("dropall"):
		c.Reach(policy.Destroy, slices.Concat(engine.NamedInArgs(c, c.Argv[1:]), appDatabase(c), javaSettings(c, javaModules(c), false)))
	case has("run bootrun boottestrun java quarkusdev dev migrate flywaymigrate update"):
		modules := javaModules(c)
		runCompiled(c, imports.Java, c.Argv[1:], javaSettings(c, modules, false), func() []string { return buildFiles(c, modules) })
	case !skipsTests && (has("test verify integrationtest") || isGradle && has("check")):
		RunTests(c)
	case !skipsTests && has("build package install") && slices.ContainsFunc(javaModules(c), func(dir string) bool { return c.Exists(dir + "/src/test") }):
		RunTests(c) // building runs them
	}
}

func java(c *engine.Call) {
	program := c.Path(c.Operand(0))
	if path.Ext(program) == ".java" {
		runCompiled(c, imports.Java, c.Argv[1:], nil, func() []string { return []string{program} })
		return
	}
	// Only a jar that the project has built is its own code. Any other is a tool, which gets the scan of an unknown one.
	for _, output := range [...]string{"/target/", "/build/libs/"} {
		if module, _, isBuilt := strings.Cut(program, output); isBuilt {
			modules := []string{module}
			runCompiled(c, imports.Java, c.Argv[1:], javaSettings(c, modules, false), func() []string { return buildFiles(c, modules) })
			return
		}
	}
	engine.MayAlter(c)
	c.Reach(policy.Unknown, append(engine.NamedInCall(c), springStages(c)...))
}
