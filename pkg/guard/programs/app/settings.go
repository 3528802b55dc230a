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
	"relaybay/pkg/toolconfig"
)

// settingsTargets gives the environments at the databases that an application's settings name.
func settingsTargets(c *engine.Call, settings toolconfig.Settings) []engine.Target {
	if len(settings) > 0 {
		engine.UsesEveryAim(c)
	}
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
