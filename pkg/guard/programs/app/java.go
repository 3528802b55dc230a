package app

import (
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/cloud"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var javaRows = []engine.Program{
	{
		Names:      "mvn mvnw gradle gradlew sbt swift",
		Capability: policy.CapDatabase,
		Model:      javaBuild,
		Grammar:    flags.Grammar{Letters: "Bqv", Attached: "-D -P", Valued: "-x --exclude-task -pl --projects -p --project-dir -f --args --tests"},
		Examples: `
		unknown SPRING_PROFILES_ACTIVE=prod ./gradlew bootRun
		write ./mvnw appengine:deploy
		elsewhere ./mvnw -DskipTests deploy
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

// javaModules gives the folders of the modules that a call builds: the one that it names, this one, or each below it.
func javaModules(c *engine.Call) []string {
	dir := c.Path(strings.TrimPrefix(c.Value("-pl --projects -p --project-dir"), ":"))
	for _, goal := range c.Operands {
		module := c.Path("./" + path.Dir(strings.ReplaceAll(goal, ":", "/"))) // :api:bootRun
		if module != c.Dir && c.Exists(module+"/src") {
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
	skipsTests := strings.Contains(words, "-DskipTests") || strings.Contains(words, "maven.test.skip") ||
		slices.Contains(c.All("-x --exclude-task"), "test")
	hasTests := func(module string) bool { return c.Exists(module + "/src/test") }
	isGradle := strings.HasPrefix(c.Name, "gradle")
	c.SetAction(c.Operand(0))
	switch {
	case has("flywayclean") || strings.Contains(words, "flyway:clean") || has("dropall"):
		c.Reach(policy.Destroy, slices.Concat(engine.NamedInArgs(c, c.Argv[1:]), appDatabase(c), javaSettings(c, javaModules(c), false)))
	case lookup.DeploysByName(c, slices.DeleteFunc(slices.Clone(c.Operands), func(goal string) bool { return goal == "deploy" && !isGradle })):
	case has("run bootrun boottestrun java quarkusdev dev migrate flywaymigrate update"):
		modules := javaModules(c)
		runCompiled(c, imports.Java, c.Argv[1:], javaSettings(c, modules, false), func() []string { return buildFiles(c, modules) })
	case slices.ContainsFunc(c.Operands, usesCloudAccount) && !c.Has("--dry-run -m"):
		deploy := engine.WithoutArguments(c.Using(policy.CapDeploy))
		if targets := engine.IntendedStage(c, strings.Join(c.Operands, " "), c.Argv[1:]); len(targets) > 0 || engine.NamesOtherStage(c) {
			c.Reach(policy.Unknown, targets)
		} else {
			deploy.Reach(policy.Unknown, append(googleTargets(deploy, ""), cloud.AWSTarget(deploy)...))
		}
	case !skipsTests && (has("test verify integrationtest") || isGradle && has("check")):
		RunTests(c)
	case !skipsTests && has("build package install") && slices.ContainsFunc(javaModules(c), hasTests):
		RunTests(c) // building runs them
	}
}

// usesCloudAccount reports whether a task is named as those are that use a cloud's account.
func usesCloudAccount(task string) bool {
	words := lexicon.Words(task)
	has := func(set lexicon.Set) bool { return slices.ContainsFunc(words, set.Has) }
	return has("upload") && !has("local maven archives crashlytics sentry symbols coverage") || has("apply destroy") && has("terraform")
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

// property gives the value of the last -Dname=value or --name=value among a call's words, also inside --args='…'.
func property(c *engine.Call, names ...string) string {
	words, value := strings.Fields(strings.Join(c.Argv, " ")+" "+c.Env.Get("JAVA_TOOL_OPTIONS")), ""
	for _, word := range words {
		for _, name := range names {
			if _, after, found := strings.Cut(word, name+"="); found {
				value = after
			}
		}
	}
	return value
}

func springProfiles(c *engine.Call) engine.Found {
	given := property(c, "spring.profiles.active", "spring-boot.run.profiles", "quarkus.profile")
	return engine.First(c.Given(given), c.Variable("SPRING_PROFILES_ACTIVE"))
}

// springStages gives the environments of the Spring profiles that the call selects.
func springStages(c *engine.Call) []engine.Target {
	profiles := springProfiles(c)
	return lookup.StagesAmong(c, strings.Split(profiles.Text, ","), profiles)
}

// springTargets gives the environments in the settings of the Spring or Quarkus application in a folder, as it runs or is tested.
func springTargets(c *engine.Call, dir string, isTest bool) []engine.Target {
	inner := *c
	c = &inner
	profiles := strings.FieldsFunc(springProfiles(c).Text, func(r rune) bool { return r == ',' })
	folders := []string{dir + "/src/main/resources", dir + "/src/main/resources/config", dir, dir + "/config"}
	if isTest {
		folders = append(folders, dir+"/src/test/resources")
		// Tests choose their profile in an annotation, and nearly always call it test or the like.
		for _, file := range c.Glob(toolconfig.QuoteGlob(dir) + "/src/*/resources/application-*test*") {
			profiles = append(profiles, strings.TrimPrefix(strings.TrimSuffix(path.Base(file), path.Ext(file)), "application-"))
		}
	}
	settings := toolconfig.SpringSettings(c, folders, profiles)
	build := c.InFile("pom.xml build.gradle build.gradle.kts", "").Text
	if strings.Contains(settings["spring.config.import"].Value, ".env") || strings.Contains(build, "dotenv") {
		c.LoadNearest(".env")
	}
	for _, key := range append(slices.Collect(maps.Keys(settings)), "spring.datasource.url", "spring.flyway.url", "spring.data.mongodb.uri") {
		variable := strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
		if given := property(c, key); given != "" {
			settings[key] = toolconfig.Setting{Value: given, Source: key}
		} else if value := c.Env.Get(variable); value != "" {
			settings[key] = toolconfig.Setting{Value: value, Source: variable}
		}
	}
	return settingsTargets(c, settings)
}
