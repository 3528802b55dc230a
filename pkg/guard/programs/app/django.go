package app

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// djangoStage gives the last word of a settings module's name.
func djangoStage(settings engine.Found) engine.Found {
	return settings.With(settings.Text[strings.LastIndexAny(settings.Text, "._")+1:])
}

// djangoSettings gives the module of settings that a call chooses.
func djangoSettings(c *engine.Call) engine.Found {
	own := c.Parse(flags.Grammar{Valued: "--ds --settings"}, c.Argv[1:])
	return engine.First(engine.Found{Text: own.Value("--ds --settings")}, c.Variable("DJANGO_SETTINGS_MODULE"))
}

// djangoSettingsFile gives the file of the chosen module, or else of the one that pytest's settings or manage.py name.
func djangoSettingsFile(c *engine.Call) string {
	module, files := djangoSettings(c).Text, []string{"manage.py"}
	if c.Name == "pytest" {
		files = []string{"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}
	}
	for _, file := range files {
		if module != "" {
			break
		}
		if text, _ := c.ReadFile(file); strings.Contains(text, "DJANGO_SETTINGS_MODULE") || strings.Contains(text, "--ds") {
			module = parse.FirstGroup(`(?:DJANGO_SETTINGS_MODULE['"]?\s*[=,]|--ds[= ])\s*['"]?([\w.]+)`, text)
		}
	}
	if module == "" {
		return ""
	}
	file, _, _ := toolconfig.FindIn(c, c.Dir, strings.ReplaceAll(module, ".", "/")+".py")
	return file
}

// forcesSQLite reports whether a module of settings has the last word on its databases, and keeps them in SQLite.
func forcesSQLite(c *engine.Call, file string) bool {
	text, _ := c.ScriptText(file)
	_, last, isSet := strings.Cut("\n"+text, "\nDATABASES = {")
	section, rest, _ := strings.Cut(last, "\n}")
	return isSet && file != "" && strings.Count(section, "ENGINE") == strings.Count(section, "backends.sqlite3") && strings.Contains(section, "ENGINE") &&
		strings.Count(text, "DATABASES") == 1 && !strings.Contains(rest, "import *") && !strings.Contains(section, "**") && !strings.Contains(section, "env")
}

func djangoDatabase(c *engine.Call) []engine.Target {
	stage, file := djangoStage(djangoSettings(c)), djangoSettingsFile(c)
	var targets []engine.Target
	switch {
	case len(c.Stage(stage)) > 0 && file != "" && forcesSQLite(c, file) && !c.Away:
		return stageUnlessLocal(c, stage, sectionText(c, file, "DATABASES"))
	case len(c.Stage(stage)) > 0:
		targets = stagedDatabase(c, stage, "", sectionText(c, file, "DATABASES"))
	case file == "" || !forcesSQLite(c, file):
		targets = appDatabase(c)
	}
	return append(targets, sectionDatabase(c, file, "DATABASES")...)
}

// collectStatic reports the upload that collectstatic is where a stage keeps its static files in a cloud.
func collectStatic(c *engine.Call) {
	stage := djangoStage(djangoSettings(c))
	if stage.Text == "" || c.Has("-n --dry-run") {
		return
	}
	text, _ := c.ScriptText(djangoSettingsFile(c))
	if parse.FirstGroup(`(?:STATICFILES_STORAGE\s*=|['"]staticfiles['"]:\s*\{\s*['"]BACKEND['"]:)\s*['"][\w.]*(S3|Google|Azure)`, text) != "" {
		c.Reach(policy.Write, c.Stage(stage))
	}
}
