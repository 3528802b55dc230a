package app

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/imports"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/toolconfig"
)

// settingsTargets gives the environments at the databases that an application's settings name.
func settingsTargets(c *engine.Call, settings toolconfig.Settings) []engine.Target {
	var targets []engine.Target
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value := func(key string) string { return settings.Expand(settings[key].Value, c.Env.Get) }
		if kindOf(key, value(key)) != databaseAddress {
			continue
		}
		server := database.DSN(engine.FromFile(settings[key].Source, value(key)))
		if section, isHost := strings.CutSuffix(key, "host"); isHost && !parse.IsURL(value(key)) {
			server.Port, server.Database = parse.Number(value(section+"port")), cmp.Or(value(section+"database"), value(section+"name"))
		}
		targets = append(targets, server.Reaches(c)...)
	}
	return targets
}

// isOfOtherStage reports whether the name of a file or a key says that it holds the settings of another stage than the given one.
func isOfOtherStage(name, stage string) bool {
	const stages lexicon.Set = "development dev test testing staging qa uat preprod production prod live"
	return slices.ContainsFunc(lexicon.Words(name), func(word string) bool { return stages.Has(word) && !strings.HasPrefix(stage, word) })
}

// namedSettingsTargets reads the files of settings that a program's code names, or that Node's config package would.
func namedSettingsTargets(c *engine.Call, graph *imports.Graph) []engine.Target {
	stage, settings := stageOf(c), toolconfig.Settings{}
	var files []string
	if slices.Contains(graph.Packages, "config") && graph.Language == imports.JavaScript {
		files = []string{"config/default.json", "config/" + stage + ".json", "config/local.json"}
	}
	named := graph.SettingsFiles()
	for _, file := range named {
		if len(named) == 1 || !isOfOtherStage(path.Base(file.Name), stage) {
			files = append(files, locate(c, file))
		}
	}
	for _, file := range files {
		if file != "" {
			settings.Merge(file, toolconfig.ReadDocument(c, c.Path(file)))
		}
	}
	maps.DeleteFunc(settings, func(key string, _ toolconfig.Setting) bool { return isOfOtherStage(key, stage) })
	return settingsTargets(c, settings)
}

// usualSettingsTargets reads the files in which Go and Rust programs mostly keep their settings, for viper and the crate config.
// Their code seldom spells the name out.
func usualSettingsTargets(c *engine.Call, language imports.Language) []engine.Target {
	if language != imports.Go && language != imports.Rust {
		return nil
	}
	files := c.Glob(toolconfig.QuoteGlob(c.Dir) + "/*")
	for _, folder := range [...]string{"/config", "/configs", "/configuration"} {
		if slices.Contains(files, c.Dir+folder) {
			files = append(files, c.Glob(toolconfig.QuoteGlob(c.Dir+folder)+"/*")...)
		}
	}
	settings := toolconfig.Settings{}
	for _, name := range [...]string{"app", "base", "default", "config", "configuration", "settings", stageOf(c), "local"} {
		for _, file := range files {
			switch extension := path.Ext(file); {
			case strings.TrimSuffix(path.Base(file), extension) != name || file == c.Dir+"/app.yaml": // App Engine's, for the deployed program
			case extension == ".env":
				for _, value := range c.Dotenv(file) {
					settings[toolconfig.SettingKey(value.Name)] = toolconfig.Setting{Value: cmp.Or(c.Env.Get(value.Name), value.Text), Source: file}
				}
			case lexicon.In(".yaml .yml .toml .json", extension):
				settings.Merge(file, toolconfig.ReadDocument(c, file))
			}
		}
	}
	maps.DeleteFunc(settings, func(key string, _ toolconfig.Setting) bool { return isOfOtherStage(key, stageOf(c)) })
	return settingsTargets(c, settings)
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
	return engine.First(c.Given(property(c, "spring.profiles.active", "spring-boot.run.profiles", "quarkus.profile")), c.Variable("SPRING_PROFILES_ACTIVE"))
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
		if len(c.Glob(toolconfig.QuoteGlob(dir)+"/src/*/resources/application-test.*")) > 0 { // what its tests nearly always activate
			profiles = append(profiles, "test")
		}
	}
	settings := toolconfig.SpringSettings(c, folders, profiles)
	if strings.Contains(settings["spring.config.import"].Value, ".env") || strings.Contains(c.InFile("pom.xml build.gradle build.gradle.kts", "").Text, "dotenv") {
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

// dotnetTargets gives the environments in the settings of the .NET project in a file. Stage is the one it has unless it is told another.
func dotnetTargets(c *engine.Call, project, stage string) []engine.Target {
	dir, settings := path.Dir(project), toolconfig.Settings{}
	given := engine.First(c.Flag("--environment"), engine.Found{Text: property(c, "--environment")}, c.Variable("ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT"))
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
